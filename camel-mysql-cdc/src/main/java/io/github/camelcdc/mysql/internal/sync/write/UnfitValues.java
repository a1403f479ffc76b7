package io.github.camelcdc.mysql.internal.sync.write;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.model.OnUnfitValue;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies {@code onUnfitValue} in one transaction, and counts the values that it changes.
 *
 * <p>A value that cannot be adjusted stops the capture only for as long as the source holds it. Once it is corrected there, a copy
 * reads its page again. A change is written with a stand-in for the value, which the correction overwrites when the stream gets there.
 */
final class UnfitValues {
    private static final Logger LOG = LoggerFactory.getLogger(UnfitValues.class);

    private final TargetConnection connection;
    private final TargetTables tables;
    private final OnUnfitValue policy;
    private final Map<String, Long> adjusted = new TreeMap<>();
    private final Set<String> relaxed = new HashSet<>();
    private final Set<String> withStandIns = new HashSet<>();
    private Corrections corrections = Corrections.UNKNOWN;
    private boolean copying;

    UnfitValues(TargetConnection connection, TargetTables tables, OnUnfitValue policy) {
        this.tables = tables;
        this.connection = connection;
        this.policy = policy;
    }

    /** Describes the rows that follow. The last parameter is true if they are a copy's. */
    void expect(Corrections ofSource, boolean ofCopy) {
        this.corrections = ofSource;
        this.copying = ofCopy;
    }

    /** Replaces the values of a row that is to be written which the target cannot hold, or throws. */
    void fit(TargetTable table, Row row, Map<String, Object> image) {
        @Nullable Object[] values = row.values();
        for (int i = 0; i < values.length; i++) {
            TargetColumn column = row.columns().get(i);
            TargetDialect.Unfit unfit = check(table, column, values[i]);
            if (unfit != null) {
                if (adjusts(table, column, unfit)) {
                    adjusted.merge(nameOf(table, column), 1L, Long::sum);
                } else {
                    requireCorrected(table, column, unfit, image);
                }
                values[i] = replacement(table, column, unfit);
            }
            if (values[i] == null
                    && policy == OnUnfitValue.ADJUST
                    && !column.source().nullable()
                    && TableModel.DATES.contains(column.source().type())) {
                allowNull(table, column);
            }
        }
    }

    /**
     * Whether a row has a value that does not fit and can have no stand-in. A key has none, and in a unique column a stand-in could
     * equal another row's value. A row that may pass a cascade on to its children takes that risk, since they are found through it.
     */
    boolean waitsForCorrection(TargetTable table, Map<String, Object> image) {
        for (TargetColumn column : table.columns()) {
            String name = column.source().name();
            boolean key = column.conversion() != null && table.key().contains(column);
            if ((key || table.uniqueColumns().contains(name))
                    && column.misfit(image.get(name)) != null
                    && (key || !passesCascadesOn(table))) {
                return true;
            }
        }
        return false;
    }

    private boolean passesCascadesOn(TargetTable table) {
        return table.foreignKeys().stream().anyMatch(CascadeGraph::acts)
                && !tables.childrenOf(table.source()).isEmpty();
    }

