package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.event.Mask;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.sync.layout.Features;
import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.SourceBehavior;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Translator;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.UntranslatableException;
import io.github.camelcdc.mysql.internal.sync.product.CascadeIndex;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lays out a table's indexes for PostgreSQL. One index of the source becomes up to three:
 *
 * <ul>
 *   <li>a B-tree on the columns as they are, which serves queries, upserts and foreign keys. An entry holds only 2,704 bytes, so it
 *       has just the leading columns that always fit;
 *   <li>an SP-GiST index on a text column that is too wide by itself, which serves {@code =} on values of any length;
 *   <li>a unique index on expressions, if the B-tree does not refuse all duplicates that the source does: because of the collation, a
 *       prefix, or the width. It holds digests of wide values.
 * </ul>
 *
 * <p>Names of indexes must be unique in a schema, so each has the table's tag, which a rename does not change.
 */
public record PostgresIndexes(TableModel model, String tag) {
    /** A B-tree's entry holds 2,704 bytes, some of which are headers. */
    static final int ENTRY_BYTES = 2600;

    private static final String UNIQUENESS = "_u";
    private static final String WIDE_TEXT = "_w";
    private static final int MOST_BYTES_WITHOUT_DIGEST = 64;
    private static final int USUAL_PREFIX = 255;

    /** The memory that SP-GiST needs for one value grows with the square of the value's length. */
    private static final int MOST_CHARACTERS_IN_SPGIST = 65_535;

    /** An index's definition must fit into one page of pg_index, and the lists of letters are long. */
    private static final int MOST_PARTS_WITH_ALL_LETTERS = 3;

    /** Whether the values of some columns together may be too long for an entry of a B-tree. */
    static boolean mayOverflow(List<Column> columns) {
        return columns.stream().mapToLong(PostgresIndexes::mostBytes).sum() > ENTRY_BYTES;
    }

    /** The expression for a text's {@linkplain CascadeIndex folded} value. */
    public static String folded(String exactText) {
        return "(CASE WHEN " + exactText + " ~ '[^ -~]' THEN '" + CascadeIndex.NOT_PLAIN + "' ELSE left(lower(rtrim("
                + exactText + ")), " + CascadeIndex.FOLDED_LENGTH + ") END)";
    }

    List<IndexSpec> all(Features features) {
        return model.source().indexes().stream()
                .flatMap(index -> of(index, features).stream())
                .toList();
    }

    /** Those of a layout's indexes that stand for one of the source's. */
    public List<IndexSpec> in(TableLayout layout, Index index) {
        List<String> names = List.of(nameOf(index), nameOf(index, UNIQUENESS), nameOf(index, WIDE_TEXT));
        return layout.indexes().stream()
                .filter(spec -> names.contains(spec.name()))
                .toList();
    }

    /**
     * The index that keeps the rule of a unique index on expressions, or null if they cannot be translated. It is not a part of the
     * layout, because a translation must be proven on the copied rows before it may refuse one.
     */
    @Nullable
    public IndexSpec forUniqueExpressions(Index index, TableLayout layout) {
        Translator translator =
                new Translator(model, layout.columns(), SourceBehavior.forStoredRows(model.fromMariaDb()));
        List<String> parts = new ArrayList<>();
        for (Index.FunctionalPart part : requireNonNull(index.functional()).parts()) {
            if (part.expression()) {
                try {
                    parts.add(translator
                            .indexPart(part.text(), (text, collation) -> TextFolding.of(text, collation, false))
                            .sql());
                } catch (UntranslatableException e) {
                    return null;
                }
            } else if (model.sees(part.text())) {
                parts.addAll(comparedParts(List.of(new Index.Part(part.text(), part.prefix(), false))));
            } else {
                return null;
            }
        }
        return new IndexSpec(nameOf(index, UNIQUENESS), false, true, false, List.of(), "", parts);
    }

