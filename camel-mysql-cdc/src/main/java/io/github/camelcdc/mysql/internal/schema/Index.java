package io.github.camelcdc.mysql.internal.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index.
 *
 * @param name {@code PRIMARY} for the primary key
 * @param unique true only if the index is unique and made of plain columns
 * @param hashed MariaDB's long unique key, which has no order and adds a hidden column to row events
 * @param parts empty if any of them is an expression
 * @param functional present if any part is an expression
 */
public record Index(
        String name,
        boolean unique,
        boolean hashed,
        List<Part> parts,
        Kind kind,
        Origin origin,
        @Nullable Functional functional) {
    public static final String PRIMARY = "PRIMARY";

    /** An ordinary index that a statement declared. */
    public Index(String name, boolean unique, boolean hashed, List<Part> parts) {
        this(name, unique, hashed, parts, hashed ? Kind.HASH : Kind.BTREE, Origin.DECLARED, null);
    }

    /**
     * A column of the index.
     *
     * @param prefix the indexed length, or 0 for the whole value
     */
    public record Part(String column, int prefix, boolean descending) {}

    /** The INDEX_TYPE in information_schema. Checkpoints store these names. */
    public enum Kind {
        BTREE,
        HASH,
        FULLTEXT,
        SPATIAL,
        VECTOR
    }

    /** Who made an index. Checkpoints store these names. */
    public enum Origin {
        DECLARED,
        /** The server made it for a foreign key, and drops it when another index can serve. */
        IMPLICIT,
        /** It looks like an implicit index, and information_schema does not say whether it is one. */
        UNKNOWN
    }

    /** An index with an expression among its parts, which can never be a table's key. */
    public record Functional(boolean unique, List<FunctionalPart> parts) {}

    /** A part of a functional index, whose text is an SQL expression or else the name of a column. */
    public record FunctionalPart(String text, boolean expression, int prefix, boolean descending) {}

    public Index withOrigin(Origin newOrigin) {
        return new Index(name, unique, hashed, parts, kind, newOrigin, functional);
    }
}
