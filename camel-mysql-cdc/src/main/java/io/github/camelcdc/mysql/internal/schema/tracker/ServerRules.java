package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Collations;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Server;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The server's version, collations, engines and rules for names, on which the meaning of DDL depends.
 *
 * @param defaultEngine the server's current default, because a session's is not logged
 * @param engines those available, in lower case
 */
record ServerRules(
        Dialect dialect, int lowerCaseTableNames, Collations collations, String defaultEngine, Set<String> engines) {

    static ServerRules read(Connection connection, Server server) throws SQLException {
        String engines = "SELECT LOWER(ENGINE) FROM information_schema.ENGINES WHERE SUPPORT IN ('YES', 'DEFAULT')";
        return new ServerRules(
                server.dialect(),
                server.lowerCaseTableNames(),
                Collations.read(connection, server.dialect()),
                Sql.one(connection, "SELECT LOWER(@@global.default_storage_engine)", row -> row.getString(1)),
                Set.copyOf(Sql.list(connection, engines, row -> row.getString(1))));
    }

    /** The engine that a table gets when it asks for this one. */
    String engine(String name, String substitute) {
        String engine = switch (name) {
            case "innobase" -> "innodb";
            case "heap" -> "memory";
            case "merge" -> "mrg_myisam";
            case "maria" -> "aria";
            default -> name;
        };
        return engines.contains(engine) ? engine : substitute;
    }

    /**
     * The name under which the server stores a table.
     *
     * @param ignoringCase finds the known table whose name differs at most in letter case, or gives null
     */
    TableId stored(TableId written, Function<TableId, @Nullable TableId> ignoringCase) {
        return lowerCaseTableNames == 2
                ? Objects.requireNonNullElse(ignoringCase.apply(written), written)
                : new TableId(stored(written.database(), List.of()), stored(written.table(), List.of()));
    }

    /** The name under which the server stores a database, which may be one of those known. */
    String stored(String written, Collection<String> known) {
        return switch (lowerCaseTableNames) {
            case 0 -> written;
            // Letter by letter, as the server does: String.toLowerCase looks at the context.
            case 1 ->
                written.codePoints()
                        .map(Character::toLowerCase)
                        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                        .toString();
            default ->
                known.contains(written)
                        ? written
                        : known.stream()
                                .filter(written::equalsIgnoreCase)
                                .findFirst()
                                .orElse(written);
        };
    }
}
