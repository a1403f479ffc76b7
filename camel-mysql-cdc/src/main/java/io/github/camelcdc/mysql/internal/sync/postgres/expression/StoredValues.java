package io.github.camelcdc.mysql.internal.sync.postgres.expression;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import java.util.UUID;

/** Translates reading a column, and the rounding and padding that MySQL applies to a value that is stored in one. */
public final class StoredValues {
    private StoredValues() {}

    /** Whether the target's type is of the family that the source's suggests, and not one such as boolean for a TINYINT. */
    public static boolean hasUsualType(ColumnSpec column) {
        return column.type()
                .matches(
                        switch (kindOf(column.source())) {
                            case INTEGER, UNSIGNED, DECIMAL -> "smallint|integer|bigint|numeric.*";
                            case DOUBLE -> "real|double precision";
                            case TEXT, LABEL -> "text|varchar.*|character varying.*";
                            case DATE -> "date";
                            case DATETIME -> "timestamp";
                            case TIMESTAMP -> "timestamptz";
                            case TIME -> "interval";
                            case JSON -> "jsonb?";
                            case BOOLEAN -> "boolean";
                            default -> "bytea";
                        });
    }

    /** SQL for the value that MySQL keeps of one of the column's own type, or the same SQL if it keeps all as they are. */
    public static String kept(String sql, ColumnSpec column, SourceBehavior behavior) {
        Column source = column.source();
        ColumnDetails details = source.details();
        return !hasUsualType(column)
                ? sql
                : switch (source.type()) {
                    case CHAR -> "rtrim(" + sql + ')';
                    case BINARY ->
                        "(%s || decode(repeat('00', %d - length(%1$s)), 'hex'))".formatted(sql, source.length());
                    case YEAR ->
                        "(%s + CASE WHEN %1$s BETWEEN 1 AND 69 THEN 2000 WHEN %1$s BETWEEN 70 AND 99 THEN 1900 ELSE 0 END)"
                                .formatted(sql);
                    case DATETIME, TIMESTAMP, TIME ->
                        DateFunctions.toDigits(sql, kindOf(source), source.scale(), behavior.roundsSeconds());
                    case FLOAT, DOUBLE ->
                        details == null || details.precision() == 0
                                ? sql
                                : "(floor(%s) + round((%1$s - floor(%1$s)) * 1e%d::float8) / 1e%2$d::float8)::%s"
                                        .formatted(sql + "::float8", details.decimals(), column.type());
                    default -> sql;
                };
    }

    static Term read(String name, ColumnSpec column) {
        Column source = column.source();
        Kind kind = kindOf(source);
        boolean usual = hasUsualType(column);
        if (kind.isText() && (usual || column.type().matches("citext|uuid|char.*|\".*"))) {
            return new Term(name + "::text", kind, 0, 0, true, TextCollation.of(source), null);
        } else if (kind == Kind.NULL
                || source.type() == ColumnType.GEOMETRY
                || (source.type() == ColumnType.BIT && kind == Kind.BYTES)
                || !(usual || column.type().equals("boolean"))) {
            throw new UntranslatableException(
                    "the column " + source.name() + " of type " + TypeCapacity.typeName(source));
        } else if (column.type().equals("boolean")) {
            return new Term(
                    name + "::int",
                    kind == Kind.BOOLEAN ? Kind.UNSIGNED : kind,
                    0,
                    0,
                    kind != Kind.BOOLEAN,
                    null,
                    null);
        } else if (kind == Kind.DOUBLE) {
            ColumnDetails details = source.details();
            return Term.of(
                    name + "::float8",
                    kind,
                    details == null || details.precision() == 0 ? Term.FLOATING : details.decimals());
        }
        return new Term(
                name,
                kind,
                source.scale(),
                source.scale(),
                !SqlTypes.print(source).contains("zerofill"),
                null,
                null);
    }

