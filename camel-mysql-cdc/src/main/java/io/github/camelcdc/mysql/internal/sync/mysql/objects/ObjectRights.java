package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.source.DefinitionDialect;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.GrantList;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the target's account may create a stored object, and whether the object can keep its definer. Each
 * obstacle is a text that ends in its fix.
 */
final class ObjectRights {

    private static final int NO_SUCH_GRANT = 1141;
    private static final int NO_SUCH_USER = 1449;
    private static final Set<Integer> DENIED = Set.of(1044, 1045, 1142, 1227);
    private static final String TRUST = "Run: SET GLOBAL log_bin_trust_function_creators = ON";

    /**
     * What is known of a definer on the target.
     *
     * @param lacks the privileges that our account needs to name it
     * @param grants its own, or null if they are not known
     */
    private record Definer(
            boolean exists, List<String> lacks, @Nullable GrantList grants) {}

    private final Connection connection;
    private final Dialect server;
    private final HandoverPlan plan;
    private final boolean mayTry;
    private final GrantList grants;
    private final String account;
    private final boolean distrustsCreators;
    private final Map<String, Definer> definers = new HashMap<>();

    ObjectRights(Connection connection, Dialect server, boolean mayTry, HandoverPlan plan) throws SQLException {
        this.connection = connection;
        this.server = server;
        this.plan = plan;
        this.mayTry = mayTry;
        this.grants = GrantList.read(connection);
        this.account = GrantList.account(connection);
        this.distrustsCreators = Sql.one(
                connection, "SELECT @@log_bin AND NOT @@log_bin_trust_function_creators", row -> row.getBoolean(1));
    }

    /** Notes in the plan those of the privileges that the account lacks on a database. Returns whether it has all. */
    boolean require(String database, String... privileges) {
        List<String> missing = Stream.of(privileges)
                .filter(privilege -> !grants.allows(privilege, database, null))
                .map(privilege -> "GRANT " + privilege + " ON " + Names.quote(database) + ".* TO " + account)
                .toList();
        plan.needs(missing);
        return missing.isEmpty();
    }

    /** Why a view cannot be created on these tables, or null. */
    @Nullable
    String obstacleToReading(List<TableId> tables) {
        return tables.stream()
                .filter(table -> !grants.allows("SELECT", table.database(), table.table()))
                .map(table -> "The target's account may not read a table that it uses. Run: GRANT SELECT ON "
                        + table.quoted() + " TO " + account)
                .findFirst()
                .orElse(null);
    }

    /** Why a target that writes a binlog would refuse the object, or null. */
    @Nullable
    String obstacleOfBinlog(StoredObject object) {
        if (!distrustsCreators) {
            return null;
        } else if (object.mode().equals(StoredObject.UNSAFE_FOR_BINLOG)) {
            return "The target writes a binlog, and so takes only functions that are DETERMINISTIC, NO SQL or READS SQL DATA. "
                    + TRUST;
        }
        boolean guarded = object.kind() == StoredObject.Kind.FUNCTION || object.kind() == StoredObject.Kind.TRIGGER;
        return guarded && !has("SUPER")
                ? "The target writes a binlog, and so takes triggers and functions only from an account with SUPER. "
                        + TRUST
                : null;
    }

    /** Why the account may not name the object's definer, or null. */
    @Nullable
    String obstacleToNaming(StoredObject object, String database) throws SQLException {
        Definer definer = definer(object, database);
        if (definer.lacks().isEmpty()) {
            return null;
        }
        return definer.exists()
                ? "The target's account may not keep the definer " + object.definer() + ". Run: GRANT "
                        + String.join(", ", definer.lacks()) + " ON *.* TO " + account
                : missing(object) + ". The target's account must also be allowed to name it. Run: GRANT "
                        + String.join(", ", definer.lacks()) + " ON *.* TO " + account;
    }

