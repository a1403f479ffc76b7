package io.github.camelcdc.mysql.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnExtras;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.Partitioning;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.ddl.PartitionBound;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SchemaJsonTest {
    private static final TableId TABLE = new TableId("shop", "fee");
    private static final Column BARE = new Column("n", ColumnType.FLOAT, 0, 0, false, true, null, null, List.of());

    @Test
    void detailsPartitionsAndForeignKeysSurviveBeingStored() throws IOException {
        Column column = BARE.withDetails(new ColumnDetails(
                "float",
                7,
                2,
                true,
                true,
                true,
                "(a + 1)",
                new ColumnExtras(
                        "float(7,2) unsigned zerofill",
                        true,
                        4_000_000_000L,
                        new DefaultValue(DefaultValue.Kind.BYTES, ""),
                        "CURRENT_TIMESTAMP",
                        "a+1",
                        true)));
        Index.Functional functional = new Index.Functional(
                true,
                List.of(
                        new Index.FunctionalPart("n + 1", true, 0, true),
                        new Index.FunctionalPart("n", false, 3, false)));
        List<Index> indexes =
                List.of(new Index("i", false, false, List.of(), Index.Kind.SPATIAL, Index.Origin.IMPLICIT, functional));
        List<ForeignKey> keys = Stream.of(TABLE, new TableId("crm", "people"))
                .map(parent -> new ForeignKey(
                        parent.table(),
                        List.of("n"),
                        parent,
                        List.of("id"),
                        ForeignKey.Action.SET_NULL,
                        ForeignKey.Action.RESTRICT))
                .toList();
        Partitioning partitioning = new Partitioning(
                Partitioning.Method.RANGE,
                List.of("p0", "p1"),
                "id",
                List.of(new PartitionBound("p1", "10"), new PartitionBound("p0", "MAXVALUE")));
        TableDefinition table = new TableDefinition(
                        TABLE, List.of(column), indexes, "binary", "innodb", partitioning, List.of(), true)
                .withForeignKeys(keys);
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
