package io.github.camelcdc.mysql.internal.key;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column of a key, in ascending order. Its values travel as exact text, the same whether they come from a row, from
 * a query for a bound or from a checkpoint. Thread-safe.
 */
sealed interface KeyPart permits LocalPart, TextPart {

    /** The part for a column, of which the index holds the first {@code prefix} characters, or all if that is 0. */
    static KeyPart of(TableId table, Column column, int prefix, Source source) {
        String name = nameOf(table, column);
        return switch (column.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, YEAR -> new IntegerPart(name, column.unsigned());
            case BIT -> new IntegerPart(name, true);
            case DECIMAL -> new DecimalPart(name, column.length(), column.scale());
            case FLOAT, DOUBLE -> new FloatPart(name);
            case DATE, DATETIME, TIMESTAMP -> new DatePart(name, column.type() != ColumnType.DATE);
            case TIME -> new TimePart(name);
            case ENUM, SET -> MemberPart.of(name, column, source.server().dialect());
            case BINARY, VARBINARY, BLOB, GEOMETRY -> new BinaryPart(name, prefix);
            case UUID -> new UuidPart(name, source.server().dialect().reordersEveryUuid());
            case INET4, INET6 -> new AddressPart(name, column.type());
            case CHAR, VARCHAR, TEXT ->
                new TextPart(
                        name,
                        prefix,
                        Collation.ofKeys(source, requireNonNull(column.collation())),
                        column.type() == ColumnType.CHAR
                                && source.server().dialect().indexesCharPadded());
            case JSON, VECTOR ->
                throw new CaptureException("The key of " + table + " has the " + column.type() + " column "
                        + column.name() + ", which has no order. Give the table another key, or exclude it");
        };
    }

    /** Qualified, so that ORDER BY cannot take it for an expression of the select list. */
    private static String nameOf(TableId table, Column column) {
        return table.quoted() + '.' + Names.quote(column.name());
    }

    String name();

    /** The text of a value from {@code RowCodec.keyValue}. */
    String text(Object value);

    /** An expression from whose result {@link #selected} makes the text. */
    default String select() {
        return "CAST(" + name() + " AS CHAR)";
    }

    default String selected(String result) {
        return result;
    }

    /** What the index is sorted by. */
    default String indexed() {
        return name();
    }

    /** The condition that the column relates so to the value, in a form by which the server can seek. */
    Fragment compare(Relation relation, String text);

    /** Why the column's order cannot be known, as words to follow its name; null if it can. */
    default @Nullable String whyUnordered() {
        return null;
    }

    /** Adds each value to the builder in the same place. */
    void order(List<String> texts, List<SortBytes> builders);
}
