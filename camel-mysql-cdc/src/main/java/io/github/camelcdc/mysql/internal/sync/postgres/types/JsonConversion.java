package io.github.camelcdc.mysql.internal.sync.postgres.types;

import io.github.camelcdc.mysql.internal.sync.product.JsonDocuments;
import io.github.camelcdc.mysql.internal.sync.product.JsonEscapes;
import org.jspecify.annotations.Nullable;

/**
 * Text into {@code json}, which keeps it as it is, or into {@code jsonb}, which keeps the document but not its spelling.
 *
 * @param binary whether it is {@code jsonb}
 */
record JsonConversion(boolean binary) implements PostgresConversion {
    @Override
    public String type() {
        return binary ? "jsonb" : "json";
    }

    @Override
    public @Nullable String misfit(Object value) {
        if (!(value instanceof String text) || (JsonDocuments.isDocument(text, binary) && !(binary && hasNul(text)))) {
            return null;
        } else if (!JsonDocuments.isDocument(text, false)) {
            return "text that is not JSON";
        }
        return hasNul(text) ? "a NUL character" : "a JSON object that names a member twice";
    }

    @Override
    public Object canonical(Object value) {
        return binary && value instanceof String text ? JsonDocuments.canonical(text) : value;
    }

    @Override
    public boolean hasExactEquality() {
        return false;
    }

    @Override
    public Object placeholder() {
        return "null";
    }

    @Override
    public Object read(String text) {
        return text;
    }

    private static boolean hasNul(String document) {
        return !JsonEscapes.withoutNul(document).equals(document);
    }
}
