package io.github.camelcdc.mysql.internal.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SchemaTest {
    private static final Comparator<TableId> BY_NAME =
            Comparator.comparing(TableId::database).thenComparing(TableId::table);

    @Test
    void randomChangesAgreeWithASortedMap() {
        Random random = new Random(1);
        List<Schema> schemas = new ArrayList<>(List.of(Schema.EMPTY));
        List<Map<TableId, TableDefinition>> models = new ArrayList<>(List.of(Map.of()));
        Map<TableId, TableDefinition> model = new TreeMap<>(BY_NAME);
        Schema schema = Schema.EMPTY;
        for (int step = 0; step < 1000; step++) {
            // "Aa" and "BB" have the same hash code.
            TableId id = new TableId(random.nextBoolean() ? "Aa" : "BB", "t" + random.nextInt(30));
            if (random.nextInt(3) == 0) {
                model.remove(id);
                schema = schema.without(List.of(id));
            } else {
                model.put(id, table(id, "c" + random.nextInt(3)));
                schema = schema.with(List.of(model.get(id)));
            }
            assertThat(List.copyOf(schema.tables().entrySet())).isEqualTo(List.copyOf(model.entrySet()));
            assertThat(schema).isEqualTo(new Schema(model, Map.of()));

            int earlier = random.nextInt(schemas.size());
            Map<TableId, TableDefinition> then = models.get(earlier);
            assertThat(schema.tablesDifferingFrom(schemas.get(earlier)))
                    .isEqualTo(Stream.concat(then.keySet().stream(), model.keySet().stream())
                            .distinct()
                            .filter(table -> !Objects.equals(then.get(table), model.get(table)))
                            .sorted(BY_NAME)
                            .toList());
            assertThat(schema.equals(schemas.get(earlier))).isEqualTo(then.equals(model));
            schemas.add(schema);
            models.add(Map.copyOf(model));
        }
    }

    @Test
    void changingAndComparingALargeMapLooksAtFewOfItsKeys() {
        AtomicInteger comparisons = new AtomicInteger();
        PersistentMap<String, Integer> before = new PersistentMap<>(String.class, (one, other) -> {
            comparisons.incrementAndGet();
            return one.compareTo(other);
        });
        for (int i = 0; i < 30_000; i++) {
            before = before.with("t" + (100_000 + i), i);
        }
        comparisons.set(0);
        PersistentMap<String, Integer> after = before.without("t115000").with("t120000", -1);
        assertThat(after.differences(before)).containsExactly("t115000", "t120000");
        assertThat(comparisons).hasValueLessThan(1000);
    }

    @Test
    void equalDefinitionsShareTheirParts() {
        List<TableId> ids =
                IntStream.range(0, 2).mapToObj(i -> new TableId("d" + i, "t")).toList();
        Map<TableId, TableDefinition> tables = Schema.EMPTY
                .with(ids.stream().map(id -> table(id, "c")).toList())
                .tables();
        assertThat(tables.get(ids.get(0)).columns())
                .isSameAs(tables.get(ids.get(1)).columns());
        assertThat(tables.get(ids.get(0)).indexes())
                .isSameAs(tables.get(ids.get(1)).indexes());
    }

    @Test
    void partsOfADroppedDefinitionAreNotKept() {
        WeakReference<List<Column>> columns = new WeakReference<>(
                SharedParts.share(table(new TableId("d", "t"), "dropped")).columns());
        System.gc();
        assertThat(columns.get()).isNull();
    }

    private static TableDefinition table(TableId id, String column) {
        return new TableDefinition(
                id,
                List.of(new Column(column, ColumnType.BIGINT, 0, 0, false, false, null, null, List.of())),
                List.of(new Index(Index.PRIMARY, true, false, List.of(new Index.Part(column, 0, false)))),
                "utf8mb4_bin",
                "innodb");
    }
}
