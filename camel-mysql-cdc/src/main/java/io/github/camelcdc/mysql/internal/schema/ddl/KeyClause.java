package io.github.camelcdc.mysql.internal.schema.ddl;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key as written.
 *
 * @param name null if the server is to choose one
 * @param hash whether it says USING HASH
 * @param parts empty if any of them is an expression
 */
public record KeyClause(Kind kind, @Nullable String name, boolean hash, List<Part> parts) {
    public enum Kind {
        PRIMARY,
        UNIQUE,
        PLAIN,
        /** Gets an index only if no other serves it. */
        FOREIGN
    }

    public record Part(String column, int prefix, boolean descending) {}
}
