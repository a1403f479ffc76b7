package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.event.TextFormat;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultMessage;
import org.jspecify.annotations.Nullable;

/**
 * The message of one event. Filling Camel's sorted header map costs about as much as decoding a row, and most routes
 * read one or two headers, so the map is filled only when something needs more than a single known header.
 *
 * <p>It overrides each of the message's header methods, because the hooks that {@link DefaultMessage} has for late
 * headers are not called by all of them, and differ between Camel's versions.
 */
final class EventMessage extends DefaultMessage {
    private static final List<String> HEADERS = List.of(
            MySqlCdcConstants.OPERATION,
            MySqlCdcConstants.DATABASE,
            MySqlCdcConstants.TABLE,
            MySqlCdcConstants.CHUNK,
            MySqlCdcConstants.POSITION,
            MySqlCdcConstants.GTID,
            MySqlCdcConstants.KEY,
            MySqlCdcConstants.BEFORE,
            MySqlCdcConstants.EVENT_ID,
            Exchange.MESSAGE_TIMESTAMP);

    private final @Nullable TextFormat format;

    /** Null once the headers are in the map. */
    private @Nullable Event event;

    // Kept, since the route may change them.
    private @Nullable Object key;
    private @Nullable Object before;

    /** @param format null for maps */
    EventMessage(Exchange exchange, Event event, @Nullable TextFormat format) {
        super(exchange);
        this.event = event;
        this.format = format;
    }

    private @Nullable Object header(Event of, String name) {
        Origin origin = of.origin();
        TableId table = origin.table();
        return switch (name) {
            case MySqlCdcConstants.OPERATION -> of.operation().name();
            case MySqlCdcConstants.DATABASE -> table == null ? null : table.database();
            case MySqlCdcConstants.TABLE -> table == null ? null : table.table();
            case MySqlCdcConstants.CHUNK -> origin.chunk();
            case MySqlCdcConstants.POSITION -> origin.position();
            case MySqlCdcConstants.GTID -> origin.gtid();
            case MySqlCdcConstants.EVENT_ID -> of.id();
            case Exchange.MESSAGE_TIMESTAMP -> origin.timestamp();
            case MySqlCdcConstants.KEY -> {
                if (key == null) {
                    key = format == null ? of.key() : format.key(of);
                }
                yield key;
            }
            case MySqlCdcConstants.BEFORE -> {
                if (before == null && of.operation() == Operation.UPDATE) {
                    before = of.before();
                }
                yield before;
            }
            default -> getHeaders().get(name);
        };
    }

    private void fill() {
        Event pending = event;
        if (pending != null) {
            event = null;
            for (String name : HEADERS) {
                Object value = header(pending, name);
                if (value != null) {
                    super.setHeader(name, value);
                }
            }
        }
    }

    @Override
    public @Nullable Object getHeader(String name) {
        return event == null ? super.getHeader(name) : header(event, name);
    }

    @Override
    public <T> @Nullable T getHeader(String name, Class<T> type) {
        Object value = getHeader(name);
        if (type.isInstance(value) || (value == null && !type.isPrimitive())) {
            return type.cast(value);
        }
        fill();
        return super.getHeader(name, type);
    }

    @Override
    public Object getHeader(String name, Object defaultValue) {
        fill();
        return super.getHeader(name, defaultValue);
    }

    @Override
    public Object getHeader(String name, Supplier<Object> defaultValue) {
        fill();
        return super.getHeader(name, defaultValue);
    }

    @Override
    public <T> T getHeader(String name, Object defaultValue, Class<T> type) {
        fill();
        return super.getHeader(name, defaultValue, type);
    }

    @Override
    public <T> T getHeader(String name, Supplier<Object> defaultValue, Class<T> type) {
        fill();
        return super.getHeader(name, defaultValue, type);
    }

    @Override
    public Map<String, Object> getHeaders() {
        fill();
        return super.getHeaders();
    }

    @Override
    public boolean hasHeaders() {
        return event != null || super.hasHeaders();
    }

    @Override
    public void setHeader(String name, Object value) {
        fill();
        super.setHeader(name, value);
    }

    @Override
    public void setHeaders(Map<String, Object> headers) {
        event = null;
        super.setHeaders(headers);
    }

    @Override
    public Object removeHeader(String name) {
        fill();
        return super.removeHeader(name);
    }

    @Override
    public boolean removeHeaders(String pattern, String... excludePatterns) {
        fill();
        return super.removeHeaders(pattern, excludePatterns);
    }

    @Override
    public boolean removeHeaders(String pattern) {
        fill();
        return super.removeHeaders(pattern);
    }

    @Override
    public void reset() {
        event = null;
        super.reset();
    }
}
