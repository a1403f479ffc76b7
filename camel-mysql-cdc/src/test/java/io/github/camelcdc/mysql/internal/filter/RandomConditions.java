package io.github.camelcdc.mysql.internal.filter;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes conditions over columns that are named a, b and so on, and have the samples' types. */
record RandomConditions(Random random, List<Sample> columns) {
    private static final List<String> OPERATORS = List.of("=", "=", "<>", "!=", "<", "<=", ">", ">=", "<=>");

    String next(int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(6)) {
            case 1, 2 -> next(depth - 1) + " AND " + next(depth - 1);
            case 3 -> "(" + next(depth - 1) + " or " + next(depth - 1) + ")";
            case 4 -> "NOT (" + next(depth - 1) + ")";
            default -> predicate();
        };
    }

    private String predicate() {
        int place = random.nextInt(columns.size());
        String column = name(place);
        String other = name(random.nextInt(columns.size()));
        String operator = " " + OPERATORS.get(random.nextInt(OPERATORS.size())) + " ";
        String not = random.nextInt(3) == 0 ? " NOT" : "";
        Supplier<String> literal = () -> columns.get(place).pickOrNull(random);
        return switch (random.nextInt(16)) {
            case 0, 1 -> literal.get() + operator + column;
            case 2, 3, 4 ->
                column
                        + not
                        + Stream.generate(literal)
                                .limit(1 + random.nextInt(3))
                                .collect(Collectors.joining(", ", " IN (", ")"));
            case 5, 6 -> column + not + " BETWEEN " + literal.get() + " AND " + literal.get();
            case 7 -> column + " IS" + not + " NULL";
            case 8 -> column + operator + other;
            case 9 ->
                List.of(
                                column,
                                column + " IS" + not + " TRUE",
                                column + " IS" + not + " FALSE",
                                literal.get() + not + " BETWEEN " + column + " AND " + other,
                                column + not + " IN (" + other + ", " + literal.get() + ")")
                        .get(random.nextInt(5));
            default -> column + operator + literal.get();
        };
    }

    private static String name(int place) {
        return Character.toString('a' + place);
    }
}
