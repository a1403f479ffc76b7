package io.github.camelcdc.mysql.internal.schema.tracker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.schema.Collations;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDefaults;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnExtras;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.LargeObjects;
import io.github.camelcdc.mysql.internal.schema.SqlTypes;
import io.github.camelcdc.mysql.internal.schema.UnknownDefinitionException;
import io.github.camelcdc.mysql.internal.schema.ddl.ColumnAttributes;
import io.github.camelcdc.mysql.internal.schema.ddl.ColumnClause;
import io.github.camelcdc.mysql.internal.schema.ddl.DdlException;
import io.github.camelcdc.mysql.internal.schema.ddl.DefaultClause;
import io.github.camelcdc.mysql.internal.source.DefinitionDialect;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a statement's column clauses into the columns that the server stores, given the settings of its session. */
record ColumnRules(
        Dialect dialect,
        Collations collations,
        LabelRules labels,
        boolean explicitTimestampDefaults,
        @Nullable String timeZone) {

    private static final Pattern WITH_OFFSET = Pattern.compile("(.*:\\d\\d(?:\\.\\d*)?)([+-]\\d\\d:\\d\\d)");
    private static final int MOST_VARCHAR_BYTES = 65_535;
    private static final int DEFAULT_DECIMAL_DIGITS = 10;

    /** @param conversion the collation that the statement converts all text to, or empty */
    Column define(ColumnClause clause, String tableCollation, String conversion) {
        ColumnType type = ColumnType.named(clause.type());
        if (type == null) {
            throw new DdlException("the type " + clause.type() + " is not supported");
        }
        String collation = null;
        if (type == ColumnType.JSON && dialect.mariaDb()) {
            type = ColumnType.TEXT;
            collation = collations.resolve(clause.charset(), () -> "utf8mb4_bin", () -> tableCollation);
        } else if (type.hasCollation()) {
            collation = collations.resolve(clause.charset(), () -> tableCollation, () -> tableCollation);
        }
        if (collation != null && !collation.equals(Collations.BINARY)) {
            collation = conversion.isEmpty() ? collation : conversion;
            if (clause.binaryCollation()
                    && clause.charset().collation() == null
                    && !collation.equals(Collations.BINARY)) {
                collation = Collations.charsetOf(collation) + "_bin";
            }
        }
        int first = clause.sizes().isEmpty() ? -1 : clause.sizes().get(0);
        int length = switch (type) {
            case CHAR, BINARY, VARCHAR, VARBINARY -> first < 0 ? 1 : first;
            case BIT -> Math.max(first, 1);
            case DECIMAL -> first <= 0 ? DEFAULT_DECIMAL_DIGITS : first;
            default -> 0;
        };
        int scale = switch (type) {
            case DECIMAL -> clause.sizes().size() > 1 ? clause.sizes().get(1) : 0;
            case TIME, DATETIME, TIMESTAMP -> Math.max(first, 0);
            default -> 0;
        };
        boolean nullable = Objects.requireNonNullElse(
                clause.nullable(), type != ColumnType.TIMESTAMP || explicitTimestampDefaults);
        String charset = collation == null ? Collations.BINARY : Collations.charsetOf(collation);
        List<String> members = labels.stored(clause.members(), charset);
        boolean unsigned = clause.unsigned() && type.isInteger();
        Column column = collated(
                new Column(
                        clause.name(),
                        type,
                        length,
                        scale,
                        unsigned,
                        nullable,
                        null,
                        null,
                        members,
                        details(clause, type, charset)),
                collation);
        return column.withExtras(extras(clause, column));
    }

    DefinitionDialect definitions() {
        return new DefinitionDialect(dialect);
    }

    private ColumnExtras extras(ColumnClause clause, Column column) {
        ColumnAttributes attributes = clause.attributes();
        return new ColumnExtras(
                SqlTypes.unlessDerived(column, SqlTypes.declared(column, clause, definitions())),
                attributes.compressed(),
                attributes.srid(),
                defaultOf(attributes.defaultValue(), column),
                attributes.onUpdate() ? ColumnDefaults.currentTimestamp(column) : null,
                attributes.generationSql(),
                attributes.stored());
    }

    /** The column after SET DEFAULT, or after DROP DEFAULT if the clause is null. */
    Column alterDefault(Column column, @Nullable DefaultClause clause) {
        ColumnExtras extras = column.extras();
        DefaultValue old = extras.defaultValue();
        boolean dropsOnUpdate = definitions().dropsOnUpdateWithDefault()
                && old != null
                && old.text().equals(extras.onUpdate());
        return column.withExtras(extras.withAutomaticValues(
                defaultOf(clause, column), dropsOnUpdate ? null : extras.onUpdate(), extras.generationSql()));
    }

    /** A definition holds a TIMESTAMP's default in UTC, while a statement gives it in the session's time zone. */
    private @Nullable DefaultValue defaultOf(@Nullable DefaultClause clause, Column column) {
        DefaultValue value = ColumnDefaults.of(clause, column, definitions());
        if (value == null || timeZone == null || !isZoned(column, value)) {
            return value;
        }
        Matcher offset = WITH_OFFSET.matcher(value.text());
        String utc = offset.matches()
                ? labels.lookup().inUtc(offset.group(1), offset.group(2))
                : labels.lookup().inUtc(value.text(), timeZone);
        if (utc == null) {
            throw new UnknownDefinitionException();
        }
        return ColumnDefaults.stored(DefaultClause.string(utc), column, definitions());
    }

    /**
     * Whether the server may have stored another default than the one that was read from this session's statement. The
     * statement's text does not show bytes that were not valid in its character set, or that a conversion has changed.
     */
    boolean isDoubtful(Column column, DefaultValue value) {
        if (value.kind() != DefaultValue.Kind.BYTES) {
            return value.text().contains("\uFFFD") || (timeZone == null && isZoned(column, value));
        }
        String text = new String(HexFormat.of().parseHex(value.text()), UTF_8);
        String charset = labels.connectionCharset();
        // These are the bytes of U+FFFD, which the column's length may have cut.
        return value.text().contains("efbfbd")
                || value.text().endsWith("efbf")
                || value.text().endsWith("ef")
                || (charset != null && !isUtf8(charset) && text.chars().anyMatch(c -> c >= 0x80 && c != 0xFFFD));
    }

    private static boolean isZoned(Column column, DefaultValue value) {
        return column.type() == ColumnType.TIMESTAMP
                && value.kind() == DefaultValue.Kind.LITERAL
                && !value.text().startsWith("0000");
    }

    /**
     * Gives a NOT NULL column of date and time the default that the server adds implicitly.
     *
     * @param firstTimestamp whether no TIMESTAMP column comes before it
     * @param redefined whether the statement gave the column its definition
     */
    Column withImplicitDefault(Column column, boolean firstTimestamp, boolean redefined) {
        ColumnExtras extras = column.extras();
        if (!ColumnDefaults.isDateAndTime(column)
                || column.nullable()
                || extras.defaultValue() != null
                || extras.generationSql() != null) {
            return column;
        }
        boolean automatic = column.type() == ColumnType.TIMESTAMP && !explicitTimestampDefaults;
        if (automatic && firstTimestamp && extras.onUpdate() == null) {
            String now = ColumnDefaults.currentTimestamp(column);
            return column.withExtras(
                    extras.withAutomaticValues(new DefaultValue(DefaultValue.Kind.EXPRESSION, now), now, null));
        }
        boolean zero = automatic || (extras.onUpdate() != null && definitions().givesZeroDefaultWithOnUpdate());
        return zero && redefined
                ? column.withDefault(ColumnDefaults.stored(DefaultClause.string("0"), column, definitions()))
                : column;
    }

    private ColumnDetails details(ColumnClause clause, ColumnType type, String charset) {
        List<Integer> sizes = clause.sizes();
        String typeName = clause.type().toLowerCase(Locale.ROOT);
        if (type == ColumnType.TEXT && typeName.equals("json")) {
            typeName = "longtext";
        } else if (type.isLargeObject() && !sizes.isEmpty() && sizes.get(0) > 0) {
            typeName = LargeObjects.smallest(type, (long) sizes.get(0) * collations.width(charset));
        }
        ColumnAttributes attributes = clause.attributes();
        boolean twoDigitYear = type == ColumnType.YEAR && dialect.hasTwoDigitYears();
        return ColumnDetails.of(
                typeName,
                type != ColumnType.YEAR || twoDigitYear ? sizes : List.of(),
                clause.unsigned(),
                attributes.autoIncrement(),
                attributes.invisible(),
                attributes.generation());
    }

    /** The column after CONVERT TO CHARACTER SET. */
    Column convert(Column column, String collation) {
        if (column.collation() == null || column.collation().equals(Collations.BINARY)) {
            return column;
        }
        // Some servers keep the bytes of labels as they are, and so change their meaning.
        if (!Collations.charsetOf(collation).equals(column.charset())
                && !(isUtf8(collation) && isUtf8(column.collation()))
                && column.members().stream().flatMapToInt(String::chars).anyMatch(c -> c >= 0x80)) {
            throw new UnknownDefinitionException();
        }
        ColumnDetails details = column.details();
        if (column.type() != ColumnType.TEXT || details == null) {
            return collated(column, collation);
        }
        // The server picks the size that holds as many characters as before.
        long characters = LargeObjects.capacity(details.typeName()) / collations.width(column.charset());
        String typeName =
                LargeObjects.smallest(ColumnType.TEXT, characters * collations.width(Collations.charsetOf(collation)));
        return collated(column.withDetails(details.withTypeName(typeName)), collation);
    }

    /** The collation can change the type: binary text is bytes, and an overlong VARCHAR is TEXT. */
    private Column collated(Column c, @Nullable String collation) {
        ColumnType type = c.type();
        if (Collations.BINARY.equals(collation)) {
            type = switch (type) {
                case CHAR -> ColumnType.BINARY;
                case VARCHAR -> ColumnType.VARBINARY;
                case TEXT -> ColumnType.BLOB;
                default -> type;
            };
        }
        String kept = type.hasCollation() ? collation : null;
        String charset = kept == null ? null : Collations.charsetOf(kept);
        int length = c.length();
        long bytes = (long) length * collations.width(charset);
        if (bytes > MOST_VARCHAR_BYTES) {
            type = charset == null ? ColumnType.BLOB : ColumnType.TEXT;
            length = 0;
        }
        ColumnDetails details = c.details();
        if (details != null && type != c.type()) {
            details = details.withTypeName(
                    type.isLargeObject()
                            ? LargeObjects.smallest(
                                    type,
                                    c.type() == ColumnType.TEXT ? LargeObjects.capacity(details.typeName()) : bytes)
                            : type.name().toLowerCase(Locale.ROOT));
        }
        Column column = new Column(
                c.name(), type, length, c.scale(), c.unsigned(), c.nullable(), charset, kept, c.members(), details);
        DefaultValue value = c.extras().defaultValue();
        return type != c.type() && value != null && value.kind() == DefaultValue.Kind.LITERAL
                ? column.withDefault(ColumnDefaults.stored(DefaultClause.string(value.text()), column, definitions()))
                : column;
    }

    private static boolean isUtf8(String collation) {
        return collation.startsWith("utf8");
    }
}
