package io.github.camelcdc.mysql.internal.sync.mysql.handover;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reports the global settings in which the target differs from the source, and that change what statements do. */
final class ServerSettings {
    /** The other modes are defaults of some versions only, or change nothing that a statement stores or returns. */
    private static final Pattern MODES = Pattern.compile(
            "STRICT_\\w+|NO_ZERO_\\w+|ALLOW_INVALID_DATES|NO_AUTO_VALUE_ON_ZERO|NO_BACKSLASH_ESCAPES|ANSI_QUOTES|PIPES_AS_CONCAT|ONLY_FULL_GROUP_BY");

    private static final String QUERY =
            "SELECT @@global.sql_mode, IF(@@global.time_zone = 'SYSTEM', @@system_time_zone, @@global.time_zone),"
                    + " @@global.explicit_defaults_for_timestamp, @@global.lower_case_table_names";
    private static final List<String> NAMES =
            List.of("sql_mode", "time_zone", "explicit_defaults_for_timestamp", "lower_case_table_names");

    private ServerSettings() {}

    static void plan(Connection target, Migration migration, HandoverPlan plan) throws SQLException {
        List<String> ofSource = migration.source().query(ServerSettings::read);
        List<String> ofTarget = read(target);
        for (int place = 0; place < NAMES.size(); place++) {
            if (!ofSource.get(place).equals(ofTarget.get(place))) {
                plan.add(
                        new HandoverPlan.Difference(
                                "setting",
                                NAMES.get(place),
                                "It is '" + ofSource.get(place) + "' on the source and '" + ofTarget.get(place)
                                        + "' on the target. Give the target the source's, unless the application sets its own"));
            }
        }
    }

    private static List<String> read(Connection connection) throws SQLException {
        return Sql.one(
                connection,
                QUERY,
                row -> List.of(
                        MODES.matcher(row.getString(1))
                                .results()
                                .map(mode -> mode.group())
                                .sorted()
                                .collect(Collectors.joining(",")),
                        row.getString(2).replace("+00:00", "UTC"),
                        row.getString(3),
                        row.getString(4)));
    }
}
