package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.capture.Capture;
import io.github.camelcdc.mysql.internal.capture.CaptureSettings;
import io.github.camelcdc.mysql.internal.inspect.LossInspection;
import io.github.camelcdc.mysql.internal.sync.Products;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.VerificationNote;
import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.model.VerificationSummary;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells a status page what a running capture's status does not: the last verification, and what a cut-over would lose.
 * It keeps a connection to the target until it is closed, and changes nothing on either side. Thread-safe.
 */
public final class MySqlCdcMonitor implements AutoCloseable {
    private final MySqlCdcComponent component;
    private final CaptureSettings settings;
    private final TargetDatabase database;
    private final ProgressTable progress;

    /** The endpoint must have a target. */
    public MySqlCdcMonitor(MySqlCdcEndpoint endpoint) throws GeneralSecurityException, IOException {
        MySqlCdcConfiguration given = endpoint.getConfiguration();
        MySqlCdcConfiguration options = given.isReverse()
                ? new Reversal(endpoint.getName(), given, endpoint.getCamelContext()).exchanged()
                : given;
        TargetSettings target = TargetOptions.settings(options);
        if (target == null) {
            throw new IllegalArgumentException("There is no target to monitor. Set targetUrl or targetDataSource");
        }
        this.component = (MySqlCdcComponent) endpoint.getComponent();
        this.settings = Settings.of(endpoint.getName(), options, endpoint.getCamelContext());
        this.database = Products.database(target);
        this.progress = new ProgressTable(endpoint.getName(), database);
    }

    /** The last verification by any process that may write to the target, or null. It reads one row. */
    public @Nullable VerificationSummary lastVerification() {
        try (TargetConnection connection = database.connect()) {
            return new VerificationNote(progress).read(connection);
        }
    }

    /**
     * The findings of severity {@code LOSS} that need no row to be read. Each message starts with its kind and a colon.
     * It reads the definitions of all tables, so ask seldom.
     */
    public List<Finding> losses() {
        return LossInspection.of(settings, database, progress);
    }

    /** A number that changes when the capture passes DDL or a grant in the binlog, which may change the losses. */
    public long statementsPassed() {
        MySqlCdcConsumer consumer = component.consumer(settings.name());
        Capture capture = consumer == null ? null : consumer.capture();
        return capture == null ? 0 : capture.statementsPassed();
    }

    @Override
    public void close() {
        database.close();
    }
}
