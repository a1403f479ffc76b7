package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.model.InvalidDates;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The columns of a table that the route sees. The key's columns are never left out. */
public record TableView(Projection body, Projection key) {
    public static TableView of(TableDefinition table, Predicate<String> keepsColumn, InvalidDates invalidDates) {
        int[] key = table.keyColumns();
        int[] kept = IntStream.range(0, table.columns().size())
                .filter(slot -> IntStream.of(key).anyMatch(part -> part == slot)
                        || keepsColumn.test(table.columns().get(slot).name()))
                .toArray();
        return new TableView(new Projection(table, kept, invalidDates), new Projection(table, key, InvalidDates.TEXT));
    }
}
