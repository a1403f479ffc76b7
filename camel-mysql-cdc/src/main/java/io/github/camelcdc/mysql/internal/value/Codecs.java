package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Objects;
import java.util.UUID;

/** Chooses the codec of a column. */
final class Codecs {
    private Codecs() {}

    static ColumnCodec of(TableId table, Column column, Dialect dialect, Charsets charsets) {
        boolean unsigned = column.unsigned();
        return switch (column.type()) {
            case TINYINT -> new IntegerCodec(WireType.TINY, 1, unsigned);
            case SMALLINT -> new IntegerCodec(WireType.SHORT, 2, unsigned);
            case MEDIUMINT -> new IntegerCodec(WireType.INT24, 3, unsigned);
            case INT -> new IntegerCodec(WireType.LONG, 4, unsigned);
            case BIGINT -> new IntegerCodec(WireType.LONGLONG, 8, unsigned);
            case DECIMAL -> new DecimalCodec(column.length(), column.scale());
            case FLOAT -> new FloatingCodec(false, dialect.showsNegativeZero());
            case DOUBLE -> new FloatingCodec(true, dialect.showsNegativeZero());
            case BIT -> new BitCodec(column.length());
            case YEAR -> new YearCodec(dialect.hasTwoDigitYears());
            case DATE -> new DateCodec();
            case TIME -> new TimeCodec(column.scale());
            case DATETIME -> new DateTimeCodec(column.scale());
            case TIMESTAMP -> new TimestampCodec(column.scale());
            case CHAR, VARCHAR, TEXT -> new TextCodec(column, charsets.decoder(charsetOf(column)));
            case BINARY, VARBINARY, BLOB, GEOMETRY -> new BinaryCodec(column);
            case ENUM -> new EnumCodec(new Labels(table, column, dialect, charsets));
            case SET -> new SetCodec(new Labels(table, column, dialect, charsets));
            case JSON -> new JsonCodec(new JsonPrinter(charsets.jsonStyle()));
            case VECTOR -> new VectorCodec();
            case UUID -> AddressCodec.UUID;
            case INET4 -> AddressCodec.INET4;
            case INET6 -> AddressCodec.INET6;
        };
    }

    static String charsetOf(Column column) {
        return Objects.requireNonNullElse(column.charset(), "binary");
    }

    /** Returns a cursor over a fixed-width field, or throws if the field has another length. */
    static Bytes exactly(int width, byte[] data, int from, int length) {
        if (length != width) {
            throw new DamagedDataException("a value has " + length + " bytes in place of " + width);
        }
        return new Bytes(data, from, from + length);
    }
}
