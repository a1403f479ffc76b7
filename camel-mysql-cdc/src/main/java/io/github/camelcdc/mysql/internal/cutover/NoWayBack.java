package io.github.camelcdc.mysql.internal.cutover;

import com.mysql.cj.exceptions.MysqlErrorNumbers;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.source.GrantList;
import io.github.camelcdc.mysql.internal.source.Server;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.records.CaptureNotes;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.WayBackNotes;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.InvalidDates;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds out why a target's changes could never flow back to its source. Each reason follows the words of {@link #PREFIX}. */
public final class NoWayBack {
    public static final String PREFIX = "There is no way back: ";

    private NoWayBack() {}

    /** The first reason with its fix, or null if a cut-over can record the way back. */
    public static @Nullable String reason(
            TargetConnection connection, ProgressTable progress, SelectionSettings options, Migration migration) {
        String reason = ofCapture(connection, progress, options);
        if (reason != null) {
            return reason;
        }
        List<TableId> keyless = migration.tables().stream()
                .filter(table -> table.layout().surrogateKey())
                .map(Migration.Table::id)
                .toList();
        return keyless.isEmpty()
                ? connection
                        .run("read the binlog's settings", jdbc -> Optional.ofNullable(ofBinlog(jdbc, migration)))
                        .orElse(null)
                : "the target adds a key column to " + Names.some(keyless)
                        + ", which the source lacks. For a way back, give these tables a primary key before the cut-over";
    }

    /** The reason that lies in the product or the options, and that no setting or grant can fix. */
    public static @Nullable String ofCapture(
            TargetConnection connection, ProgressTable progress, SelectionSettings options) {
        if (!connection.dialect().handover().canBeSource()) {
            return "changes can be captured only from MySQL and MariaDB, and not from PostgreSQL";
        }
        String lacking = options.columns().hasMasks()
                ? "the values that maskColumns masks"
                : !options.columns().isEmpty()
                        ? "the columns that includeColumns or excludeColumns leaves out"
                        : !options.rows().text().isBlank()
                                ? "the rows that rowFilters leaves out"
                                : options.invalidDates() == InvalidDates.NULL
                                        ? "the dates that invalidDates=null replaces"
                                        : hasChangingStep(connection, progress)
                                                ? "the values that a step in the route has changed"
                                                : null;
        return lacking == null ? null : "the target lacks " + lacking + ", so its rows must not replace the source's";
    }

    private static boolean hasChangingStep(TargetConnection connection, ProgressTable progress) {
        return new WayBackNotes(progress, connection).exist()
                && new CaptureNotes(progress.capture(), progress.location()).hasChangingStep(connection);
    }

    private static @Nullable String ofBinlog(Connection target, Migration migration) throws SQLException {
        Server server = Server.read(target);
        if (!Sql.one(target, "SELECT @@global.log_bin", row -> row.getBoolean(1))) {
            return "the target writes no binlog. For a way back, turn log_bin on before the cut-over";
        }
        for (Map.Entry<String, String> needed :
                List.of(Map.entry("binlog_format", "ROW"), Map.entry("binlog_row_image", "FULL"))) {
            String value = Sql.one(target, "SELECT @@global." + needed.getKey(), row -> row.getString(1));
            if (!value.equals(needed.getValue())) {
                return "the target's " + needed.getKey() + " is " + value + ". For a way back it must be "
                        + needed.getValue() + " before the cut-over. "
                        + server.dialect().howToSet(needed.getKey(), "'" + needed.getValue() + "'");
            }
        }
        try {
            Set<String> databases = migration.tables().stream()
                    .map(table -> table.name().database())
                    .collect(Collectors.toSet());
            boolean logged = Sql.one(target, server.dialect().binlogStatusQuery(), row -> {
                String only = row.getString("Binlog_Do_DB");
                return only.isEmpty()
                        ? Collections.disjoint(
                                List.of(row.getString("Binlog_Ignore_DB").split(",", -1)), databases)
                        : List.of(only.split(",", -1)).containsAll(databases);
            });
            return logged ? null : "binlog-do-db or binlog-ignore-db keeps the target's tables out of its binlog";
        } catch (SQLException e) {
            if (e.getErrorCode() != MysqlErrorNumbers.ER_SPECIFIC_ACCESS_DENIED_ERROR) {
                throw e;
            }
            return "the target's account may not see its binlog position. For a way back it needs a grant before the cut-over."
                    + " Run: GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + GrantList.account(target);
        }
    }
}
