package io.github.camelcdc.mysql.internal.sync.records;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.Features;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableFit;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.layout.Traits;
import io.github.camelcdc.mysql.internal.sync.product.CascadeIndex;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/**
 * A table on the target, and the source definition that it was created or adopted for.
 *
 * @param tag the suffix of its index names on PostgreSQL
 * @param ours whether this capture created it and shares it with nobody, so that its layout follows from its model
 * @param refused the {@link Features} that the target has rejected
 * @param indexesDeferred whether it may lack indexes, which are built when its copy has all rows
 */
public record StoredTable(
        TableId name,
        TableModel model,
        String tag,
        boolean ours,
        Set<String> refused,
        Traits traits,
        boolean indexesDeferred) {
    private static final Pattern TEXT_TYPE = Pattern.compile("(?i)(\\w*text|\\w*char)\\b[^\\[]*");

    public static String newTag() {
        return HexFormat.of()
                .toHexDigits(ThreadLocalRandom.current().nextLong())
                .substring(0, 10);
    }

    /** A temporary name in a table's database, for a staging table or a table that will be dropped. */
    public static TableId spareName(TableId beside, String tag) {
        return new TableId(beside.database(), TargetTable.SPARE_PREFIX + tag);
    }

    public static StoredTable ours(DdlDialect ddl, TableId name, TableModel model, String tag, Set<String> refused) {
        return new StoredTable(
                name, model, tag, true, refused, Traits.of(model, ddl.layout(model, tag, refused)), false);
    }

    public TableLayout layout(DdlDialect ddl) {
        return ddl.layout(model, tag, refused);
    }

    public TableFit fit(DdlDialect ddl) {
        return new TableFit(ddl, model, layout(ddl));
    }

    public StoredTable named(TableId other) {
        return new StoredTable(other, model, tag, ours, refused, traits, indexesDeferred);
    }

    public StoredTable withModel(TableModel other) {
        return new StoredTable(name, other, tag, ours, refused, traits, indexesDeferred);
    }

    public StoredTable withIndexesDeferred(boolean deferred) {
        return new StoredTable(name, model, tag, ours, refused, traits, deferred);
    }

    /** The same table, as one whose columns and indexes are whatever the target's information_schema shows. */
    public StoredTable asFound(DdlDialect ddl, ExistingTable found) {
        StoredTable mapped = withModel(model.withMapping(TableFit.mappingOf(ddl, model, found)));
        return new StoredTable(
                name, mapped.model, tag, false, refused, mapped.fit(ddl).traitsOf(found), indexesDeferred);
    }

    public TargetTable forWriting(DdlDialect ddl) {
        List<TargetColumn> columns = model.columns().stream()
                .map(column -> new TargetColumn(
                        column,
                        ddl.columnName(model, column.name()),
                        traits.generated().contains(column.name()),
                        traits.selfUpdating().contains(column.name()),
                        ddl.conversionOf(model, column)))
                .toList();
        List<TargetColumn> key = model.key().stream()
                .flatMap(part ->
                        columns.stream().filter(column -> column.source().name().equals(part)))
                .toList();
        return new TargetTable(
                model.source().id(),
                name,
                columns,
                key,
                traits.unique(),
                model.source().foreignKeys(),
                traits.upserts(),
                columns.stream()
                        .filter(column -> isFolded(ddl, column.source().name()))
                        .toList());
    }

    /** Whether a column is one of {@link TargetTable#folded}. */
    public boolean isFolded(DdlDialect ddl, String sourceName) {
        Column column = model.stored(sourceName);
        if (!traits.comparingOtherwise().contains(column.name())
                || model.isMasked(sourceName)
                || (column.type() != ColumnType.CHAR && column.type() != ColumnType.VARCHAR)) {
            return false;
        }
        Conversion conversion = ddl.conversionOf(model, column);
        return conversion == null || TEXT_TYPE.matcher(conversion.type()).matches();
    }

    /** The indexes of the layout by which cascades find the table's rows. */
    public List<IndexSpec> indexesForCascades(DdlDialect ddl) {
        List<IndexSpec> all = layout(ddl).indexes();
        return CascadeIndex.neededBy(forWriting(ddl)).stream()
                .flatMap(needed -> all.stream()
                        .filter(index -> needed.isServedBy(index, ddl.sql))
                        .limit(1))
                .distinct()
                .toList();
    }
}
