package io.github.camelcdc.mysql.internal.table;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a list of tables or columns: names joined by dots, in which {@code *} stands for any text.
 *
 * @param text the entry as it was typed
 */
public record NamePattern(String text, List<Part> parts) {

    /**
     * The pattern for one name: a database, a table or a column.
     *
     * @param pieces the literal texts around the wildcards; a single one if there is no wildcard
     */
    record Part(List<String> pieces) {
        boolean isLiteral() {
            return pieces.size() == 1;
        }

        boolean matches(String name, boolean ignoreCase) {
            String first = pieces.get(0);
            if (isLiteral()) {
                return ignoreCase ? first.equalsIgnoreCase(name) : first.equals(name);
            }
            String last = pieces.get(pieces.size() - 1);
            int at = first.length();
            int end = name.length() - last.length();
            if (at > end || !has(name, 0, first, ignoreCase) || !has(name, end, last, ignoreCase)) {
                return false;
            }
            for (String piece : pieces.subList(1, pieces.size() - 1)) {
                while (at + piece.length() <= end && !has(name, at, piece, ignoreCase)) {
                    at++;
                }
                at += piece.length();
            }
            return at <= end;
        }

        private static boolean has(String name, int at, String piece, boolean ignoreCase) {
            return name.regionMatches(ignoreCase, at, piece, 0, piece.length());
        }

        @Override
        public String toString() {
            return String.join("*", pieces);
        }
    }

    Part database() {
        return parts.get(0);
    }

    Part table() {
        return parts.get(1);
    }

    Part column() {
        return parts.get(2);
    }

    public boolean hasWildcard() {
        return !parts.stream().allMatch(Part::isLiteral);
    }

    public boolean matches(TableId table, boolean ignoreCase) {
        return table().matches(table.table(), ignoreCase) && database().matches(table.database(), ignoreCase);
    }

    /** If the entry would match some of the tables in another letter case, a sentence that says so; else null. */
    public @Nullable String adviceOnCase(Collection<TableId> tables) {
        List<TableId> found =
                tables.stream().filter(table -> matches(table, true)).toList();
        return found.isEmpty() ? null : "Letter case matters on this server: did you mean " + Names.some(found) + '?';
    }

    /** The database and the table, with any wildcard left in as {@code *}. */
    TableId asTable() {
        return new TableId(database().toString(), table().toString());
    }

    /** Returns the entry without backticks and surrounding spaces. */
    public String plain() {
        return parts.stream().map(Part::toString).collect(Collectors.joining("."));
    }
}
