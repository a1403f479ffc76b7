package io.github.camelcdc.mysql.internal.mapping;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.LinkedHashMap;
import java.util.Map;

/** A row that is an ordinary map, and that Jackson can write without its module for dates and times. */
public final class PlainRow extends LinkedHashMap<String, Object> {
    private static final long serialVersionUID = 1L;

    public PlainRow(Map<String, ?> row) {
        super(row);
    }

    /**
     * A copy with dates and times in ISO 8601, as Jackson's own module writes and reads them. The JVM ignores an
     * annotation whose class is missing, so {@code JsonValue} does not make Jackson's databind a dependency.
     */
    public static Map<String, Object> withTimesAsText(Map<String, Object> row) {
        Map<String, Object> shown = new LinkedHashMap<>();
        row.forEach((name, value) -> {
            String text = Conversions.isoText(value);
            shown.put(name, text == null ? value : text);
        });
        return shown;
    }

    @JsonValue
    Map<String, Object> forJackson() {
        return withTimesAsText(this);
    }
}
