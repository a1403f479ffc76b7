package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.internal.source.DefinitionDialect;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.TargetCollations;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.table.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates or parses a stored object on the target under the sql_mode, time zone and collations that it had on the source. */
final class ObjectSession {

    /** Modes that do nothing inside an object, or that only stand for others that are listed with them. */
    private static final Set<String> DISPENSABLE_MODES = Set.of(
            "NO_AUTO_CREATE_USER",
            "NO_FIELD_OPTIONS",
            "NO_KEY_OPTIONS",
            "NO_TABLE_OPTIONS",
            "IGNORE_BAD_TABLE_OPTIONS",
            "DB2",
            "MAXDB",
            "MSSQL",
            "MYSQL323",
            "MYSQL40",
            "POSTGRESQL");

    private static final List<String> SETTINGS =
            List.of("sql_mode", "time_zone", "character_set_client", "collation_connection");
    private static final String SAVE = assignments("@mysql_cdc_outer_%s = @@session.%<s");
    private static final String RESTORE = assignments("%s = @mysql_cdc_outer_%<s");
    private static final int SYNTAX_ERROR = 1064;

    /** The errors that PREPARE gives for a text that it has parsed: it cannot be prepared, or a grant or an object is missing. */
    private static final Set<Integer> PARSED = Set.of(1295, 1044, 1046, 1049, 1142, 1143, 1146, 1227, 1305, 1370, 1449);

    private final Connection connection;
    private final Dialect source;
    private final Dialect target;
    private final TargetCollations collations;
    private final String usualDatabase;

    ObjectSession(Connection connection, Dialect source, Dialect target) throws SQLException {
        this.connection = connection;
        this.source = source;
        this.target = target;
        this.collations = TargetCollations.read(connection, target);
        this.usualDatabase = Sql.one(connection, "SELECT COALESCE(DATABASE(), '')", row -> row.getString(1));
    }

    /**
     * The step that runs an object's CREATE statement under the object's own settings.
     *
     * @param ifRefused null for an object that acts only when it is used
     * @param collationNow the database's collation if the object was created under another, and else null. An object's variables take
     *     that of its database, so the step sets the earlier collation for a moment
     */
    HandoverPlan.Step creation(
            StoredObject object,
            String database,
            StoredObjects.Definition definition,
            String create,
            @Nullable LossKind ifRefused,
            @Nullable String collationNow) {
        List<String> statements = new ArrayList<>(List.of(SAVE));
        List<String> afterwards = new ArrayList<>(List.of(RESTORE));
        if (!usualDatabase.isEmpty()) {
            afterwards.add("USE " + Names.quote(usualDatabase));
        }
        if (collationNow != null) {
            String alter = "ALTER DATABASE " + Names.quote(database) + " COLLATE ";
            statements.add(alter + Names.quote(collation(definition.databaseCollation())));
            afterwards.add(alter + Names.quote(collation(collationNow)));
        }
        String client = definition.clientCharset().replaceFirst("^utf8$", "utf8mb3");
        statements.add("USE " + Names.quote(database));
        statements.add("SET " + modeAndZone(definition) + ", character_set_client = " + SqlText.literal(client)
                + ", collation_connection = " + SqlText.literal(collation(definition.connectionCollation())));
        statements.add(create);
        return new HandoverPlan.Step(
                ifRefused == null ? HandoverPlan.Stage.OBJECTS : HandoverPlan.Stage.LOGIC,
                object.kind().toString(),
                object.id().toString(),
                ifRefused,
                statements,
                afterwards);
    }

    /** The target's name for a collation of the source, or for the nearest one that it has. */
    String collation(String name) {
        return collations.nearestName(name);
    }

    /** Replaces each collation that the target lacks by its nearest one. Returns whether there was any. */
    boolean replaceCollations(ObjectText text) {
        boolean replaced = false;
        for (int place = text.find("COLLATE", 0); place < text.size(); place = text.find("COLLATE", place + 1)) {
            String name = TargetCollations.normalized(
                    text.at(place + 1).text().replace("'", "").toLowerCase(Locale.ROOT));
            if (name.contains("_") && !collations.spellings().containsKey(name)) {
                text.replace(place + 1, place + 1, collation(name));
                replaced = true;
            }
        }
        return replaced;
    }

    /** Has the target parse a CREATE statement without running it. Returns the target's complaint, or null. */
    @Nullable
    String refusalOf(StoredObject object, StoredObjects.Definition definition, String sql) throws SQLException {
        Sql.execute(
                connection,
                SAVE + ", @mysql_cdc_object = _utf8mb4 x'" + HexFormat.of().formatHex(sql.getBytes(UTF_8)) + "'");
        try {
            Sql.execute(connection, "SET " + modeAndZone(definition));
            Sql.execute(connection, "PREPARE mysql_cdc_object FROM @mysql_cdc_object");
            Sql.execute(connection, "DEALLOCATE PREPARE mysql_cdc_object");
            return null;
        } catch (SQLException e) {
            if (e.getErrorCode() == 0 || String.valueOf(e.getSQLState()).startsWith("08")) {
                throw e;
            }
            // A view's tables are looked up too, and the target may not have them yet.
            boolean refused = object.kind() == StoredObject.Kind.VIEW
                    ? e.getErrorCode() == SYNTAX_ERROR
                    : !PARSED.contains(e.getErrorCode());
            return refused
                    ? String.valueOf(e.getMessage())
                            .replaceFirst("; check the manual .*? to use", "")
                            .replaceAll("\\s+", " ")
                    : null;
        } finally {
            Sql.execute(connection, RESTORE);
        }
    }

    private String modeAndZone(StoredObjects.Definition definition) {
        String modes = Stream.of(definition.sqlMode().split(",", -1))
                .filter(this::keeps)
                .collect(Collectors.joining(","));
        return "sql_mode = " + SqlText.literal(modes)
                + (definition.timeZone().isEmpty() ? "" : ", time_zone = " + SqlText.literal(definition.timeZone()));
    }

    /** A mode that changes what an object does is kept even if the target lacks it, so that the target refuses the object. */
    private boolean keeps(String mode) {
        boolean sameProduct = source.mariaDb() == target.mariaDb();
        if (sameProduct && (target.mariaDb() || new DefinitionDialect(target).hasCompatibilityModes())) {
            return true;
        }
        return switch (mode) {
            case "ORACLE" -> source.mariaDb();
            case "ANSI", "TIME_TRUNCATE_FRACTIONAL" -> sameProduct;
            case "TIME_ROUND_FRACTIONAL" -> false;
            default -> !DISPENSABLE_MODES.contains(mode);
        };
    }

    private static String assignments(String format) {
        return SETTINGS.stream().map(format::formatted).collect(Collectors.joining(", ", "SET ", ""));
    }
}
