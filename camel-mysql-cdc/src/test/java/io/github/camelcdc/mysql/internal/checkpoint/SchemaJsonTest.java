package io.github.camelcdc.mysql.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Partitioning;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchemaJsonTest {
    private static final TableId TABLE = new TableId("shop", "fee");
    private static final Column BARE = new Column("n", ColumnType.FLOAT, 0, 0, false, true, null, null, List.of());

    @Test
    void detailsAndPartitionsSurviveBeingStored() throws IOException {
        Column column = BARE.withDetails(new ColumnDetails("float", 7, 2, true, true, true, "(a + 1)"));
        Partitioning partitioning = new Partitioning(Partitioning.Method.RANGE, List.of("p0", "p1"));
        TableDefinition table =
                new TableDefinition(TABLE, List.of(column), List.of(), "binary", "innodb", partitioning);
        assertThat(stored(table)).isEqualTo(table).matches(TableDefinition::isComplete);
    }

    @Test
    void incompleteDefinitionStaysIncomplete() throws IOException {
        TableDefinition table = new TableDefinition(TABLE, List.of(BARE), List.of(), "binary", "innodb");
        assertThat(stored(table)).isEqualTo(table).matches(each -> !each.isComplete());
    }

    private static TableDefinition stored(TableDefinition table) throws IOException {
        return SchemaJson.readTable(
                JsonObject.parse(SchemaJson.writeTable(table).toString()));
    }
}