    /** Leaves lengths and ranges to PostgreSQL's assignment, which refuses what a cast would cut. */
    static String assign(Term term, ColumnSpec column, SourceBehavior behavior) {
        Column source = column.source();
        Kind kind = kindOf(source);
        if (term.kind() == Kind.NULL) {
            return "NULL";
        } else if (column.type().equals("boolean")) {
            return '(' + whole(term) + " <> 0)";
        } else if (!hasUsualType(column)) {
            return Conversions.text(term).sql() + "::" + column.type();
        }
        return switch (kind) {
            case INTEGER, UNSIGNED -> kept(whole(term), column, behavior);
            case DECIMAL -> "round(" + exact(term) + ", " + source.scale() + ')';
            case DOUBLE -> {
                String number = term.kind() == Kind.DOUBLE ? term.sql() : exact(term) + "::float8";
                yield kept(number, column, behavior) + "::" + column.type();
            }
            case DATE -> Conversions.date(term).sql() + "::date";
            case DATETIME, TIMESTAMP ->
                fitted(
                        Conversions.date(term).sql() + "::" + column.type(),
                        Conversions.date(term),
                        kind,
                        source.scale(),
                        behavior);
            case TIME -> fitted(Conversions.time(term).sql(), Conversions.time(term), kind, source.scale(), behavior);
            case JSON -> JsonFunctions.document(term);
            case TEXT ->
                kept(
                        term.kind() == Kind.JSON
                                ? term.sql() + "::text"
                                : Conversions.text(term).sql(),
                        column,
                        behavior);
            case LABEL -> {
                if (!term.kind().isText()) {
                    throw Conversions.refusal(term, "a label");
                }
                yield term.sql();
            }
            default -> {
                if (source.type() == ColumnType.BIT || source.type() == ColumnType.GEOMETRY) {
                    throw Conversions.refusal(term, source.type().name());
                }
                yield kept(Conversions.bytes(term), column, behavior);
            }
        };
    }

    /** Both products round a half of a DOUBLE to the even neighbor, and any other away from zero. */
    static String whole(Term term) {
        return switch (term.kind()) {
            case BOOLEAN, INTEGER, UNSIGNED -> Conversions.number(term).sql();
            case DOUBLE -> "round(" + term.sql() + ")::bigint";
            default -> "round(" + exact(term) + ')';
        };
    }

    /** A numeric. The direct cast of a DOUBLE would keep only 15 digits. */
    static String exact(Term term) {
        return switch (term.kind()) {
            case TEXT -> term.sql() + "::numeric";
            case DOUBLE -> term.sql() + "::text::numeric";
            case JSON ->
                "(CASE %s WHEN 'true' THEN '1' WHEN 'false' THEN '0' ELSE %s END)::numeric"
                        .formatted(term.sql() + "::jsonb", JsonFunctions.unquoted(term.sql()));
            default -> Conversions.number(term).sql() + "::numeric";
        };
    }

    /** The SQL of a date or time with no more fractional digits than so many. */
    static String fitted(String sql, Term term, Kind kind, int digits, SourceBehavior behavior) {
        return term.scale() <= digits ? sql : DateFunctions.toDigits(sql, kind, digits, behavior.roundsSeconds());
    }

    /** {@link Kind#NULL} for a type that no expression may read. */
    private static Kind kindOf(Column column) {
        return switch (column.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> column.unsigned() ? Kind.UNSIGNED : Kind.INTEGER;
            case YEAR -> Kind.UNSIGNED;
            case DECIMAL -> Kind.DECIMAL;
            case FLOAT, DOUBLE -> Kind.DOUBLE;
            case BIT -> column.length() == 1 ? Kind.BOOLEAN : Kind.BYTES;
            case DATE -> Kind.DATE;
            case DATETIME -> Kind.DATETIME;
            case TIMESTAMP -> Kind.TIMESTAMP;
            case TIME -> Kind.TIME;
            case CHAR, VARCHAR, TEXT -> Kind.TEXT;
            case ENUM, SET -> Kind.LABEL;
            case BINARY, VARBINARY, BLOB, GEOMETRY -> Kind.BYTES;
            case JSON -> Kind.JSON;
            case VECTOR, UUID, INET4, INET6 -> Kind.NULL;
        };
    }
}
