package io.github.camelcdc.mysql.internal.sync.layout;

import java.util.List;

/**
 * An index as the capture would define it on the target.
 *
 * @param key whether it is the one that identifies a row
 * @param columns the source names of the columns on which it depends
 * @param method what stands before its parts, such as {@code FULLTEXT}; may be empty
 * @param parts SQL for each column or expression
 */
public record IndexSpec(
        String name,
        boolean primary,
        boolean unique,
        boolean key,
        List<String> columns,
        String method,
        List<String> parts) {
    public String partList() {
        return '(' + String.join(", ", parts) + ')';
    }

    /** The parts without DESC. */
    public List<String> partsWithoutOrder() {
        return parts.stream().map(part -> part.replaceFirst(" DESC$", "")).toList();
    }
}
