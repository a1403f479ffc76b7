package io.github.camelcdc.examples.mirror;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.List;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.support.LifecycleStrategySupport;

/** Keeps tables on a second MySQL equal to those on the first. */
public final class MirrorRoute extends RouteBuilder {
    @Override
    @SuppressWarnings("unchecked")
    public void configure() {
        Mirror mirror = new Mirror(pool("source"), pool("target"));

        // The capture logs a failed batch and tries it again, so Camel's error handler has nothing to add.
        errorHandler(noErrorHandler());

        from("mysql-cdc:mirror?host={{source.host}}&port={{source.port:3306}}"
                        + "&username={{source.username}}&password=RAW({{source.password:}})"
                        + "&tables={{tables}}&excludeTables={{?exclude}}"
                        + "&batchSize=1000&streamWorkers=4&includeMarkers=true&includeDdl=true"
                        + "&snapshotMode=whenNeeded&onUnloggedChange=resnapshot"
                        + "&checkpointDirectory={{checkpoint.directory:mysql-cdc-checkpoints}}")
                .process(exchange ->
                        mirror.apply((List<ChangeEvent>) exchange.getMessage().getBody()));
    }

    private HikariDataSource pool(String side) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:mysql://" + setting(side + ".host") + ":" + setting(side + ".port:3306")
                + "/?rewriteBatchedStatements=true&characterEncoding=UTF-8");
        pool.setUsername(setting(side + ".username"));
        pool.setPassword(setting(side + ".password:"));
        pool.setMinimumIdle(0);
        // No gap locks, on which parallel batches would deadlock.
        pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        // Take zero dates and an id of 0 as they come, cut no value short, and let children arrive before parents.
        pool.setConnectionInitSql("SET time_zone = '+00:00', foreign_key_checks = 0,"
                + " sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO'");
        getContext()
                .addLifecycleStrategy(LifecycleStrategySupport.adapt(
                        LifecycleStrategySupport.onCamelContextStopped(context -> pool.close())));
        return pool;
    }

    private String setting(String name) {
        return getContext().resolvePropertyPlaceholders("{{" + name + "}}");
    }
}