    public static boolean isForUniquenessOnly(IndexSpec index) {
        return index.name().endsWith(UNIQUENESS);
    }

    /** The name of the B-tree that goes with an index for uniqueness, or null for the name of any other index. */
    static @Nullable String plainPartnerOf(String name) {
        return name.endsWith(UNIQUENESS) ? name.substring(0, name.length() - UNIQUENESS.length()) : null;
    }

    /** Whether the source ignores letter case in any part of the index. */
    public boolean ignoresCase(Index index) {
        return index.parts().stream()
                .map(this::collationOf)
                .anyMatch(collation -> collation != null && collation.endsWith("_ci"));
    }

    /** Whether the first column is so wide that no index serves a plain {@code =} on it. */
    public boolean servesOnlyPrefix(Index index) {
        Column first = columnOf(index.parts().get(0));
        return !model.isKey(index) && mostBytes(first) > ENTRY_BYTES && !suitsSpGist(first);
    }

    private List<IndexSpec> of(Index index, Features features) {
        List<String> columns = index.parts().stream()
                .map(part -> model.stored(part.column()).name())
                .toList();
        boolean ordinary = index.functional() == null
                && (index.kind() == Index.Kind.BTREE || index.kind() == Index.Kind.HASH)
                && columns.stream().allMatch(model::sees);
        List<IndexSpec> specs = new ArrayList<>();
        if (model.isKey(index)) {
            specs.add(new IndexSpec(
                    nameOf(index),
                    index.name().equals(Index.PRIMARY),
                    true,
                    true,
                    columns,
                    "",
                    columns.stream().map(this::quoted).toList()));
        } else if (features.take(Features.of(index), ordinary)) {
            specs.addAll(forQueries(index, columns));
        } else {
            return specs;
        }
        if (index.unique() && ordinary) {
            List<String> compared = comparedParts(index.parts());
            boolean plainSuffices = specs.get(0).unique()
                    && compared.equals(columns.stream().map(this::quoted).toList());
            if (!plainSuffices && features.take(Features.uniquenessOf(index), true)) {
                specs.add(new IndexSpec(nameOf(index, UNIQUENESS), false, true, false, columns, "", compared));
            }
        }
        return specs;
    }

    private List<IndexSpec> forQueries(Index index, List<String> columns) {
        List<String> parts = new ArrayList<>();
        List<IndexSpec> specs = new ArrayList<>();
        long room = ENTRY_BYTES;
        for (Index.Part part : index.parts()) {
            Column column = columnOf(part);
            String quoted = quoted(column.name());
            long bytes = mostBytes(column);
            if (bytes <= room) {
                parts.add(quoted + (part.descending() ? " DESC" : ""));
                room -= bytes;
                continue;
            } else if (bytes > ENTRY_BYTES && suitsSpGist(column)) {
                specs.add(new IndexSpec(
                        nameOf(index, WIDE_TEXT), false, false, false, columns, "USING spgist ", List.of(quoted)));
            } else if (parts.isEmpty()) {
                parts.add(prefixOf(quoted, USUAL_PREFIX));
            }
            room = -1;
            break;
        }
        if (!parts.isEmpty()) {
            specs.add(0, new IndexSpec(nameOf(index), false, index.unique() && room >= 0, false, columns, "", parts));
        }
        return specs;
    }

