package io.github.camelcdc.mysql.internal.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.sync.write.Digest;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The second look, against a model in which every state of the source is kept. The target lags or runs ahead of what readers see,
 * cascades change rows unlogged, the log overflows, and damage is planted at random. Whatever the history calls certain must be
 * the source's state at the target's position, and a target that is repaired by it must end equal.
 */
class VerifySimulationTest {
    private static final TableId TABLE = new TableId("d", "t");
    private static final int KEYS = 8;
    private static final int PARENTS = 4;

    /** A row is its key, its parent and a number. Without a key, a row's identity is the last two. */
    private static final class World {
        final Random random;
        final boolean keyed;
        final boolean cascades;
        final ChangeLog log;
        final List<Map<Integer, Object[]>> states = new ArrayList<>(List.of(Map.of()));
        final List<List<Consumer<Map<Integer, Object[]>>>> transactions = new ArrayList<>(List.of(List.of()));
        final Map<Integer, Object[]> target = new HashMap<>();
        int position;
        int visible;

        World(long seed, boolean keyed) {
            this.random = new Random(new SplittableRandom(seed).nextLong());
            this.keyed = keyed;
            this.cascades = random.nextBoolean();
            this.log = new ChangeLog(at(0), random.nextInt(4) == 0 ? 6000 : Long.MAX_VALUE);
        }

        int end() {
            return states.size() - 1;
        }

        /** Lets a little time pass, in which the target moves unless it is held. */
        void pass(boolean held) {
            for (int i = random.nextInt(3); i > 0; i--) {
                commit();
            }
            visible += random.nextInt(end() - visible + 1);
            if (!held) {
                applyUpTo(position + random.nextInt(end() - position + 1));
            }
        }

        void applyUpTo(int wanted) {
            while (position < wanted) {
                transactions.get(++position).forEach(step -> step.accept(target));
            }
        }

        void commit() {
            Map<Integer, Object[]> rows = new HashMap<>(states.get(end()));
            List<Consumer<Map<Integer, Object[]>>> steps = new ArrayList<>();
            for (int i = 1 + random.nextInt(2); i > 0; i--) {
                Consumer<Map<Integer, Object[]>> step =
                        cascades && random.nextInt(4) == 0 ? cascade(at(end() + 1)) : change(rows, at(end() + 1));
                step.accept(rows);
                steps.add(step);
            }
            states.add(rows);
            transactions.add(steps);
        }

        Consumer<Map<Integer, Object[]>> change(Map<Integer, Object[]> rows, Offset at) {
            int key = random.nextInt(KEYS / 2) + (random.nextInt(5) == 0 ? KEYS / 2 : 0);
            Object[] before = rows.get(key);
            Object[] after = before != null && random.nextInt(3) == 0 ? null : anyRow(key);
            if (keyed) {
                log.add(TABLE, new LoggedChange(at, key, before, after));
            } else {
                Stream.ofNullable(before)
                        .forEach(row -> log.add(TABLE, new LoggedChange(at, contentOf(row), row, null)));
                Stream.ofNullable(after)
                        .forEach(row -> log.add(TABLE, new LoggedChange(at, contentOf(row), null, row)));
            }
            return table -> table.compute(key, (unused, old) -> after);
        }

        Consumer<Map<Integer, Object[]>> cascade(Offset at) {
            Integer parent = random.nextInt(PARENTS);
            boolean deletes = random.nextBoolean();
            Integer moved = random.nextInt(3) == 0 ? null : (parent + 1 + random.nextInt(PARENTS - 1)) % PARENTS;
            log.add(
                    TABLE,
                    new UnloggedCascade(
                            at,
                            deletes ? List.of() : List.of(1),
                            deletes || moved == null ? List.of() : List.of(moved),
                            random.nextBoolean() ? Map.of(1, parent) : Map.of()));
            return table -> List.copyOf(table.keySet())
                    .forEach(key -> table.compute(
                            key,
                            (unused, row) ->
                                    !parent.equals(row[1]) ? row : deletes ? null : new Object[] {key, moved, row[2]}));
        }

        Object[] anyRow(int key) {
            return new Object[] {key, random.nextInt(PARENTS), random.nextInt(2)};
        }

        /** A read sees some state from the one proven visible on, and the binlog goes on before its fence is taken. */
        <T> Reading<T> read(Function<Map<Integer, Object[]>, Map<?, T>> query) {
            int proven = visible;
            pass(true);
            Map<?, T> rows = query.apply(states.get(visible));
            pass(true);
            return new Reading<>(at(proven), at(end()), rows);
        }

        /** Null if a barrier is in the way. */
        History history(Reading<?> reading, Reading<?> earlier, Set<?> identities) {
            Offset from = Offsets.min(at(position), earlier == null ? reading.visible() : earlier.visible());
            return log.barrierAfter(TABLE, from) != null ? null : log.history(TABLE, from, reading.fence(), identities);
        }
    }

