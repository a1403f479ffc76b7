package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.PublicDefinitions;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.model.InvalidDates;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns of a table that the route sees. The key's columns are never left out, and never masked. */
public record TableView(Projection body, Projection key, io.github.camelcdc.mysql.model.TableDefinition definition) {
    /** What the options say about a table's columns, by name. */
    public record Rules(Predicate<String> keeps, Function<String, @Nullable Mask> maskOf, InvalidDates invalidDates) {}

    /** Throws if a column of the key is to be masked. */
    public static TableView of(TableDefinition table, Rules rules) {
        int[] key = table.keyColumns();
        for (int slot : key) {
            String column = table.columns().get(slot).name();
            if (rules.maskOf().apply(column) != null) {
                throw new CaptureException(
                        "maskColumns names " + table.id() + '.' + column
                                + ", which is part of the table's key. A key cannot be"
                                + " masked, because the checkpoint holds key values. Take the column out of maskColumns, or list the table in excludeTables");
            }
        }
        int[] kept = IntStream.range(0, table.columns().size())
                .filter(slot -> IntStream.of(key).anyMatch(part -> part == slot)
                        || rules.keeps().test(table.columns().get(slot).name()))
                .toArray();
        return new TableView(
                new Projection(table, kept, rules.invalidDates(), rules.maskOf()),
                new Projection(table, key, InvalidDates.TEXT, column -> null),
                PublicDefinitions.of(table));
    }

    /** The view of a CASCADE event, which shows a foreign key's columns alone. It throws if the options hide one. */
    public TableView ofReferences(TableDefinition table, ForeignKey reference, Rules rules) {
        int[] slots = reference.columns().stream().mapToInt(table::indexOf).toArray();
        for (int slot : slots) {
            String column = table.columns().get(slot).name();
            if (body.placeOf(column) < 0) {
                throw new CaptureException(
                        "Foreign key " + reference.name() + " of " + table.id() + " changes rows by " + column
                                + ", which the column options leave out,"
                                + " so a CASCADE event cannot say which rows it concerns. Deliver or mask that column, or set includeCascades=false");
            }
        }
        return new TableView(
                new Projection(table, slots, rules.invalidDates(), rules.maskOf()),
                new Projection(table, new int[0], InvalidDates.TEXT, column -> null),
                definition);
    }
}
