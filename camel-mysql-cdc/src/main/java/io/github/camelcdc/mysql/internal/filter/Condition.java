package io.github.camelcdc.mysql.internal.filter;

import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What follows WHERE in a row filter, not yet checked against a table. Conditions with the same text are equal. */
public final class Condition {
    private final Expression expression;
    private final String text;

    Condition(Expression expression) {
        this.expression = expression;
        this.text = expression.text(Operand::text);
    }

    /** Reads one condition, such as the {@link #text()} of another. */
    public static Condition parse(String text) {
        Lexer lexer = new Lexer(text, "rowFilters");
        Condition condition = new Condition(new Parser(lexer).readCondition());
        if (lexer.startEntry()) {
            throw lexer.refuse("follows a condition that should stand alone");
        }
        return condition;
    }

    static Condition allOf(List<Condition> conditions) {
        return conditions.size() == 1
                ? conditions.get(0)
                : new Condition(new Expression.And(
                        conditions.stream().map(each -> each.expression).toList()));
    }

    public Condition and(Condition other) {
        return allOf(List.of(this, other));
    }

    /** The condition as SQL, with uniform spacing, keywords and strings. Checkpoints store it, so it must not change. */
    public String text() {
        return text;
    }

    /** The same condition, with its strings in a form that survives a URI and a property file. */
    String portableText() {
        return expression.text(Operand::portableText);
    }

    /** The names of the columns as they were typed, each once. */
    public List<String> columns() {
        Map<String, String> names = new LinkedHashMap<>();
        expression.operands().forEach(operand -> {
            if (operand instanceof Operand.ColumnName column) {
                names.putIfAbsent(column.name().toLowerCase(Locale.ROOT), column.name());
            }
        });
        return List.copyOf(names.values());
    }

    /**
     * The filter for the codec's rows. The source is asked only about collations and values that it has not met before.
     *
     * @throws CaptureException if the table lacks a column, or a comparison cannot be evaluated exactly
     */
    public RowFilter bind(RowCodec codec, Source source) {
        return new RowFilter(this, new Binder(codec, source).bind(expression));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Condition condition && text.equals(condition.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