    @Test
    void certainRowsAreTheSourcesAtTheTargetsPositionAndRepairsConverge() {
        int repairs = 0;
        int doubts = 0;
        for (int seed = 0; seed < Integer.getInteger("simulation.runs", 150); seed++) {
            World world = new World(seed, true);
            Set<Integer> keys = IntStream.range(0, KEYS).boxed().collect(Collectors.toSet());
            Reading<Object[]> earlier = null;
            for (int round = 0; round < 20; round++) {
                world.pass(false);
                int damaged = world.random.nextInt(KEYS);

                Object[] right = world.states.get(world.position).get(damaged);
                if (world.random.nextInt(3) == 0) {
                    world.target.compute(
                            damaged,
                            (key, row) -> right == null
                                    ? world.anyRow(key)
                                    : world.random.nextBoolean() ? null : new Object[] {key, right[1], 99});
                }
                Reading<Object[]> reading = world.read(rows -> rows);
                History history = world.history(reading, earlier, keys);
                for (int key = 0; history != null && key < KEYS; key++) {
                    Object[] expected = history.rowAt(at(world.position), key, reading);
                    Object[] found = world.target.get(key);
                    if (Arrays.equals(expected, found)) {
                        continue;
                    }
                    if (!history.isCertain(at(world.position), key, reading, earlier, found)) {
                        doubts++;
                        continue;
                    }
                    assertRight(world, key, expected, found, seed);
                    world.target.compute(key, (unused, row) -> expected);
                    repairs++;
                }
                earlier = world.random.nextBoolean() ? reading : null;
                if (earlier == null) {
                    world.log.trim(at(Math.min(world.position, world.visible)));
                }
            }
            world.applyUpTo(world.end());
            world.visible = world.end();
            Reading<Object[]> atRest = new Reading<>(at(world.end()), at(world.end()), world.states.get(world.end()));
            History history = world.history(atRest, null, keys);
            for (int key : keys) {
                assertThat(history.isCertain(at(world.position), key, atRest, null, world.target.get(key)))
                        .as("at rest nothing is in doubt, seed %d", seed)
                        .isTrue();
            }
        }
        assertThat(repairs).isGreaterThan(doubts / 10).isPositive();
        assertThat(doubts).isPositive();
    }

    /** The one wrong answer allowed is to delete a row early that is wrong anyway, and that a cascade is about to delete. */
    private static void assertRight(World world, int key, Object[] expected, Object[] found, int seed) {
        Object[] truth = world.states.get(world.position).get(key);
        if (expected != null || truth == null || Objects.equals(truth[1], found[1])) {
            assertThat(expected).as("key %d, seed %d", key, seed).isEqualTo(truth);
        }
    }

    @Test
    void certainCountsIncludeTheSourcesAtTheTargetsPosition() {
        int exact = 0;
        for (int seed = 0; seed < Integer.getInteger("simulation.runs", 100); seed++) {
            World world = new World(seed, false);
            Set<Object> contents = new HashSet<>();
            IntStream.range(0, 40).forEach(i -> contents.add(contentOf(world.anyRow(0))));
            Reading<Long> earlier = null;
            for (int round = 0; round < 20; round++) {
                world.pass(false);
                Reading<Long> reading = world.read(VerifySimulationTest::countsOf);
                History history = world.history(reading, earlier, contents);
                for (Object content : contents) {
                    if (history != null && history.isCountCertain(at(world.position), content, reading, earlier)) {
                        History.Bounds bounds = history.countAt(at(world.position), content, reading);
                        assertThat(countsOf(world.states.get(world.position)).getOrDefault(content, 0L))
                                .as("seed %d", seed)
                                .isBetween(bounds.least(), bounds.most());
                        exact += bounds.isExact() ? 1 : 0;
                    }
                }
                earlier = reading;
            }
        }
        assertThat(exact).isPositive();
    }

    @Test
    void multisetsLargerThanMemoryGiveJustTheirUnbalancedRows() {
        Set<Digest> found = new HashSet<>();
        try (DigestBalance balance = new DigestBalance()) {
            for (int i = 0; i < 60_000; i++) {
                balance.add(Digest.of(i), 1);
                balance.add(Digest.of(i % 2 == 0 ? i : -i), -1);
            }
            for (Set<Digest> some = balance.nextUnbalanced(); !some.isEmpty(); some = balance.nextUnbalanced()) {
                assertThat(some.size()).isLessThan(51_000);
                found.addAll(some);
            }
        }
        assertThat(found.size()).isEqualTo(60_000);
        assertThat(found.contains(Digest.of(-1)) && !found.contains(Digest.of(2)))
                .isTrue();
    }

    private static Map<Object, Long> countsOf(Map<Integer, Object[]> rows) {
        return rows.values().stream()
                .collect(Collectors.groupingBy(VerifySimulationTest::contentOf, Collectors.counting()));
    }

    private static Object contentOf(Object[] row) {
        return Arrays.asList(row[1], row[2]);
    }

    private static Offset at(int transactions) {
        return new Offset("binlog.000001", transactions);
    }
}
