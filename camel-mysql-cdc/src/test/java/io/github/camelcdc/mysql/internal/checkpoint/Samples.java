package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Chunk;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Copy;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Partial;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Checkpoints for tests. */
final class Samples {
    private static final String SERVER = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    static final TableId ORDERS = new TableId("shop", "orders");
    static final TableId ODD = new TableId("shop", "é \"x\".\n😀");

    /** What the fixture of format 1 holds. */
    static final Checkpoint SAMPLE = new Checkpoint(
            Position.fromFields(Map.of(
                    "offset",
                    "binlog.1000012:5000000157",
                    "time",
                    "2025-01-31T12:00:00.250Z",
                    "server",
                    SERVER,
                    "gtids",
                    SERVER + ":1-41")),
            new Partial(
                    SERVER + ":42",
                    Offset.parse("binlog.1000012:5000000900"),
                    1_738_324_801_000L,
                    1,
                    Map.of(ORDERS, 7L)),
            "shop.*",
            new Definitions(
                    new Schema(Map.of(), Map.of("shop", "utf8mb4_bin")).with(List.of(table(ORDERS))),
                    Set.of(new TableId("shop", "_orders_gho")),
                    Map.of()),
            List.of(
                    new Copy(
                            ORDERS,
                            true,
                            false,
                            true,
                            3_000_000_000L,
                            9,
                            List.of(
                                    new Chunk(0, 0, "p0", null, List.of("10", "")),
                                    new Chunk(8, -1, null, List.of("99", "ж"), null))),
                    new Copy(ODD, false, true, false, 0, 0, List.of())),
            true,
            false,
            "",
            Map.of());

    private Samples() {}

    /** Tables of ten columns, all waiting to be copied. They have this many distinct definitions. */
    static Checkpoint waiting(int tables, int distinct) {
        Schema schema = Schema.EMPTY;
        List<Copy> copies = new ArrayList<>();
        for (int i = 0; i < tables; i++) {
            schema = schema.with(List.of(wide(id(i), i % distinct))).withCollation(id(i).database(), "utf8mb4_bin");
            copies.add(unstarted(id(i)));
        }
        return of(schema, copies);
    }

    static Checkpoint of(Schema schema, List<Copy> copies) {
        return new Checkpoint(
                position(4),
                null,
                "*.*",
                new Definitions(schema, Set.of(), Map.of()),
                copies,
                true,
                false,
                "",
                Map.of());
    }

    static Position position(long offset) {
        return Position.fromFields(
                Map.of("offset", "binlog.000001:" + offset, "time", "2025-01-31T12:00:00Z", "server", SERVER));
    }

    static TableId id(int number) {
        return new TableId("tenant_" + number / 10, "table_" + number);
    }

    static Copy unstarted(TableId table) {
        return new Copy(table, false, false, false, 0, 0, List.of());
    }

    /** Tables of different variants have no column in common. */
    static TableDefinition wide(TableId id, int variant) {
        return define(
                id,
                IntStream.range(0, 10)
                        .mapToObj(i -> new Column(
                                "column_" + variant + '_' + i,
                                ColumnType.VARCHAR,
                                20,
                                0,
                                false,
                                i > 0,
                                "utf8mb4",
                                "utf8mb4_bin",
                                List.of()))
                        .toList());
    }

    /** An InnoDB table whose first column is its primary key. */
    static TableDefinition define(TableId id, List<Column> columns) {
        Index key = new Index(
                Index.PRIMARY,
                true,
                false,
                List.of(new Index.Part(columns.get(0).name(), 0, false)));
        return new TableDefinition(id, columns, List.of(key), "utf8mb4_bin", "innodb");
    }

    static TableDefinition table(TableId id) {
        return new TableDefinition(
                id,
                List.of(
                        new Column("id", ColumnType.BIGINT, 0, 0, true, false, null, null, List.of()),
                        new Column(
                                "code", ColumnType.VARCHAR, 20, 0, false, false, "utf8mb4", "utf8mb4_bin", List.of()),
                        new Column("total", ColumnType.DECIMAL, 10, 2, false, true, null, null, List.of()),
                        new Column(
                                "state",
                                ColumnType.ENUM,
                                0,
                                0,
                                false,
                                true,
                                "latin1",
                                "latin1_bin",
                                List.of("", "payé"))),
                List.of(
                        new Index(
                                Index.PRIMARY,
                                true,
                                false,
                                List.of(new Index.Part("id", 0, false), new Index.Part("code", 4, true))),
                        new Index("long", true, true, List.of(new Index.Part("code", 0, false)))),
                "utf8mb4_bin",
                "innodb");
    }
}
