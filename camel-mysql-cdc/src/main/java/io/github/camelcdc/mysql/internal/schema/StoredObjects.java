package io.github.camelcdc.mysql.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads the views, routines, triggers, events and sequences of a MySQL or MariaDB server. */
public final class StoredObjects {

    /** Begins the names of the triggers by which a cut-over watches a target. They are not the application's. */
    public static final String WATCH_PREFIX = "mysql_cdc_watch_";

    /** The errors for an object that the account may not read, or that is gone. */
    private static final Set<Integer> OUT_OF_REACH = Set.of(1044, 1142, 1143, 1146, 1227, 1305, 1345, 1360, 1370, 1539);

    /** Each gives the kind, database, name, definer, security type, body, table and mode. */
    private static final List<String> QUERIES = List.of(
            "SELECT 'SEQUENCE', TABLE_SCHEMA, TABLE_NAME, '', '', '', '', '' FROM information_schema.TABLES"
                    + " WHERE TABLE_TYPE = 'SEQUENCE' AND TABLE_SCHEMA IN (%s) ORDER BY 2, 3",
            "SELECT ROUTINE_TYPE, ROUTINE_SCHEMA, ROUTINE_NAME, DEFINER, SECURITY_TYPE, ROUTINE_DEFINITION, '',"
                    + " IF(ROUTINE_TYPE = 'FUNCTION' AND IS_DETERMINISTIC = 'NO'"
                    + " AND SQL_DATA_ACCESS NOT IN ('NO SQL', 'READS SQL DATA'), '" + StoredObject.UNSAFE_FOR_BINLOG
                    + "', '')"
                    + " FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA IN (%s) ORDER BY 2, 3",
            "SELECT 'VIEW', TABLE_SCHEMA, TABLE_NAME, DEFINER, SECURITY_TYPE, VIEW_DEFINITION, '', ''"
                    + " FROM information_schema.VIEWS WHERE TABLE_SCHEMA IN (%s) ORDER BY 2, 3",
            "SELECT 'TRIGGER', TRIGGER_SCHEMA, TRIGGER_NAME, DEFINER, 'DEFINER', ACTION_STATEMENT, EVENT_OBJECT_TABLE,"
                    + " CONCAT(ACTION_TIMING, ' ', EVENT_MANIPULATION) FROM information_schema.TRIGGERS"
                    + " WHERE EVENT_OBJECT_SCHEMA IN (%s) ORDER BY 2, 7, 8, ACTION_ORDER",
            "SELECT 'EVENT', EVENT_SCHEMA, EVENT_NAME, DEFINER, 'DEFINER', EVENT_DEFINITION, '', STATUS"
                    + " FROM information_schema.EVENTS WHERE EVENT_SCHEMA IN (%s) ORDER BY 2, 3");

    /**
     * An object's CREATE statement, and the settings of the session that ran it. A setting that the object's kind
     * does not store is empty.
     *
     * @param clientCharset the character set in which the statement's UTF-8 bytes have their meaning
     */
    public record Definition(
            String sql,
            String sqlMode,
            String timeZone,
            String clientCharset,
            String connectionCollation,
            String databaseCollation) {}

    private StoredObjects() {}

    /**
     * The databases whose objects go with some tables, sorted: those of the tables, and those that have no table at all and
     * whose every table would be wanted.
     */
    public static List<String> databases(Connection connection, Collection<TableId> tables, Predicate<TableId> wanted)
            throws SQLException {
        Set<String> databases = tables.stream().map(TableId::database).collect(Collectors.toCollection(TreeSet::new));
        Set<String> others = new HashSet<>(InformationSchema.databaseCollations(
                        connection,
                        database -> !databases.contains(database) && wanted.test(new TableId(database, "*")))
                .keySet());
        if (!others.isEmpty()) {
            InformationSchema.tables(connection, others::contains).forEach(table -> others.remove(table.database()));
        }
        databases.addAll(others);
        return List.copyOf(databases);
    }