    /** For each part of a unique index, an expression that is equal for two rows only if the source takes that part for equal. */
    private List<String> comparedParts(List<Index.Part> ofSource) {
        boolean tooWide = ofSource.stream().mapToLong(this::comparedBytes).sum() > ENTRY_BYTES;
        boolean asciiOnly =
                ofSource.stream().filter(part -> collationOf(part) != null).count() > MOST_PARTS_WITH_ALL_LETTERS;
        List<String> parts = new ArrayList<>();
        for (Index.Part part : ofSource) {
            Column column = columnOf(part);
            String quoted = quoted(column.name());
            // The functions of citext ignore letter case by rules of their own.
            String plain = MappedTypes.of(model, column).equals("citext") && collationOf(part) != null
                    ? quoted + "::text"
                    : quoted;
            String value = prefixOf(part) > 0 ? prefixOf(plain, part.prefix()) : plain;
            String collation = collationOf(part);
            if (collation != null && !model.comparesExactly(column.name())) {
                value = TextFolding.of(value, collation, asciiOnly);
            }
            if (tooWide && comparedBytes(part) > MOST_BYTES_WITHOUT_DIGEST) {
                // convert_to would be the plain way from text to bytes, but an index may not use it.
                value = MappedTypes.of(model, column).equals("bytea")
                        ? "sha256(" + value + ')'
                        : "sha256(decode(replace(" + value + ", chr(92), repeat(chr(92), 2)), 'escape'))";
            }
            parts.add(value);
        }
        return parts;
    }

    private long comparedBytes(Index.Part part) {
        Column column = columnOf(part);
        return prefixOf(part) > 0 ? (long) part.prefix() * bytesPerCharacter(column) : mostBytes(column);
    }

    /** The prefix of a mask says nothing about the prefix of the value. */
    private int prefixOf(Index.Part part) {
        return model.isMasked(part.column()) || isCompact(model.stored(part.column())) ? 0 : part.prefix();
    }

    /** Null if the part's values are not compared as text. */
    private @Nullable String collationOf(Index.Part part) {
        Column column = model.stored(part.column());
        return model.isMasked(column.name())
                        || !column.members().isEmpty()
                        || column.charset() == null
                        || !MappedTypes.of(model, column).matches("(ci)?text|(var)?char.*")
                ? null
                : column.collation();
    }

    /** Whether the column is mapped to a type whose values are short, whatever their length on the source. */
    private boolean isCompact(Column column) {
        String type = model.mapping().types().getOrDefault(column.name(), "");
        return type.matches("uuid|inet|text\\[]") || MappedTypes.isEnum(type);
    }

    /** A column that says how long the part's values can be on the target. */
    private Column columnOf(Index.Part part) {
        Column column = model.stored(part.column());
        if (isCompact(column)) {
            return new Column(column.name(), ColumnType.UUID, 0, 0, false, column.nullable(), null, null, List.of());
        }
        return model.isMasked(column.name()) ? Mask.masked(column) : column;
    }

    private String nameOf(Index index) {
        return PostgresNames.hashed(index.name() + '_' + tag);
    }

    private String nameOf(Index index, String kind) {
        String ending = '_' + tag + kind;
        return PostgresNames.hashed(index.name(), PostgresNames.MOST_BYTES - ending.length()) + ending;
    }

    private String quoted(String column) {
        return Quoting.name(PostgresNames.column(model, column));
    }

    private static String prefixOf(String quoted, int length) {
        return "substr(" + quoted + ", 1, " + length + ')';
    }

    private static boolean suitsSpGist(Column column) {
        return column.charset() != null && TypeCapacity.capacity(column) <= MOST_CHARACTERS_IN_SPGIST;
    }

    private static long mostBytes(Column column) {
        return switch (column.type()) {
            case TEXT, BLOB -> Math.min(Integer.MAX_VALUE, TypeCapacity.capacity(column)) * bytesPerCharacter(column);
            case JSON, GEOMETRY, VECTOR -> Integer.MAX_VALUE;
            case CHAR, VARCHAR, ENUM, SET, BINARY, VARBINARY ->
                (long) TypeCapacity.mostCharacters(column) * bytesPerCharacter(column);
            case DECIMAL -> 40;
            default -> 16;
        };
    }

    /** The most bytes that a character of the column has in UTF-8. */
    private static int bytesPerCharacter(Column column) {
        String charset = column.charset();
        if (charset == null || charset.equals("ascii")) {
            return 1;
        }
        return charset.matches("utf8mb4|utf16.*|utf32|gb18030") ? 4 : 3;
    }
}
