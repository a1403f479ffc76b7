package io.github.camelcdc.mysql.internal.sync.layout;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import io.github.camelcdc.mysql.internal.schema.ddl.Expressions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges whether a table that someone else made can hold every row of a source table without false duplicates. It is
 * pure.
 */
public record TableFit(TableFit.Types product, TableModel model, TableLayout layout) {
    /** What a product knows about its types. */
    public interface Types {
        /** Whether a column holds every value of the source's as it is. */
        boolean holds(ExistingTable.Field found, Column source);

        /** Whether values that differ on the source also differ in the target's column. */
        boolean keepsApart(ExistingTable.Field found, ColumnSpec wanted);

        /** The entry in {@link ColumnMapping#types} by which values are converted for a column, or null if they cannot be. */
        @Nullable
        String convertedType(TableModel model, ExistingTable.Field found, Column source);

        /** The name that a column of the source has, or would get, on the target. */
        String columnName(TableModel model, String sourceName);
    }

    /** The names and types that a table has for a model's columns. Names match exactly, or else without regard to case. */
    public static ColumnMapping mappingOf(Types product, TableModel model, ExistingTable table) {
        TableModel usual = model.withMapping(model.mapping().with(Map.of(), Map.of()));
        Map<String, String> names = new HashMap<>();
        Map<String, String> types = new HashMap<>();
        for (Column column : model.columns()) {
            String name = product.columnName(usual, column.name());
            ExistingTable.Field found = table.columnLike(name);
            if (found != null && !table.isSame(found.name(), name)) {
                names.put(column.name(), found.name());
            }
            String type =
                    found == null || product.holds(found, column) ? null : product.convertedType(model, found, column);
            if (type != null) {
                types.put(column.name(), type);
            }
        }
        return model.mapping().with(names, types);
    }
    /** Every reason why the table does not fit, each as a phrase. */
    public List<String> misfitsOf(ExistingTable table) {
        return misfitsOf(table, false);
    }

    /**
     * As {@link #misfitsOf(ExistingTable)}, for the old server's table on the way back. Its generated columns and unique indexes are
     * accepted even if they are spelt differently: they are the application's own, and the reverse cut-over compares every row.
     */
    public List<String> misfitsOfOriginal(ExistingTable table) {
        return misfitsOf(table, true);
    }

    private List<String> misfitsOf(ExistingTable table, boolean original) {
        List<String> misfits = new ArrayList<>(table.faults());
        for (ColumnSpec wanted : layout.columns()) {
            ExistingTable.Field found = table.column(wanted.name());
            if (found != null) {
                misfits.addAll(
                        original && (found.generated() || isSameSet(wanted, found))
                                ? List.of()
                                : misfitsOf(wanted, found));
            } else {
                misfits.add("it lacks column " + wanted.name() + " (" + typeOf(wanted) + " on the source)");
            }
        }
        table.columns().stream()
                .filter(column -> wantedAs(column.name(), table) == null)
                .filter(column -> !(column.nullable() || column.hasDefault() || column.generated() || column.counter()))
                .forEach(column -> misfits.add("column " + column.name()
                        + " gets no value from the source, and is NOT NULL without a default"));
        table.indexes().stream()
                .filter(index -> !original && isStricter(index, table))
                .forEach(index ->
                        misfits.add("its unique index " + index.name() + " refuses rows that the source allows"));
        if (!model.key().isEmpty() && table.indexes().stream().noneMatch(index -> coversKey(index, table))) {
            misfits.add("it lacks a primary key or unique index on (" + String.join(", ", model.key()) + ')');
        }
        return misfits;
    }

    public List<String> misfitsOf(ColumnSpec wanted, ExistingTable.Field found) {
        List<String> misfits = new ArrayList<>();
        String column = "column " + found.name();
        if (!takesValues(wanted, found)) {
            misfits.add(column + " is " + found.type() + ", which cannot take the values of the source's "
                    + typeOf(wanted));
        }
        // Any other column refuses a NULL with an error.
        boolean replacesNull = found.definition() != null
                && (found.counter() || found.definition().type() == ColumnType.TIMESTAMP);
        if (wanted.nullable() && !found.nullable() && replacesNull) {
            misfits.add(column + " is NOT NULL, and would put a value of its own in place of a NULL");
        }
        if (found.generated() && !isGeneratedAlike(wanted, found)) {
            misfits.add(column + " is generated, and would not get the source's values");
        }
        return misfits;
    }

    /**
     * Whether a column holds all of the source's values and, if it is in a unique index, keeps different values
     * distinct.
     */
    boolean hasFittingType(@Nullable ColumnSpec before, ColumnSpec wanted, ExistingTable.Field found) {
        // A column that held all values is widened with the source's. One that was narrower before is the user's
        // choice.
        boolean outgrown =
                before != null && product.holds(found, before.source()) && !product.holds(found, wanted.source());
        boolean unique = layout.indexes().stream()
                .anyMatch(index -> index.unique()
                        && index.columns().contains(wanted.source().name()));
        return takesValues(wanted, found) && !outgrown && (!unique || product.keepsApart(found, wanted));
    }

    private boolean takesValues(ColumnSpec wanted, ExistingTable.Field found) {
        return product.holds(found, wanted.source()) || product.convertedType(model, found, wanted.source()) != null;
    }

    /** The labels are not compared, because some servers show an emoji in one as a question mark. */
    private static boolean isSameSet(ColumnSpec wanted, ExistingTable.Field found) {
        Column target = found.definition();
        return target != null
                && target.type() == ColumnType.SET
                && wanted.source().type() == ColumnType.SET
                && target.members().size() == wanted.source().members().size();
    }

