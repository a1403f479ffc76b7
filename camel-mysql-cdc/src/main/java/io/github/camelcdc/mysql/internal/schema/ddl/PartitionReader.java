package io.github.camelcdc.mysql.internal.schema.ddl;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the clauses that concern partitions. */
final class PartitionReader {
    private PartitionReader() {}

    /** Reads what follows PARTITION BY. */
    static Clause partitionBy(Tokens in) {
        String method = in.next().keyword();
        in.accept("COLUMNS");
        String expression = SqlText.of(in.peek().children());
        return new Clause.PartitionBy(method, expression, bounds(definitions(in)));
    }

    /**
     * Whether a command such as DROP PARTITION or IMPORT TABLESPACE comes next. Such a command is the whole rest of the
     * statement.
     */
    static boolean isCommand(Tokens in) {
        return in.peek(1).is("PARTITION") || in.peek().isAny("DISCARD", "IMPORT");
    }

    /** Reads a partition command. Returns null if it changes neither rows nor partitions. */
    static @Nullable Clause command(Tokens in) {
        String verb = in.next().keyword();
        in.next();
        return switch (verb) {
            case "ADD", "COALESCE" -> new Clause.ChangePartitions(List.of(), bounds(definitions(in)), false);
            case "REORGANIZE" -> reorganize(in);
            case "DROP" -> {
                boolean ifExists = in.accept("IF", "EXISTS");
                yield new Clause.DropPartitions(
                        in.items().stream().map(Tokens::name).toList(), ifExists);
            }
            case "TRUNCATE" ->
                new Clause.TruncatePartitions(
                        in.accept("ALL")
                                ? List.of()
                                : in.items().stream().map(Tokens::name).toList());
            case "DISCARD", "IMPORT" -> new Clause.ChangeRows(verb + " TABLESPACE");
            case "ANALYZE", "CHECK", "OPTIMIZE", "REBUILD", "REPAIR", "SECONDARY_LOAD", "SECONDARY_UNLOAD" -> null;
            default -> throw new DdlException(verb + " PARTITION is not known");
        };
    }

    private static Clause reorganize(Tokens in) {
        in.acceptAny("NO_WRITE_TO_BINLOG", "LOCAL");
        List<String> removed =
                new Tokens(in.until("INTO")).items().stream().map(Tokens::name).toList();
        List<Token> definitions = definitions(in);
        return new Clause.ChangePartitions(
                removed, bounds(definitions), new Tokens(definitions).skipPast("VALUES", "IN"));
    }

    /** Returns the tokens of the partition definitions. If a clause has any, they are its last group in parentheses. */
    private static List<Token> definitions(Tokens in) {
        List<Token> rest = in.rest();
        return rest.isEmpty() ? List.of() : rest.get(rest.size() - 1).children();
    }

    /** Returns the defined partitions. MariaDB allows a definition without the word PARTITION. */
    private static List<PartitionBound> bounds(List<Token> definitions) {
        return new Tokens(definitions)
                .items().stream()
                        .filter(item -> item.accept("PARTITION") || item.peek(1).isAny("VALUES", "DEFAULT"))
                        .map(item -> new PartitionBound(item.name(), values(item)))
                        .toList();
    }

    private static String values(Tokens definition) {
        if (!definition.accept("VALUES", "LESS", "THAN") && !definition.accept("VALUES", "IN")) {
            return "";
        }
        Token values = definition.next();
        return SqlText.of(values.isGroup() ? values.children() : List.of(values));
    }
}
