package io.github.camelcdc.mysql.internal.source;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_SPECIFIC_ACCESS_DENIED_ERROR;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refuses a server whose settings would keep changes out of the binlog, and says how to fix them. */
public final class StartupChecks {
    private static final Logger LOG = LoggerFactory.getLogger(StartupChecks.class);
    private static final Pattern NUMBERED = Pattern.compile(".+\\.\\d+");

    /** What is wrong with a server's settings, and what is only risky. Each entry has its fix. */
    public record ServerReport(List<String> faults, List<String> warnings) {}

    private StartupChecks() {}

    /**
     * Checks that the server logs every change, as whole rows. All that is wrong comes in one message.
     *
     * @throws UnavailableException if this is a reader without a binlog, where an address can lead during a failover
     */
    public static void server(Source source) {
        ServerReport report = report(source, true);
        if (!report.faults().isEmpty()) {
            throw new CaptureException(String.join(".\n", report.faults()));
        }
        report.warnings().forEach(LOG::warn);
    }

    /** The findings of {@link #server}. An account without REPLICATION CLIENT cannot ask whether this is a replica. */
    public static ServerReport report(Source source, boolean maySeeReplicaStatus) {
        Map<String, String> variables = source.query(StartupChecks::variables);
        Dialect dialect = source.server().dialect();
        String on = " on " + source.settings().address();
        if (!"ON".equals(variables.get("log_bin")) && "ON".equals(variables.get("innodb_read_only"))) {
            throw new UnavailableException(
                    "log_bin is OFF and innodb_read_only is ON" + on + ", as on an Aurora reader. That is expected"
                            + " during a failover; otherwise set host to the writer's endpoint",
                    null);
        }
        List<String> faults = new ArrayList<>();
        if (!"ON".equals(variables.get("log_bin"))) {
            faults.add(
                    "log_bin is OFF" + on + "; the binlog must be on."
                            + " Put log_bin and a server_id in the server's configuration, remove skip-log-bin, and restart it");
        } else if (source.server().serverId() == 0) {
            faults.add("server_id is 0" + on + ", so it serves no binlog. " + dialect.howToSet("server_id", "1"));
        }
        new TreeMap<>(Map.of("binlog_format", "ROW", "binlog_row_image", "FULL")).forEach((name, needed) -> {
            if (!needed.equals(variables.get(name))) {
                faults.add(name + " is " + variables.get(name) + on + "; it must be " + needed + ". "
                        + dialect.howToSet(name, "'" + needed + "'"));
            }
        });
        String logsUpdates = variables.containsKey("log_replica_updates") ? "log_replica_updates" : "log_slave_updates";
        if ("OFF".equals(variables.get(logsUpdates))
                && ("ON".equals(variables.get("wsrep_on")) || (maySeeReplicaStatus && isReplica(source)))) {
            faults.add(logsUpdates + " is OFF" + on + ", which is a replica, so replicated changes miss its binlog."
                    + " Put " + logsUpdates + "=ON in its configuration and restart it, or capture from the primary");
        }
        if (!Objects.requireNonNullElse(variables.get("binlog_storage_engine"), "")
                .isEmpty()) {
            faults.add("binlog_storage_engine is set" + on + ", and such a binlog has no file offsets to follow."
                    + " Take it out of the server's configuration and restart it");
        }
        if (source.settings().replicaId() == source.server().serverId()) {
            faults.add("serverId " + source.server().serverId() + " is the server's own server_id" + on
                    + ". Choose another, or leave serverId out for a random one");
        }
        List<String> warnings = new ArrayList<>();
        if ("IGNORE_ERROR".equals(variables.get("binlog_error_action"))) {
            warnings.add(
                    "binlog_error_action is IGNORE_ERROR" + on + ": after a failed binlog write, changes go unlogged. "
                            + dialect.howToSet("binlog_error_action", "'ABORT_SERVER'"));
        }
        return new ServerReport(faults, warnings);
    }

    /**
     * Checks that binlog-do-db and binlog-ignore-db let the changes of these tables into the binlog, and that its files
     * are numbered.
     *
     * @param warn whether to warn that a binlog filter can drop these tables' DDL even though it logs their rows
     */
    public static void logged(Source source, Collection<TableId> tables, boolean warn) {
        logged(source, tables, warn ? LOG::warn : warning -> {});
    }

    /** The same check, which hands its warning to the caller. */
    public static void logged(Source source, Collection<TableId> tables, Consumer<String> warnings) {
        record Filters(String file, String only, String ignored) {}
        String address = source.settings().address();
        for (Filters filters : source.query(connection -> Sql.list(
                connection,
                source.server().dialect().binlogStatusQuery(),
                row -> new Filters(
                        row.getString("File"), row.getString("Binlog_Do_DB"), row.getString("Binlog_Ignore_DB"))))) {
            numbered(filters.file());
            // The server looks at binlog-ignore-db only if there is no binlog-do-db.
            boolean allowList = !filters.only().isEmpty();
            String list = allowList ? filters.only() : filters.ignored();
            if (list.isEmpty()) {
                return;
            }
            String option = (allowList ? "binlog-do-db=" : "binlog-ignore-db=") + list;
            UnaryOperator<String> fold =
                    name -> source.server().lowerCaseTableNames() == 0 ? name : name.toLowerCase(Locale.ROOT);
            List<TableId> unlogged = tables.stream()
                    .filter(table -> fold.apply(',' + list + ',').contains(fold.apply(',' + table.database() + ','))
                            != allowList)
                    .toList();
            if (!unlogged.isEmpty()) {
                throw new CaptureException(address + " runs with " + option + ", so changes to " + Names.some(unlogged)
                        + " miss its binlog. Change that option and restart the server, or use excludeTables");
            }
            warnings.accept(address + " runs with " + option + ", which filters DDL by the session's default database."
                    + " Run DDL on a captured table only after USE of its database, or it misses the binlog");
        }
    }

    /** Checks that a binlog file's name ends in a number. A server whose log_bin has two dots writes one file without. */
    public static void numbered(String file) {
        if (!NUMBERED.matcher(file).matches()) {
            throw new CaptureException(
                    "The binlog is the file " + file + ", which has no number and so cannot be followed."
                            + " Set log_bin to a name without dots, and restart the server");
        }
    }

    private static Map<String, String> variables(Connection connection) throws SQLException {
        return Sql.pairs(
                connection,
                "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('log_bin', 'binlog_format', 'binlog_row_image',"
                        + " 'log_slave_updates', 'log_replica_updates', 'wsrep_on', 'binlog_error_action',"
                        + " 'binlog_storage_engine', 'innodb_read_only')");
    }

    private static boolean isReplica(Source source) {
        Dialect dialect = source.server().dialect();
        return source.query(connection -> {
            try {
                return !Sql.list(connection, dialect.replicaStatusQuery(), row -> true)
                        .isEmpty();
            } catch (SQLException e) {
                if (!dialect.mariaDb() || e.getErrorCode() != ER_SPECIFIC_ACCESS_DENIED_ERROR) {
                    throw e;
                }
                // MariaDB needs a further privilege for the replica status. Without it, only a running replica can be
                // recognised.
                return Sql.one(connection, "SHOW GLOBAL STATUS LIKE 'Slaves_running'", row -> row.getInt(2) > 0);
            }
        });
    }
}
