package io.github.camelcdc.mysql.internal.sync.postgres.types;

import org.jspecify.annotations.Nullable;

/** SET into an array of its members. */
record SetConversion(TypeName target) implements PostgresConversion {
    @Override
    public String type() {
        return target.toString();
    }

    @Override
    public @Nullable String misfit(Object value) {
        return null;
    }

    @Override
    public Object toTarget(Object value) {
        if (!(value instanceof String members)) {
            return value;
        }
        return members.isEmpty()
                ? "{}"
                : "{\"" + members.replace("\\", "\\\\").replace("\"", "\\\"").replace(",", "\",\"") + "\"}";
    }

    /** No member has a comma, so the separator between two of them is kept apart from one inside an element. */
    @Override
    public String select(String quotedName) {
        return "translate(array_to_string(" + quotedName + ", chr(1), chr(2)), ',' || chr(1), chr(1) || ',')";
    }

    @Override
    public Object placeholder() {
        return "";
    }

    @Override
    public Object read(String text) {
        return text;
    }
}
