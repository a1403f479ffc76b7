package io.github.camelcdc.mysql.internal.sync.mysql.types;

import static io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity.capacity;
import static io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity.isText;
import static io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity.rangeOf;
import static io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity.typeName;
import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.schema.Collations;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import java.util.Objects;
import java.util.UUID;

/** Says whether a MySQL or MariaDB column holds every value of a source's column, so that each reads back as it was written. */
public final class MySqlTypes {
    private MySqlTypes() {}

    public static boolean holds(Column target, Column source) {
        boolean sameType = target.type() == source.type();
        return switch (target.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL ->
                requireNonNull(rangeOf(target)).contains(rangeOf(source));
            case FLOAT, DOUBLE ->
                (sameType || source.type() == ColumnType.FLOAT)
                        && (SqlTypes.print(target).matches("float|double")
                                || SqlTypes.print(target).equals(SqlTypes.print(source)));
            case BIT -> sameType && target.length() >= source.length();
            case YEAR, DATE, JSON, UUID, INET4, INET6 -> sameType;
            case TIME, DATETIME, TIMESTAMP -> sameType && target.scale() >= source.scale();
            case CHAR, VARCHAR, TEXT -> holdsText(target, source);
            case BINARY -> sameType && target.length() == source.length();
            case VARBINARY, BLOB ->
                switch (source.type()) {
                    case BINARY, VARBINARY, BLOB -> capacity(target) >= capacity(source);
                    case VECTOR, GEOMETRY ->
                        target.type() == ColumnType.BLOB && !typeName(target).equals("tinyblob");
                    default -> false;
                };
            case ENUM -> sameType && target.members().containsAll(source.members());
            // A SET prints its members in the order of the definition.
            case SET ->
                sameType
                        && target.members().stream()
                                .filter(source.members()::contains)
                                .toList()
                                .equals(source.members());
            case GEOMETRY ->
                sameType
                        && (typeName(target).equals("geometry")
                                || typeName(target).equals(typeName(source)))
                        && (target.extras().srid() == null
                                || target.extras().srid().equals(source.extras().srid()));
            case VECTOR -> SqlTypes.print(target).equals(SqlTypes.print(source));
        };
    }

    private static boolean holdsText(Column target, Column source) {
        String charset = requireNonNull(target.charset());
        String sourceCharset =
                source.type() == ColumnType.JSON ? "utf8mb4" : Objects.requireNonNullElse(source.charset(), "ascii");
        boolean cutsSpaces = target.type() == ColumnType.CHAR
                && (source.type() == ColumnType.VARCHAR
                        || source.type() == ColumnType.TEXT
                        || source.type() == ColumnType.JSON);
        boolean sameBytes =
                charset.equals(sourceCharset) || (charset.startsWith("utf8") && sourceCharset.matches("utf8.*|ascii"));
        boolean countsBytes = target.type() == ColumnType.TEXT && !(source.type() == ColumnType.TEXT && sameBytes);
        return isText(source)
                && !cutsSpaces
                && Collations.holds(charset, sourceCharset)
                && (typeName(target).equals("longtext")
                        || capacity(target) >= capacity(source) * (countsBytes ? 4 : 1));
    }
}
