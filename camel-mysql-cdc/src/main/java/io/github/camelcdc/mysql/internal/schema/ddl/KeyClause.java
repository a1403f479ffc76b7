package io.github.camelcdc.mysql.internal.schema.ddl;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key as written.
 *
 * @param name of the index, or null if the server is to choose one
 * @param algorithm the word after USING in upper case, or empty
 * @param reference present for a foreign key
 */
public record KeyClause(
        Kind kind,
        @Nullable String name,
        String algorithm,
        List<Part> allParts,
        @Nullable Reference reference) {
    public enum Kind {
        PRIMARY,
        UNIQUE,
        PLAIN,
        FULLTEXT,
        SPATIAL,
        /** Gets an index only if no other serves it. */
        FOREIGN
    }

    /** Of a part that is an expression, {@code column} holds the SQL. */
    public record Part(String column, boolean expression, int prefix, boolean descending) {}

    /** The parts, or none if any of them is an expression. */
    public List<Part> parts() {
        return allParts.stream().anyMatch(Part::expression) ? List.of() : allParts;
    }
}
