package io.github.camelcdc.mysql.internal.mapping;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The columns that many rows share, with the mappers that have been prepared for them. Thread-safe. */
public final class RowColumns {
    private final String subject;
    private final List<String> columns;
    private final Map<Class<?>, RowMapper> mappers = new ConcurrentHashMap<>();

    /** @param subject what errors call a row, such as {@code a row of shop.orders} */
    public RowColumns(String subject, List<String> columns) {
        this.subject = subject;
        this.columns = columns;
    }

    RowMapper mapperTo(Class<?> type) {
        RowMapper mapper = mappers.get(type);
        return mapper != null
                ? mapper
                : mappers.computeIfAbsent(type, unused -> new RowMapper(subject, columns, RowClass.require(type)));
    }
}
