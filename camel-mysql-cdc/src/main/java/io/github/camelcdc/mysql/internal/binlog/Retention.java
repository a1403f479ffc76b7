package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.math.BigDecimal;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * For how long a server keeps a binlog file after the last write to it.
 *
 * @param millis 0 if the server purges nothing by age
 * @param variable the server's setting that decides it
 */
public record Retention(long millis, String variable) {
    private static final String SECONDS = "binlog_expire_logs_seconds";
    private static final String DAYS = "expire_logs_days";
    private static final String AUTO_PURGE = "binlog_expire_logs_auto_purge";

    public static Retention of(Source source) {
        return of(source
                .query(connection -> Sql.list(
                        connection,
                        "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('%s', '%s', '%s')"
                                .formatted(SECONDS, DAYS, AUTO_PURGE),
                        row -> Map.entry(row.getString(1), row.getString(2))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /** A server has one or both of the two settings. Where it has both, the days count only while the seconds are 0. */
    private static Retention of(Map<String, String> variables) {
        if ("OFF".equals(variables.get(AUTO_PURGE))) {
            return new Retention(0, AUTO_PURGE);
        }
        long bySeconds = millis(variables, SECONDS, TimeUnit.SECONDS);
        return bySeconds > 0
                ? new Retention(bySeconds, SECONDS)
                : new Retention(millis(variables, DAYS, TimeUnit.DAYS), DAYS);
    }

    private static long millis(Map<String, String> variables, String name, TimeUnit unit) {
        return new BigDecimal(variables.getOrDefault(name, "0"))
                .multiply(BigDecimal.valueOf(unit.toMillis(1)))
                .longValue();
    }

    public boolean isUnlimited() {
        return millis == 0;
    }
}