    /** Replaces values with those that the target holds for them, if they were written. */
    void fitToFind(TargetTable table, List<TargetColumn> columns, @Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            TargetDialect.Unfit unfit = check(table, columns.get(i), values[i]);
            if (unfit != null) {
                values[i] = replacement(table, columns.get(i), unfit);
            }
        }
    }

    /** By the source's name for each column. */
    Map<String, Long> adjusted() {
        return adjusted;
    }

    /** The error for the first of these values that does not fit its column's type. */
    CaptureException refusalOf(TargetTable table, List<TargetColumn> columns, @Nullable Object[] values) {
        int place = 0;
        while (columns.get(place).misfit(values[place]) == null) {
            place++;
        }
        return refusalOf(
                table, columns.get(place), requireNonNull(columns.get(place).misfit(values[place])));
    }

    /** The user may answer it by altering the column, so the next attempt goes by the type that the column has then. */
    private CaptureException refusalOf(TargetTable table, TargetColumn column, String misfit) {
        tables.rereadTypes(connection, table.source());
        return new CaptureException(
                "A value of " + nameOf(table, column) + " (" + SqlTypes.print(column.source()) + ") has " + misfit
                        + ", and so does not fit " + table.name() + '.' + column.name() + " ("
                        + requireNonNull(column.conversion()).type()
                        + ") on the target. Correct it on the source, or give the target's column another type: with ALTER TABLE if the"
                        + " table is your own, and else in targetTypes"
                        + (table.isStaging()
                                ? ". " + table.name()
                                        + " is the staging table of a rebuild, so alter first your own table and then that one"
                                : ""));
    }

    private TargetDialect.@Nullable Unfit check(TargetTable table, TargetColumn column, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        String misfit = column.misfit(value);
        if (misfit == null) {
            return connection.dialect().check(column, value);
        }
        // Where rows are found by a column, a stand-in would find the wrong ones. The value itself finds none.
        boolean findsRows = table.key().contains(column) || isReference(table, column);
        return new TargetDialect.Unfit(
                misfit,
                false,
                null,
                findsRows ? value : requireNonNull(column.conversion()).placeholder());
    }

    private static boolean isReference(TargetTable table, TargetColumn column) {
        return table.foreignKeys().stream()
                .filter(CascadeGraph::acts)
                .anyMatch(key -> key.columns().stream().anyMatch(column.source().name()::equalsIgnoreCase));
    }

    private boolean adjusts(TargetTable table, TargetColumn column, TargetDialect.Unfit unfit) {
        return policy == OnUnfitValue.ADJUST
                && unfit.adjustable()
                && !table.key().contains(column);
    }

    /** The adjusted value is the stand-in where it can be, so that a row is found again after a change of {@code onUnfitValue}. */
    private @Nullable Object replacement(TargetTable table, TargetColumn column, TargetDialect.Unfit unfit) {
        boolean takesAdjusted = unfit.adjustable()
                && !table.key().contains(column)
                && (unfit.adjusted() != null || column.source().nullable());
        return takesAdjusted || adjusts(table, column, unfit) ? unfit.adjusted() : unfit.placeholder();
    }

    /** It is a part of the transaction that writes the NULL. */
    private void allowNull(TargetTable table, TargetColumn column) {
        if (relaxed.add(nameOf(table, column))) {
            connection.run("let " + table.name() + '.' + column.name() + " take NULL", jdbc -> {
                for (String statement : connection.dialect().allowNull(jdbc, table.name(), column.name())) {
                    Sql.execute(jdbc, statement);
                    LOG.warn(
                            "Dropping NOT NULL from the target's column {}.{}, because onUnfitValue=adjust writes NULL for a date that does not exist",
                            table.name(),
                            column.name());
                }
                return true;
            });
        }
    }

    private void requireCorrected(
            TargetTable table, TargetColumn column, TargetDialect.Unfit unfit, Map<String, Object> image) {
        String name = nameOf(table, column);
        boolean misfit = column.misfit(image.get(column.source().name())) != null;
        if ((misfit && isReference(table, column) && !copying) || !corrections.isCorrected(table, column, image)) {
            throw misfit
                    ? refusalOf(table, column, unfit.reason())
                    : new CaptureException(
                            "A value of " + name + " holds " + unfit.reason() + ", and the target cannot store that. "
                                    + (table.key().contains(column)
                                            ? "The column is part of the key, which onUnfitValue=adjust never changes. Correct the row on the source, or leave it out with rowFilters"
                                            : "Correct it on the source, "
                                                    + (unfit.adjustable() ? "set onUnfitValue=adjust, " : "")
                                                    + "change the value in a step before action=apply, or list the column in excludeColumns"));
        } else if (copying) {
            throw new UnavailableException(
                    "The source has corrected a value of " + name + " since it was read, so the copy reads it again",
                    null);
        } else if (withStandIns.add(name)) {
            LOG.warn(
                    "A value of {} held {}, and the source has corrected it since. The target has a stand-in until that correction arrives",
                    name,
                    unfit.reason());
        }
    }

    private static String nameOf(TargetTable table, TargetColumn column) {
        return table.source() + "." + column.source().name();
    }
}
