package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.schema.ddl.Clause;
import io.github.camelcdc.mysql.internal.schema.ddl.PartitionBound;
import io.github.camelcdc.mysql.internal.schema.ddl.Statement;
import io.github.camelcdc.mysql.internal.schema.ddl.StatementReader;
import io.github.camelcdc.mysql.internal.source.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * How a table is partitioned.
 *
 * @param names those of RANGE and LIST partitions, which are the ones that can be dropped, sorted and in lower case
 * @param expression the SQL of what the table is partitioned by; empty if the bounds are not known
 * @param bounds the RANGE or LIST partitions in their order, for a session in UTC; empty if they are not known
 */
public record Partitioning(Method method, List<String> names, String expression, List<PartitionBound> bounds) {
    public static final Partitioning NONE = new Partitioning(Method.NONE, List.of());

    /** Checkpoints store these names. */
    public enum Method {
        NONE,
        RANGE,
        LIST,
        /** HASH and KEY. */
        HASH
    }

    /** Partitions whose bounds are not known. */
    public Partitioning(Method method, List<String> names) {
        this(method, names, "", List.of());
    }

    /** The partitioning for a method as SQL spells it, such as {@code RANGE COLUMNS} or {@code LINEAR KEY}. */
    public static Partitioning of(String method, String expression, List<PartitionBound> bounds) {
        if (method.startsWith("RANGE") || method.startsWith("LIST")) {
            return new Partitioning(
                    method.startsWith("RANGE") ? Method.RANGE : Method.LIST,
                    normalized(namesOf(bounds)),
                    expression,
                    bounds);
        }
        return method.isEmpty() ? NONE : new Partitioning(Method.HASH, List.of());
    }

    /** Reads a PARTITION BY clause as a server prints it. */
    public static Partitioning parse(String clause, Dialect dialect) {
        return StatementReader.read("ALTER TABLE t " + clause, "d", 0, dialect) instanceof Statement.AlterTable alter
                ? Clause.only(Clause.PartitionBy.class, alter.clauses().get()).stream()
                        .map(by -> of(by.method(), by.expression(), by.partitions()))
                        .findFirst()
                        .orElse(NONE)
                : NONE;
    }

    public boolean has(String name) {
        return names.contains(name.toLowerCase(Locale.ROOT));
    }

    /** The added partitions take the place of the removed ones, or else come last. */
    public Partitioning after(List<String> removed, List<PartitionBound> added) {
        if (method != Method.RANGE && method != Method.LIST) {
            return this;
        }
        List<String> changed = new ArrayList<>(names);
        List<String> gone = normalized(removed);
        changed.removeAll(gone);
        changed.addAll(namesOf(added));
        if (bounds.isEmpty()) {
            return new Partitioning(method, normalized(changed));
        }
        int place = (int)
                bounds.stream().takeWhile(bound -> !gone.contains(bound.name())).count();
        List<PartitionBound> ordered = new ArrayList<>(bounds);
        ordered.removeIf(bound -> gone.contains(bound.name()));
        ordered.addAll(place, added);
        return new Partitioning(method, normalized(changed), expression, List.copyOf(ordered));
    }

    public Partitioning withExpression(String other) {
        return new Partitioning(method, names, other, bounds);
    }

    private static List<String> namesOf(List<PartitionBound> bounds) {
        return bounds.stream().map(PartitionBound::name).toList();
    }

    private static List<String> normalized(List<String> names) {
        return names.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .distinct()
                .sorted()
                .toList();
    }
}