    private static String typeOf(ColumnSpec column) {
        return SqlTypes.print(column.source());
    }

    /** Whether a unique index has all of the key's columns. That of a partitioned table also has those of its partition key. */
    public boolean coversKey(ExistingTable.Key index, ExistingTable table) {
        return index.unique()
                && index.parts().stream()
                        .flatMap(part -> Stream.ofNullable(wantedAs(part.column(), table)))
                        .map(column -> column.source().name())
                        .collect(Collectors.toSet())
                        .containsAll(model.key());
    }

    /** Whether an INSERT can overwrite a row. That needs a unique index on the key, and no identity column outside the key. */
    private boolean upserts(ExistingTable table) {
        return model.key().isEmpty()
                || (table.indexes().stream().anyMatch(index -> identifiesRows(index, table))
                        && model.key()
                                .containsAll(columnsWhere(
                                        table,
                                        (wanted, found) ->
                                                found.definition() == null && found.counter() && !found.hasDefault())));
    }

    boolean identifiesRows(ExistingTable.Key index, ExistingTable table) {
        return index.arbiter()
                && index.parts().size() == model.key().size()
                && index.parts().stream()
                        .map(part -> wantedAs(part.column(), table))
                        .allMatch(column -> column != null
                                && model.key().contains(column.source().name()));
    }

    /** Whether a unique index could refuse rows that the source allows together. */
    boolean isStricter(ExistingTable.Key index, ExistingTable table) {
        boolean neverEqual = index.parts().stream()
                .filter(part -> wantedAs(part.column(), table) == null)
                .map(part -> table.column(part.column()))
                .anyMatch(own -> own != null
                        && (own.counter()
                                || (own.nullable() && !index.nullsClash() && !own.hasDefault() && !own.generated())));
        boolean sourcesOwn = !index.expression().isEmpty()
                && !index.nullsClash()
                && layout.indexes().stream()
                        .anyMatch(wanted -> wanted.unique() && layout.isSameIndex(wanted.name(), index.name(), table));
        return index.unique()
                && !neverEqual
                && !sourcesOwn
                && model.source().indexes().stream()
                        .filter(unique -> unique.unique() && !(index.nullsClash() && takesNull(unique)))
                        .noneMatch(unique -> unique.parts().stream()
                                .allMatch(part ->
                                        index.parts().stream().anyMatch(found -> keepsApart(part, found, table))));
    }

    private boolean takesNull(Index index) {
        return index.parts().stream().anyMatch(part -> model.takesNull(model.stored(part.column())));
    }

    public Traits traitsOf(ExistingTable table) {
        Set<String> unique = new HashSet<>();
        for (ExistingTable.Key index : table.indexes()) {
            if (index.unique() && !identifiesRows(index, table)) {
                index.parts().stream()
                        .flatMap(part -> Stream.ofNullable(wantedAs(part.column(), table)))
                        .forEach(column -> unique.add(column.source().name()));
                model.readBy(index.expression()).forEach(column -> unique.add(column.name()));
            }
        }
        return Traits.of(
                        model,
                        columnsWhere(table, (wanted, found) -> found.generated()),
                        columnsWhere(table, (wanted, found) -> found.selfUpdating()),
                        unique,
                        columnsWhere(table, (wanted, found) -> !comparesAlike(wanted, found)))
                .withUpserts(upserts(table));
    }

    private boolean comparesAlike(ColumnSpec wanted, ExistingTable.Field found) {
        Column definition = found.definition();
        String name = wanted.source().name();
        String collation = model.stored(name).collation();
        if (definition == null || collation == null || model.isMasked(name)) {
            return (definition == null ? wanted.comparesAlike() : model.comparesExactly(name))
                    && !found.nondeterministic();
        }
        return collation.equals(definition.collation())
                || (model.comparesExactly(name) && product.keepsApart(found, wanted));
    }

    private Set<String> columnsWhere(ExistingTable table, BiPredicate<ColumnSpec, ExistingTable.Field> condition) {
        return layout.columns().stream()
                .filter(wanted ->
                        Stream.ofNullable(table.column(wanted.name())).anyMatch(found -> condition.test(wanted, found)))
                .map(wanted -> wanted.source().name())
                .collect(Collectors.toSet());
    }

    /**
     * On PostgreSQL any expression is accepted, because it cannot be compared with the source's. Only a verification shows a difference.
     */
    private static boolean isGeneratedAlike(ColumnSpec wanted, ExistingTable.Field found) {
        String source = wanted.source().generation();
        if (source == null || found.definition() == null) {
            return source != null;
        }
        String target = found.definition().generation();
        return target != null && wanted.generation() != null && Expressions.areAlike(source, target);
    }

    private boolean keepsApart(Index.Part source, Index.Part found, ExistingTable table) {
        ColumnSpec wanted = layout.column(source.column());
        ExistingTable.Field column = table.column(found.column());
        return wanted != null
                && table.isSame(wanted.name(), found.column())
                && (found.prefix() == 0
                        || (source.prefix() > 0
                                && found.prefix() >= source.prefix()
                                && !model.isMasked(source.column())))
                && (column == null || model.isMasked(source.column()) || product.keepsApart(column, wanted));
    }

    private @Nullable ColumnSpec wantedAs(String name, ExistingTable table) {
        return layout.columns().stream()
                .filter(column -> table.isSame(column.name(), name))
                .findFirst()
                .orElse(null);
    }
}
