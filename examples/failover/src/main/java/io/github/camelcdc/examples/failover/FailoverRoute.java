package io.github.camelcdc.examples.failover;

import com.mysql.cj.jdbc.MysqlDataSource;
import io.github.camelcdc.mysql.model.CaptureStatus;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.camel.LoggingLevel;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.file.cluster.FileLockClusterService;

/** One of several equal instances. The cluster service elects the one that captures; the JDBC store fences the rest. */
public final class FailoverRoute extends RouteBuilder {
    private final AtomicReference<CaptureStatus.Phase> lastPhase = new AtomicReference<>();

    @Override
    public void configure() throws Exception {
        // Any CamelClusterService does. This one needs a directory that all instances share.
        FileLockClusterService cluster = new FileLockClusterService();
        cluster.setRoot(getContext().resolvePropertyPlaceholders("{{cluster.directory}}"));
        cluster.setAcquireLockDelay(100, TimeUnit.MILLISECONDS);
        cluster.setAcquireLockInterval(500, TimeUnit.MILLISECONDS);
        getContext().addService(cluster);

        MysqlDataSource checkpoints = new MysqlDataSource();
        checkpoints.setUrl(getContext().resolvePropertyPlaceholders("{{checkpoint.url}}"));
        bindToRegistry("checkpoints", checkpoints);

        // A key is a value of the row, so it is logged only on request.
        boolean keys =
                getContext().resolvePropertyPlaceholders("{{log.keys:false}}").equals("true");
        String which = keys ? "${header.CamelMySqlCdcKey}" : "${header.CamelMySqlCdcEventId}";

        from("master:shop:mysql-cdc:shop?host={{source.host}}&port={{source.port:3306}}"
                        + "&username={{source.username}}&password=RAW({{source.password:}})"
                        + "&tables={{tables}}&checkpointDataSource=#checkpoints")
                .log(LoggingLevel.INFO, log, "${header.CamelMySqlCdcOperation} ${header.CamelMySqlCdcTable} " + which);

        from("timer:phase?delay=0&period=250")
                .to("mysql-cdc:shop?action=status")
                .setBody(exchange ->
                        exchange.getMessage().getBody(CaptureStatus.class).phase())
                .filter(exchange -> isNew(exchange.getMessage().getBody(CaptureStatus.Phase.class)))
                .log(LoggingLevel.INFO, log, "Phase ${body}");
    }

    private boolean isNew(CaptureStatus.Phase phase) {
        return lastPhase.getAndSet(phase) != phase;
    }
}
