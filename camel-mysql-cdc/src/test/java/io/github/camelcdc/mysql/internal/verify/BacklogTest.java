package io.github.camelcdc.mysql.internal.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BacklogTest {
    private static final TableDefinition TABLE = new TableDefinition(
            new TableId("shop", "orders"),
            List.of(new Column("id", ColumnType.BIGINT, 0, 0, false, false, null, null, List.of())),
            List.of(),
            "binary",
            "InnoDB");

    @Test
    void keepsEveryKeyInBoundedMemory() {
        try (Backlog backlog = new Backlog(10_000)) {
            Set<RowKey> added = LongStream.range(0, 5000)
                    .mapToObj(id -> new RowKey(new Object[] {id}))
                    .collect(Collectors.toSet());
            added.forEach(key -> backlog.add(TABLE, key));

            Set<RowKey> taken = new HashSet<>();
            try (ChangedKeys keys =
                    backlog.take(table -> Duration.ZERO, Set.of()).rows().get(TABLE.id())) {
                assertThat(keys.bytes()).isLessThanOrEqualTo(10_000);
                for (List<RowKey> batch = keys.takeBatch(); !batch.isEmpty(); batch = keys.takeBatch()) {
                    taken.addAll(batch);
                }
            }
            assertThat(taken).isEqualTo(added);
            assertThat(backlog.isEmpty()).isTrue();
        }
    }
}
