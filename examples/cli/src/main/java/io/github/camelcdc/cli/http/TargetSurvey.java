package io.github.camelcdc.cli.http;

import io.github.camelcdc.mysql.MySqlCdcMonitor;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.model.VerificationSummary;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the last verification and the losses up to date, on a thread of its own.
 *
 * <p>Finding the losses reads every table's definition on both servers. That is done after a schema change, and
 * otherwise only while someone looks at the page. It waits for the end of a copy, during which the target lacks tables
 * and indexes that are no loss.
 */
final class TargetSurvey implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TargetSurvey.class);
    private static final long ROUND_SECONDS = 3;

    /** A fix that is made on the target does not show in the source's binlog, so it is noticed only after this time. */
    private static final Duration LOSSES_LIFE = Duration.ofMinutes(5);

    /** A search for losses is followed by a rest of this many times its duration. */
    private static final int REST_FACTOR = 10;

    /** @param failure why they could not be found, or null */
    record Losses(
            long time, List<Finding> findings, @Nullable String failure) {}

    private final Callable<MySqlCdcMonitor> opener;
    private final Supplier<CaptureStatus> status;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "mysql-cdc-survey"));
    private volatile @Nullable VerificationSummary verification;
    private volatile @Nullable Losses losses;
    private volatile boolean wanted;
    private volatile @Nullable MySqlCdcMonitor opened;
    private long statementsSeen = -1;
    private long restUntil = System.nanoTime();

    /** The monitor is opened on the survey's thread, because on the way back that needs a server, which may be down. */
    TargetSurvey(Callable<MySqlCdcMonitor> opener, Supplier<CaptureStatus> status) {
        this.opener = opener;
        this.status = status;
        var unused = thread.scheduleWithFixedDelay(this::round, 0, ROUND_SECONDS, TimeUnit.SECONDS);
    }

    @Nullable
    VerificationSummary verification() {
        return verification;
    }

    /** Null until they are first found. Asking has old ones found again. */
    @Nullable
    Losses losses() {
        Losses known = losses;
        wanted = known != null && System.currentTimeMillis() - known.time() > LOSSES_LIFE.toMillis();
        return known;
    }

    @Override
    public void close() {
        thread.shutdownNow();
        Optional.ofNullable(opened).ifPresent(MySqlCdcMonitor::close);
    }

    private void round() {
        MySqlCdcMonitor monitor = opened;
        try {
            monitor = monitor != null ? monitor : opener.call();
            opened = monitor;
            verification = monitor.lastVerification();
        } catch (Exception e) {
            LOG.debug("Cannot read the last verification", e);
            return;
        }
        long statements = monitor.statementsPassed();
        boolean due = statements != statementsSeen || wanted;
        if (due && status.get().phase() == Phase.STREAMING && System.nanoTime() - restUntil > 0) {
            findLosses(monitor, statements);
        }
    }

    private void findLosses(MySqlCdcMonitor monitor, long statements) {
        long began = System.nanoTime();
        long leastRest = 0;
        try {
            losses = new Losses(System.currentTimeMillis(), monitor.losses(), null);
            statementsSeen = statements;
        } catch (RuntimeException e) {
            LOG.debug("Cannot find the losses", e);
            losses = new Losses(System.currentTimeMillis(), List.of(), String.valueOf(e.getMessage()));
            statementsSeen = -1;
            leastRest = TimeUnit.SECONDS.toNanos(30);
        }
        wanted = false;
        long ended = System.nanoTime();
        restUntil = ended + Math.max(leastRest, REST_FACTOR * (ended - began));
    }
}
