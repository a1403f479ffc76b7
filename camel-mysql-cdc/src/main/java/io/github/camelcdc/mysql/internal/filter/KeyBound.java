package io.github.camelcdc.mysql.internal.filter;

import java.util.List;

/** A place in a table's index, with the conditions for the keys on either side. Bounds compare in the index's order. */
public final class KeyBound implements Comparable<KeyBound> {
    private final KeyLimit limit;
    private final List<Term> terms;

    /** One of the key's leading columns and its value at the bound, both as they are written in a filter. */
    record Term(String column, String literal, boolean descending) {}

    KeyBound(KeyLimit limit, List<Term> terms) {
        this.limit = limit;
        this.terms = terms;
    }

    /** The condition for the keys before the bound. It may stand beside AND as it is. */
    public String keysBefore() {
        return condition(0, Operator.LESS, Operator.AT_MOST);
    }

    /** The condition for all other keys. */
    public String keysAfter() {
        return condition(0, Operator.GREATER, Operator.GREATER);
    }

    @Override
    public int compareTo(KeyBound other) {
        return limit.compareTo(other.limit);
    }

    private String condition(int place, Operator onLeadingColumns, Operator onLastColumn) {
        Term term = terms.get(place);
        if (place == terms.size() - 1) {
            return comparison(term, onLastColumn);
        }
        return '(' + comparison(term, onLeadingColumns) + " OR " + comparison(term, Operator.EQUAL) + " AND "
                + condition(place + 1, onLeadingColumns, onLastColumn) + ')';
    }

    private static String comparison(Term term, Operator inIndexOrder) {
        Operator operator = term.descending() ? inIndexOrder.mirrored() : inIndexOrder;
        return term.column() + ' ' + operator.symbol() + ' ' + term.literal();
    }
}
