package io.github.camelcdc.mysql.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Puts a capture's status together. */
public final class Status {
    private static final long PROBE_MILLIS = 2000;
    private static final long CATCH_UP_MILLIS = 50;

    record Current(Offset offset, long timestamp) {}

    private Status() {}

    /** The status of a capture that is not running here. */
    public static CaptureStatus standby(String name) {
        return of(name, Phase.STANDBY, null, null, new Vitals(), false);
    }

    static CaptureStatus of(
            String name,
            Phase phase,
            @Nullable Session session,
            @Nullable Checkpoint stored,
            Vitals vitals,
            boolean atEnd) {
        Position position = stored == null ? null : stored.position();
        Current current = session != null
                ? current(session.ledger)
                : position == null ? null : new Current(position.offset(), position.timestamp());
        boolean running = phase == Phase.SNAPSHOT || phase == Phase.STREAMING;
        // On a source that was idle, the last commit is old though the capture was not behind.
        long behindSince = Math.max(vitals.idleAt, current == null ? 0 : current.timestamp());
        return new CaptureStatus(
                name,
                phase,
                isReady(phase, vitals),
                running && atEnd && phase == Phase.STREAMING,
                current == null ? null : current.offset().toString(),
                current == null ? 0 : current.timestamp(),
                position == null ? null : position.offset().toString(),
                position == null ? 0 : position.timestamp(),
                position == null ? null : position.gtidSet(),
                atEnd || behindSince == 0 || phase == Phase.STANDBY
                        ? 0
                        : Math.max(0, System.currentTimeMillis() - behindSince),
                tables(session, vitals),
                vitals.counts(),
                vitals.retries.sum(),
                vitals.skipped.sum(),
                vitals.reconnects.sum(),
                vitals.lastError());
    }

    static boolean isReady(Phase phase, Vitals vitals) {
        return phase != Phase.RECONNECTING
                && phase != Phase.FAILED
                && vitals.stuck.get() == 0
                && !vitals.checkpointFailing;
    }

    static Current current(Ledger ledger) {
        TransactionProgress unfinished = ledger.unfinished();
        Position position = ledger.position();
        return unfinished == null
                ? new Current(position.offset(), position.timestamp())
                : new Current(unfinished.offset, unfinished.timestamp);
    }

    static List<TableProgress> tables(@Nullable Session session, Vitals vitals) {
        List<TableCopy> copies = session == null ? List.of() : session.ledger.copies();
        Map<TableId, TableProgress> tables =
                new TreeMap<>(Comparator.comparing(TableId::database).thenComparing(TableId::table));
        tables.putAll(vitals.copied);
        for (TableCopy copy : copies) {
            tables.put(copy.table, requireNonNull(session).copying.progressOf(copy));
        }
        return List.copyOf(tables.values());
    }

    /** Asks the source where its binlog ends, and returns whether the route gets there within a moment. */
    static boolean isAtEnd(Session session) {
        try {
            Offset end = CompletableFuture.supplyAsync(session::binlogEnd, session.threads.service())
                    .get(PROBE_MILLIS, TimeUnit.MILLISECONDS);
            if (!soon(() -> !session.ledger.position().offset().isBefore(end))) {
                return false;
            }
            long submitted = session.outbox.submitted();
            return soon(() -> session.outbox.hasFinished(submitted)) && !session.halt.requested();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException | TimeoutException | RejectedExecutionException e) {
            return false;
        }
    }

    private static boolean soon(BooleanSupplier condition) throws InterruptedException {
        for (int waited = 0; waited < CATCH_UP_MILLIS && !condition.getAsBoolean(); waited++) {
            Thread.sleep(1);
        }
        return condition.getAsBoolean();
    }
}
