package io.github.camelcdc.mysql.internal.checkpoint;

import static io.github.camelcdc.mysql.internal.checkpoint.Samples.id;
import static io.github.camelcdc.mysql.internal.checkpoint.Samples.position;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Chunk;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Copy;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Partial;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.table.ColumnId;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** What a save writes, and what is left when it is interrupted. */
class PartChainTest {
    private final Map<String, String> texts = new HashMap<>();
    private final List<Integer> written = new ArrayList<>();
    private BiConsumer<String, String> put = texts::put;

    @Test
    void costOfASaveDoesNotGrowWithTheTables() {
        Checkpoints checkpoints = opened();
        Checkpoint checkpoint = Samples.waiting(1000, 500);
        checkpoints.save(checkpoint);
        assertThat(String.join("", texts.values())).containsOnlyOnce("column_7_9");

        written.clear();
        checkpoints.save(checkpoint.at(position(5), null));
        assertThat(written).singleElement().matches(bytes -> bytes < 400);

        List<Copy> copies = new ArrayList<>(checkpoint.copies());
        copies.add(0, copies.remove(700));
        copies.set(1, new Copy(id(0), false, false, true, 9, 1, List.of(new Chunk(0, -1, null, List.of("9"), null))));
        Checkpoint altered = Samples.of(checkpoint.schema().with(List.of(Samples.wide(id(1), -1))), copies);
        written.clear();
        checkpoints.save(altered);
        assertThat(written).singleElement().matches(bytes -> bytes < 4000);

        Checkpoints restarted = unopened();
        assertThat(restarted.open()).isEqualTo(altered);
        written.clear();
        restarted.save(altered.at(position(6), null));
        assertThat(written).singleElement().matches(bytes -> bytes < 4000);
    }

    @Test
    void endlessChangesKeepTheStoreBoundedAndASmallCheckpointBecomesOneTextAgain() {
        Checkpoints checkpoints = opened();
        Schema schema = Samples.waiting(100, 100).schema();
        checkpoints.save(Samples.of(schema, List.of()));
        int fresh = storedBytes();
        written.clear();
        for (int i = 100; i < 600; i++) {
            schema = schema.without(List.of(id(i - 100))).with(List.of(Samples.wide(id(i), i)));
            checkpoints.save(Samples.of(schema, List.of()));
            assertThat(storedBytes()).isLessThan(fresh * 5 / 2);
        }
        assertThat(texts).hasSizeLessThan(15);
        assertThat(written.stream().mapToInt(bytes -> bytes).sum() / 500).isLessThan(12_000);

        checkpoints.save(Samples.SAMPLE);
        assertThat(storedBytes()).isEqualTo(texts.get("shop").length());
    }

    /** After each write the store is read as a new process would, and some writes fail before or after they land. */
    @Test
    void killOrFailureAtAnyWriteLeavesTheLastCheckpointOrALaterOne() {
        Random random = new Random(7);
        List<Checkpoint> possible = new ArrayList<>(List.of(Samples.waiting(20, 20)));
        texts.put("shop", FormatOneWriter.write("shop", possible.get(0)));
        put = (key, text) -> {
            int fate = random.nextInt(10);
            if (fate > 0) {
                texts.put(key, text);
            } else if (!key.equals("shop")) {
                texts.put(key, text.substring(0, text.length() / 2));
            }
            assertThat(possible.contains(unopened().open())).isTrue();
            if (fate < 2) {
                throw new IllegalStateException("no reply");
            }
        };
        Checkpoints checkpoints = opened();
        Checkpoint latest = possible.get(0);
        int failures = 0;
        for (int step = 0; step < 200; step++) {
            latest = changed(latest, step, random);
            possible.add(latest);
            try {
                checkpoints.save(latest);
                possible.retainAll(List.of(latest));
            } catch (UnavailableException e) {
                assertThat(e).hasMessageContaining("no reply");
                failures++;
            }
            if (random.nextInt(15) == 0) {
                checkpoints = opened();
            }
        }
        assertThat(failures).isGreaterThan(20);
    }

    @Test
    void closeDuringASaveStopsItsFurtherWrites() {
        Checkpoints checkpoints = opened();
        put = (key, text) -> checkpoints.close();
        assertThatThrownBy(() -> checkpoints.save(Samples.waiting(500, 500))).hasMessageContaining("has been closed");
        assertThat(written).hasSize(1);
    }

    private static Checkpoint changed(Checkpoint from, int step, Random random) {
        Schema schema = from.schema();
        List<Copy> copies = new ArrayList<>(from.copies());
        Set<TableId> shadows = new HashSet<>(from.shadows());
        Map<ColumnId, Set<ColumnId>> formerNames = new HashMap<>(from.formerNames());
        Map<TableId, Long> changes = new HashMap<>();
        // Phases of growing and shrinking take the checkpoint across the size at which it is split.
        boolean growing = step / 40 % 2 == 0;
        for (int i = random.nextInt(12); i > 0; i--) {
            TableId table = id(random.nextInt(40));
            copies.removeIf(copy -> copy.table().equals(table));
            if (growing && random.nextInt(4) > 0) {
                schema = schema.with(List.of(Samples.wide(table, random.nextInt(60))))
                        .withCollation(table.database(), "c" + step);
                copies.add(random.nextInt(copies.size() + 1), new Copy(table, true, false, true, step, 0, List.of()));
                shadows.add(table);
                formerNames.put(new ColumnId(table, "a"), Set.of(new ColumnId(table, "b" + step)));
                changes.put(table, (long) step);
            } else {
                schema = schema.without(List.of(table)).withCollation(table.database(), null);
                shadows.remove(table);
                formerNames.remove(new ColumnId(table, "a"));
            }
        }
        Partial partial = changes.isEmpty() ? null : new Partial("t", Offset.parse("binlog.000001:9"), 0, 1, changes);
        return new Checkpoint(
                position(step + 5),
                partial,
                "s" + step / 9,
                new Definitions(schema, shadows, formerNames),
                copies,
                true,
                false,
                "",
                Map.of());
    }

    private Checkpoints opened() {
        Checkpoints checkpoints = unopened();
        checkpoints.open();
        return checkpoints;
    }

    private Checkpoints unopened() {
        return new Checkpoints("shop", new KeyValueStore("shop", texts::get, (key, text) -> {
            written.add(text.length());
            put.accept(key, text);
        }));
    }

    private int storedBytes() {
        return texts.values().stream().mapToInt(String::length).sum();
    }
}
