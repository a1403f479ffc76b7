package io.github.camelcdc.mysql.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.model.Verification;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Until it is closed: verifies that the target has no difference, plants damage at random, and repairs until that reports equal.
 * A request may fail or leave tables out, since servers come and go, but it may never raise a false alarm.
 */
public final class Saboteur implements AutoCloseable {
    private final TestTarget target;
    private final String database;
    private final Random random;
    private final Function<String, Verification> request;
    private final CompletableFuture<Void> running;
    private volatile boolean closed;
    private long repaired;

    /** The request takes the action's name. The database must have the tables of the shapes INTEGER, TEXT and KEYLESS. */
    public Saboteur(TestTarget target, String database, long seed, Function<String, Verification> request) {
        this.target = target;
        this.database = database;
        this.random = new Random(seed);
        this.request = request;
        this.running = CompletableFuture.runAsync(this::run, work -> new Thread(work, "saboteur").start());
    }

    /** Returns once some damage has been repaired, and none is left. */
    @Override
    public void close() throws Exception {
        closed = true;
        running.get(5, TimeUnit.MINUTES);
    }

    private void run() {
        while (!closed || repaired == 0) {
            Optional<Verification> before = ask("verify");
            // A table that waits for a rebuild really differs.
            before.ifPresent(result -> assertThat(result.tables())
                    .filteredOn(each -> each.outcome() != Verification.Outcome.COPYING)
                    .allMatch(each -> each.missing() + each.extra() + each.different() == 0));
            String table = List.of("by_integer", "by_text", "without_key").get(random.nextInt(3));
            if (before.stream()
                    .flatMap(result -> result.tables().stream())
                    .anyMatch(each -> each.table().equals(table) && each.equal())) {
                damage(table);
                Optional<Verification> repair;
                do {
                    repair = ask("repair");
                    repaired += repair.map(Verification::repaired).orElse(0L);
                } while (repair.stream()
                        .flatMap(result -> result.tables().stream())
                        .noneMatch(each -> each.table().equals(table) && each.equal()));
            }
        }
    }

    private void damage(String table) {
        String name = database + '.' + table;
        int from = random.nextInt(2000);
        String some = table.equals("by_text")
                ? " WHERE id LIKE '%" + from % 100 + "'"
                : " WHERE id BETWEEN " + from + " AND " + (from + 20);
        try {
            target.execute(
                    random.nextBoolean() ? "DELETE FROM " + name + some : "UPDATE " + name + " SET n = -1" + some,
                    "INSERT INTO " + name + " VALUES (-" + (1 + from) + ", -1)");
        } catch (IllegalStateException lostTarget) {
            // Some of the damage may have been done, so the repair follows all the same.
        }
    }

    private Optional<Verification> ask(String action) {
        try {
            return Optional.of(request.apply(action));
        } catch (CaptureException e) {
            assertThat(e)
                    .satisfiesAnyOf(
                            fault -> assertThat(fault).isInstanceOf(UnavailableException.class),
                            fault -> assertThat(fault).hasMessageContaining("has no checkpoint"));
            return Optional.empty();
        }
    }
}
