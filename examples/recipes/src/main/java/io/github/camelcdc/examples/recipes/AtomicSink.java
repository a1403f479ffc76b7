package io.github.camelcdc.examples.recipes;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.model.ChangeEvent;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.apache.camel.builder.RouteBuilder;
import org.jspecify.annotations.Nullable;

/** Keeps account balances in another database, whose readers never see half a transfer. */
final class AtomicSink extends RouteBuilder {
    private final String targetUrl;

    AtomicSink(String targetUrl) {
        this.targetUrl = targetUrl;
    }

    @Override
    public void configure() {
        from("mysql-cdc:ledger?tables=bank.accounts&batchBy=transaction&batchSize=1000")
                .process(exchange -> {
                    try (Connection target = DriverManager.getConnection(targetUrl)) {
                        target.setAutoCommit(false);
                        for (Object event : exchange.getMessage().getBody(List.class)) {
                            apply((ChangeEvent) event, target);
                        }
                        target.commit();
                    }
                });
    }

    private static void apply(ChangeEvent event, Connection target) throws SQLException {
        if (event.operation().equals("TRUNCATE")) {
            run(target, "DELETE FROM balances");
        } else if (event.after() == null) {
            run(
                    target,
                    "DELETE FROM balances WHERE id = ?",
                    requireNonNull(event.key()).get("id"));
        } else {
            run(
                    target,
                    "REPLACE INTO balances VALUES (?, ?)",
                    event.after().get("id"),
                    event.after().get("balance"));
        }
    }

    private static void run(Connection target, String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = target.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            statement.executeUpdate();
        }
    }
}