    /** The objects that the account can see, by kind. The triggers of a table are in the order in which they fire. */
    public static List<StoredObject> list(Connection connection, Collection<String> databases) throws SQLException {
        List<StoredObject> objects = new ArrayList<>();
        String marks = Sql.marks(databases.size());
        for (String query : databases.isEmpty() ? List.<String>of() : QUERIES) {
            objects.addAll(Sql.list(connection, query.formatted(marks), StoredObjects::objectOf, databases.toArray()));
        }
        // information_schema may compare names without regard to case.
        return objects.stream()
                .filter(object -> databases.contains(object.id().database()))
                .filter(object -> object.kind() != StoredObject.Kind.TRIGGER
                        || !object.id().table().startsWith(WATCH_PREFIX))
                .sorted(Comparator.comparing(StoredObject::kind))
                .toList();
    }

    /** What SHOW CREATE gives for each object. One that the account may not read is left out. */
    public static Map<StoredObject, Definition> definitions(Connection connection, List<StoredObject> objects)
            throws SQLException {
        Map<StoredObject, Definition> found = new HashMap<>();
        if (objects.isEmpty()) {
            return found;
        }
        ShowCreate.withoutConversion(connection, () -> {
            for (StoredObject object : objects) {
                show(connection, object).ifPresent(definition -> found.put(object, definition));
            }
            return true;
        });
        for (StoredObject object : objects) {
            Definition stored = found.get(object);
            if (stored != null && needsConversion(stored)) {
                found.remove(object);
                show(connection, object)
                        .ifPresent(converted -> found.put(
                                object,
                                new Definition(
                                        converted.sql(),
                                        converted.sqlMode(),
                                        converted.timeZone(),
                                        "utf8mb4",
                                        converted.connectionCollation(),
                                        converted.databaseCollation())));
            }
        }
        return found;
    }

    /** Statements are sent in UTF-8. The connection's collation still gives their literals the old character set. */
    private static boolean needsConversion(Definition stored) {
        return !stored.clientCharset().startsWith("utf8")
                && !stored.clientCharset().equals(Collations.BINARY)
                && stored.sql().chars().anyMatch(c -> c >= 0x80);
    }

    private static Optional<Definition> show(Connection connection, StoredObject object) throws SQLException {
        try {
            return Sql.list(
                            connection,
                            "SHOW CREATE " + object.kind().sql() + ' '
                                    + object.id().quoted(),
                            StoredObjects::definitionOf)
                    .stream()
                    .filter(definition -> !definition.sql().isEmpty())
                    .findFirst();
        } catch (SQLException e) {
            if (OUT_OF_REACH.contains(e.getErrorCode())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static Definition definitionOf(ResultSet row) throws SQLException {
        Map<String, String> fields = new HashMap<>();
        for (int place = 1; place <= row.getMetaData().getColumnCount(); place++) {
            String label = row.getMetaData().getColumnLabel(place).toLowerCase(Locale.ROOT);
            if (!label.equals("created")) {
                byte[] value = row.getBytes(place);
                boolean statement = label.startsWith("create ") || label.equals("sql original statement");
                fields.put(statement ? "sql" : label, value == null ? "" : new String(value, UTF_8));
            }
        }
        return new Definition(
                fields.getOrDefault("sql", ""),
                fields.getOrDefault("sql_mode", ""),
                fields.getOrDefault("time_zone", ""),
                fields.getOrDefault("character_set_client", ""),
                Collations.canonical(fields.getOrDefault("collation_connection", "")),
                Collations.canonical(fields.getOrDefault("database collation", "")));
    }

    private static StoredObject objectOf(ResultSet row) throws SQLException {
        return new StoredObject(
                StoredObject.Kind.valueOf(row.getString(1).replace(' ', '_')),
                new TableId(row.getString(2), row.getString(3)),
                Objects.requireNonNullElse(row.getString(4), ""),
                "DEFINER".equals(row.getString(5)),
                Objects.requireNonNullElse(row.getString(6), ""),
                row.getString(7),
                row.getString(8));
    }
}
