package io.github.camelcdc.mysql;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.RotatingPassword;
import io.github.camelcdc.mysql.internal.sync.Products;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TargetNames;
import io.github.camelcdc.mysql.internal.table.TargetTypes;
import io.github.camelcdc.mysql.model.BatchBy;
import io.github.camelcdc.mysql.model.OnRouteFailure;
import io.github.camelcdc.mysql.model.OnUnloggedChange;
import io.github.camelcdc.mysql.model.OutputFormat;
import io.github.camelcdc.mysql.model.TargetCase;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Checks the options of a target, and sets the others to what a target needs. */
final class TargetOptions {
    /**
     * The default batch size with a target: enough to merge a backlog's small transactions, and to write a page in one
     * transaction.
     */
    private static final int BATCH_SIZE = 10_000;

    private static final Duration BATCH_TIMEOUT = Duration.ofMillis(10);

    private TargetOptions() {}

    /** Null if the options name no target. */
    static @Nullable TargetSettings settings(MySqlCdcConfiguration options) {
        String url = Settings.isSet(options.getTargetUrl())
                ? requireNonNull(options.getTargetUrl()).strip()
                : null;
        DataSource dataSource = options.getTargetDataSource();
        if (url == null && dataSource == null) {
            refuse(
                    Settings.isSet(options.getTargetNames()) || Settings.isSet(options.getTargetUsername()),
                    "targetNames or targetUsername is set without a target. Set targetUrl, as in targetUrl=jdbc:postgresql://dw/shop");
            refuse(
                    Settings.isSet(options.getTargetTypes())
                            || Settings.isSet(options.getDatetimeZone())
                            || options.getTargetCase() != TargetCase.KEEP,
                    "targetTypes, targetCase and datetimeZone shape a target's tables, and there is no target. Set targetUrl, or remove them");
            return null;
        }
        refuse(
                url != null && dataSource != null,
                "targetUrl and targetDataSource are both set; a capture has one target, so remove one");
        if (url != null) {
            Products.driverFor(url);
        }
        TargetNames.parse(options.getTargetNames());
        TargetTypes.parse(options.getTargetTypes());
        String username = options.getTargetUsername();
        String password = options.getTargetPassword();
        Supplier<String> supplier = options.getTargetPasswordSupplier();
        refuse(
                dataSource != null && supplier != null,
                "targetPasswordSupplier is for targetUrl, and targetDataSource logs in by itself. Give the pool its password");
        return new TargetSettings(
                url,
                username == null || username.isBlank() ? null : username.strip(),
                supplier != null ? new RotatingPassword(supplier) : password == null ? null : () -> password,
                dataSource,
                options.getTargetNames(),
                options.getTargetCase(),
                options.getTargetTypes(),
                zoneOf(options.getDatetimeZone()),
                options.getOnExistingRows(),
                options.getOnUnfitValue(),
                options.getCheckpointTable(),
                options.isReverse());
    }

    /**
     * The effective options. A target implies whole transactions and cascades and, by default, large batches and a
     * rebuild after an unlogged change.
     */
    static MySqlCdcConfiguration inEffect(MySqlCdcConfiguration given) {
        if (settings(given) == null) {
            return given;
        }
        refuse(
                given.getCheckpointDataSource() != null || given.getCheckpointRepository() != null,
                "A target holds the checkpoint itself, so that it commits with the rows. Remove checkpointDataSource and checkpointRepository");
        refuse(given.getOutputFormat() != OutputFormat.MAP, "A target is written from maps. Remove outputFormat");
        refuse(
                given.getStreamWorkers() > 1,
                "A target gets whole transactions in commit order, which streamWorkers=" + given.getStreamWorkers()
                        + " would break. Remove streamWorkers");
        refuse(
                given.getOnRouteFailure() == OnRouteFailure.SKIP,
                "onRouteFailure=skip would leave the target without whole batches of changes. Remove it, and pass over a bad event with action=skip");
        MySqlCdcConfiguration options = given.copy();
        options.setBatchBy(BatchBy.TRANSACTION);
        options.setIncludeCascades(true);
        options.setBatchSize(given.isGiven("batchSize") ? given.getBatchSize() : BATCH_SIZE);
        options.setBatchTimeout(given.isGiven("batchTimeout") ? given.getBatchTimeout() : BATCH_TIMEOUT);
        options.setOnUnloggedChange(
                given.isGiven("onUnloggedChange") ? given.getOnUnloggedChange() : OnUnloggedChange.RESNAPSHOT);
        return options;
    }

    /** In a URI the plus of an offset reads as a space, so an offset without a sign counts as positive. */
    private static @Nullable ZoneId zoneOf(@Nullable String text) {
        if (text == null || text.isBlank()) {
            return null;
        }
        String given = text.strip();
        List<String> known = List.copyOf(ZoneId.getAvailableZoneIds());
        try {
            return ZoneId.of(known.stream()
                    .filter(given::equalsIgnoreCase)
                    .findFirst()
                    .orElse(given.matches("\\d\\d:\\d\\d") ? '+' + given : given));
        } catch (DateTimeException e) {
            String near = Names.nearest(given, known);
            throw new IllegalArgumentException(
                    "datetimeZone is '" + given + "'; it must be a time zone such as UTC, Europe/Berlin or +02:00"
                            + (near == null ? "" : ". Did you mean " + near + '?'),
                    e);
        }
    }

    private static void refuse(boolean wrong, String message) {
        if (wrong) {
            throw new IllegalArgumentException(message);
        }
    }
}