    /** Why the object would fail on the target for want of its definer's rights, or null. */
    @Nullable
    String obstacleToRunning(StoredObject object, TableId name, @Nullable TableId table) throws SQLException {
        Definer definer = definer(object, name.database());
        if (!object.usesDefinersRights()) {
            return null;
        } else if (!definer.exists()) {
            return missing(object);
        }
        boolean logic = object.kind() == StoredObject.Kind.TRIGGER || object.kind() == StoredObject.Kind.EVENT;
        return logic
                        && definer.grants() != null
                        && !definer.grants()
                                .allows(object.kind().sql(), name.database(), table == null ? null : table.table())
                ? "Its definer may not run it on the target. Give that account its grants from the source. Run: GRANT "
                        + object.kind().sql() + " ON " + Names.quote(name.database()) + ".* TO "
                        + quoted(object.definer())
                : null;
    }

    private static String missing(StoredObject object) {
        return "The target lacks the definer " + object.definer()
                + ". Create that account there, with its grants from the source";
    }

    private Definer definer(StoredObject object, String database) throws SQLException {
        Definer known = definers.get(object.definer());
        if (known == null) {
            known = lookUp(quoted(object.definer()), database);
            definers.put(object.definer(), known);
        }
        return known;
    }

    private Definer lookUp(String definer, String database) throws SQLException {
        if (definer.equals(account)) {
            return new Definer(true, List.of(), null);
        }
        try {
            List<String> lines = Sql.list(connection, "SHOW GRANTS FOR " + definer, row -> row.getString(1));
            GrantList own = new GrantList(lines);
            // The privileges that come with a role are not listed.
            boolean roles = lines.stream().anyMatch(line -> !line.contains(" ON "));
            return new Definer(true, lacks(true, own.allows("SYSTEM_USER", "", null)), roles ? null : own);
        } catch (SQLException e) {
            if (e.getErrorCode() == NO_SUCH_GRANT) {
                return new Definer(false, lacks(false, false), null);
            } else if (!DENIED.contains(e.getErrorCode())) {
                throw e;
            }
        }
        List<String> lacks = lacks(true, definer.startsWith("`root`@"));
        boolean mayMakeView = require(database, "CREATE VIEW", "DROP");
        return mayTry && mayMakeView && lacks.isEmpty() ? tryOut(definer, database) : new Definer(true, lacks, null);
    }

    /** An account that may not list others learns of one from what the server says to a view with that definer. */
    private Definer tryOut(String definer, String database) throws SQLException {
        String view = new TableId(
                        database,
                        "_mysql_cdc_definer_" + Digests.sha256(UUID.randomUUID().toString(), 8))
                .quoted();
        try {
            Sql.execute(
                    connection, "CREATE DEFINER = " + definer + " SQL SECURITY INVOKER VIEW " + view + " AS SELECT 1");
            boolean exists = !Sql.list(connection, "SHOW WARNINGS", row -> row.getInt("Code"))
                    .contains(NO_SUCH_USER);
            Sql.execute(connection, "DROP VIEW " + view);
            return new Definer(exists, List.of(), null);
        } catch (SQLException e) {
            if (!DENIED.contains(e.getErrorCode())) {
                throw e;
            }
            return String.valueOf(e.getMessage()).contains("SYSTEM_USER")
                    ? new Definer(true, List.of("SYSTEM_USER"), null)
                    : new Definer(false, lacks(false, false), null);
        }
    }

    private List<String> lacks(boolean exists, boolean systemUser) {
        DefinitionDialect dialect = new DefinitionDialect(server);
        List<String> needed = new ArrayList<>();
        if (!has("SUPER") || !dialect.letsSuperSetDefiners()) {
            needed.addAll(dialect.privilegesToSetDefiner(exists));
        }
        if (systemUser && dialect.hasSystemUsers()) {
            needed.add("SYSTEM_USER");
        }
        return needed.stream().filter(privilege -> !has(privilege)).toList();
    }

    private boolean has(String privilege) {
        return grants.allows(privilege, "", null);
    }

    /** A MariaDB role has no host. */
    private static String quoted(String definer) {
        int at = definer.lastIndexOf('@');
        return at < 0 || at == definer.length() - 1
                ? Names.quote(at < 0 ? definer : definer.substring(0, at))
                : Names.quote(definer.substring(0, at)) + '@' + Names.quote(definer.substring(at + 1));
    }
}
