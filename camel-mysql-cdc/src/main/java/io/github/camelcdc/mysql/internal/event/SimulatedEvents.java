package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.model.InvalidDates;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns an event that a test has built into one that a capture could have made. Its values decide the column types. */
public final class SimulatedEvents {

    private SimulatedEvents() {}

    public static Event of(ChangeEvent event) {
        Operation operation = Operation.valueOf(event.operation());
        requireParts(operation, event);
        TableId table =
                event.database() == null || event.table() == null ? null : new TableId(event.database(), event.table());
        Origin origin = Origin.simulating(event, table, commitOf(operation, event));
        if (table == null || (event.before() == null && event.after() == null)) {
            Event.Details details = new Event.Details(event.definition(), event.statement(), null, null);
            return Event.withoutRow(operation, origin, Event.UNNUMBERED, details);
        }
        TableDefinition definition = definitionOf(table, event);
        TableView view = TableView.of(definition, TableView.Rules.showingAll(InvalidDates.TEXT));
        if (event.definition() != null) {
            view = new TableView(view.body(), view.key(), event.definition());
        }
        return new Event(
                operation,
                origin,
                Event.UNNUMBERED,
                view,
                rowOf(event.before(), definition),
                rowOf(event.after(), definition),
                null);
    }

    private static void requireParts(Operation operation, ChangeEvent event) {
        boolean hasBefore =
                operation == Operation.UPDATE || operation == Operation.DELETE || operation == Operation.CASCADE;
        boolean hasAfter =
                operation == Operation.READ || operation == Operation.INSERT || operation == Operation.UPDATE;
        boolean hasTable = operation != Operation.SNAPSHOT_COMPLETED;
        requirePart(operation, "database", event.database(), hasTable);
        requirePart(operation, "table", event.table(), hasTable);
        requirePart(operation, "before", event.before(), hasBefore);
        requirePart(operation, "statement", event.statement(), operation == Operation.DDL);
        if (operation != Operation.CASCADE) {
            requirePart(operation, "after", event.after(), hasAfter);
        }
    }

    private static void requirePart(Operation operation, String part, @Nullable Object value, boolean due) {
        if (due != (value != null)) {
            throw new IllegalArgumentException("A capture's " + operation + " event " + (due ? "always" : "never")
                    + " has \"" + part + "\". " + (due ? "Call " : "Leave out ") + part + "() on the builder");
        }
    }

    private static Origin.@Nullable Commit commitOf(Operation operation, ChangeEvent event) {
        if (operation == Operation.READ
                || operation == Operation.TABLE_COPIED
                || operation == Operation.SNAPSHOT_COMPLETED) {
            return null;
        }
        String id = Objects.requireNonNullElse(event.gtid(), event.position());
        return new Origin.Commit(
                Objects.requireNonNullElse(event.transactionId(), id), event.gtid(), event.timestamp());
    }

    private static TableDefinition definitionOf(TableId table, ChangeEvent event) {
        Map<String, @Nullable Object> samples = new LinkedHashMap<>();
        Stream.of(event.after(), event.before())
                .filter(Objects::nonNull)
                .forEach(row -> row.forEach((name, given) -> {
                    Object value = given == null ? null : InferredColumns.asColumnValue(given);
                    Object sample = samples.get(name);
                    if (sample == null || InferredColumns.scaleOf(value) > InferredColumns.scaleOf(sample)) {
                        samples.put(name, value);
                    }
                }));
        Set<String> key = event.key() == null ? Set.of() : event.key().keySet();
        if (!samples.keySet().containsAll(key)) {
            throw new IllegalArgumentException("The key has the columns " + key + ", but the row has "
                    + samples.keySet() + ". Put the key's columns in the row too");
        }
        List<Column> columns = new ArrayList<>();
        samples.forEach((name, value) -> columns.add(InferredColumns.of(name, value, !key.contains(name))));
        List<Index.Part> parts =
                key.stream().map(name -> new Index.Part(name, 0, false)).toList();
        List<Index> indexes = parts.isEmpty() ? List.of() : List.of(new Index(Index.PRIMARY, true, false, parts));
        return new TableDefinition(table, columns, indexes, "utf8mb4_bin", "innodb");
    }

    private static @Nullable Object @Nullable [] rowOf(@Nullable Map<String, Object> row, TableDefinition table) {
        return row == null
                ? null
                : table.columns().stream()
                        .map(column -> row.get(column.name()))
                        .map(value -> value == null ? null : InferredColumns.asColumnValue(value))
                        .toArray();
    }
}
