package io.github.camelcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SyncProgressTest {
    private final List<String> lines = new ArrayList<>();
    private List<String> panel = List.of();

    @Test
    void rateAfterARestartLeavesOutTheRowsCopiedBefore() {
        SyncDisplay display = new SyncDisplay(true, lines::add, shown -> panel = shown);

        display.show(copying(table("t", 40_000, false)), 0);
        display.show(copying(table("t", 50_000, false)), 2000);

        assertThat(panel).containsExactly("shop.t [########........] 50% 5,000 rows/s, 10 s left, 50,000 rows");
    }

    @Test
    void manyTablesFitOneScreen() {
        SyncDisplay display = new SyncDisplay(true, lines::add, shown -> panel = shown);

        display.show(
                copying(IntStream.range(0, 500)
                        .mapToObj(i -> table("t" + i, 1, false))
                        .toArray(TableProgress[]::new)),
                0);

        assertThat(panel).hasSize(11).endsWith("490 more tables to copy");
    }

    @Test
    void logOnlyCountsTheTablesThatWait() {
        new SyncDisplay(false, lines::add, shown -> {}).show(copying(table("a", 0, false), table("b", 5, false)), 0);

        assertThat(lines).hasSize(2).endsWith("1 more table to copy");
        assertThat(lines.get(0)).startsWith("Copying shop.b");
    }

    @Test
    void plainLinesComeAtEachStepAndOtherwiseSeldom() {
        SyncDisplay display = new SyncDisplay(false, lines::add, shown -> panel = shown);

        for (int millis = 0; millis <= 5000; millis += 250) {
            display.show(copying(table("t", millis, false)), millis);
        }
        for (int millis = 5250; millis <= 3_600_000; millis += 250) {
            display.show(status(Phase.STREAMING, true, "b.1:4", table("t", 5100, true)), millis);
        }

        assertThat(lines)
                .containsExactly(
                        "Copying shop.t: 0%, 0 rows/s, time left unknown, 0 rows",
                        "Copying shop.t: 5%, 1,000 rows/s, 1 min 35 s left, 5,000 rows",
                        "Copied shop.t: 5,100 rows",
                        "Caught up: lag 0 s, 3 changes applied, at b.1:4");
        assertThat(panel).isEmpty();
    }

    @Test
    void tableThatIsRebuiltEverySecondIsNotAnnouncedEverySecond() {
        SyncDisplay display = new SyncDisplay(false, lines::add, shown -> {});

        for (int millis = 0; millis < 30_000; millis += 1000) {
            display.show(rebuilding(), millis);
            display.show(status(Phase.STREAMING, true, "b.1:4", table("t", 10, true)), millis + 500);
        }

        assertThat(lines)
                .hasSize(5)
                .containsOnlyOnce("shop.t is behind: A cascade reached it", "Copied shop.t: 10 rows");
    }

    @Test
    void tableThatIsBehindIsNamedWithItsCauseUntilItHasCaughtUp() {
        CaptureStatus rebuilding = rebuilding();
        SyncDisplay plain = new SyncDisplay(false, lines::add, shown -> {});
        SyncDisplay terminal = new SyncDisplay(true, line -> {}, shown -> panel = shown);

        plain.show(rebuilding, 0);
        terminal.show(rebuilding, 0);

        String state = "Following: lag 7 s, 0 changes applied, at b.1:4, 1 table to repair";
        assertThat(lines).endsWith(state, "shop.t is behind: A cascade reached it");
        assertThat(panel).endsWith(state, "shop.t is behind: A cascade reached it");

        terminal.show(status(Phase.STREAMING, true, "b.1:4", table("t", 10, true)), 1000);
        assertThat(panel).containsExactly("Caught up: lag 0 s, 3 changes applied, at b.1:4");
    }

    @Test
    void busySourceIsCaughtUpWithOnceTheTargetHasStoredTheEndOfThatMoment() {
        CatchUp catchUp = new CatchUp(() -> "b.999999:900");

        for (int look = 0; look < 20; look++) {
            assertThat(catchUp.isReached(status(Phase.SNAPSHOT, false, "b.1000000:4")))
                    .isFalse();
        }
        for (int look = 0; look < 20; look++) {
            assertThat(catchUp.isReached(status(Phase.STREAMING, false, "b.999999:99")))
                    .isFalse();
        }
        assertThat(catchUp.isReached(status(Phase.STREAMING, false, "b.1000000:4")))
                .isTrue();
    }

    @Test
    void skippedRowThatNothingRepairsEndsTheWait() {
        CatchUp catchUp = new CatchUp(() -> "b.1:4");
        CaptureStatus lacking = new CaptureStatus(
                "c",
                Phase.STREAMING,
                true,
                true,
                "b.1:4",
                0,
                "b.1:4",
                0,
                null,
                0,
                List.of(),
                Map.of(),
                0,
                0,
                0,
                null,
                0,
                List.of(),
                List.of("shop.orders"),
                0);

        for (int look = 0; look < 20; look++) {
            assertThat(catchUp.isStalled(lacking)).isFalse();
            assertThat(catchUp.isStalled(copying())).isFalse();
        }
        for (int look = 0; look < 20; look++) {
            catchUp.isStalled(lacking);
        }
        assertThat(catchUp.isStalled(lacking)).isTrue();
        assertThat(catchUp.isReached(lacking)).isFalse();
    }

    private static CaptureStatus rebuilding() {
        return new CaptureStatus(
                "c",
                Phase.SNAPSHOT,
                true,
                false,
                "b.1:4",
                0,
                "b.1:4",
                0,
                null,
                7000,
                List.of(table("t", 0, false)),
                Map.of(),
                0,
                0,
                0,
                null,
                -1,
                List.of(),
                List.of("shop.t"),
                0,
                List.of(new CaptureStatus.TableBehind("shop.t", "A cascade reached it", 1)));
    }

    private static TableProgress table(String name, long rows, boolean done) {
        return new TableProgress("shop", name, rows, 100_000, 0, 1, done);
    }

    private static CaptureStatus copying(TableProgress... tables) {
        return status(Phase.SNAPSHOT, false, "b.1:4", tables);
    }

    private static CaptureStatus status(Phase phase, boolean caughtUp, String position, TableProgress... tables) {
        Map<String, Long> counts = Map.of("READ", 100L, "INSERT", 1L, "DELETE", 2L);
        return new CaptureStatus(
                "c",
                phase,
                true,
                caughtUp,
                position,
                0,
                position,
                0,
                null,
                0,
                List.of(tables),
                counts,
                0,
                0,
                0,
                null,
                -1,
                List.of(),
                List.of(),
                0);
    }
}
