package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.event.BatchBody;
import io.github.camelcdc.mysql.internal.event.JsonBodies;
import io.github.camelcdc.mysql.internal.event.RowMap;
import io.github.camelcdc.mysql.internal.event.WatchedEvents;
import io.github.camelcdc.mysql.internal.mapping.RowMapper;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Component;
import org.apache.camel.Converter;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.TypeConverter;
import org.apache.camel.spi.TypeConverterRegistry;
import org.apache.camel.util.StringHelper;
import org.jspecify.annotations.Nullable;

/**
 * The type converters for a capture's bodies. Camel finds and calls them; an application does not.
 *
 * <p>Nearly all are in one fallback converter, which checks the value's class. Camel may hand an ordinary converter a
 * value of a supertype, such as any Map, and the generated cast would then fail for bodies that are not ours.
 */
@Converter(generateLoader = true)
public final class MySqlCdcConverters {
    /** An application that turns on camel-jackson's converter relies on Jackson's annotations to map rows. */
    private static final String JACKSON_CONVERTS = "CamelJacksonEnableTypeConverter";

    private MySqlCdcConverters() {}

    // Camel's own toString() fallback accepts anything, so only converters for the exact classes are sure to go first.

    @Converter
    public static String textsToString(BatchBody.Texts batch) {
        return JsonBodies.text(batch);
    }

    @Converter
    public static String rowToString(RowMap row, @Nullable Exchange exchange) {
        return toText(row, exchange);
    }

    @Converter
    public static String eventToString(ChangeEvent event, @Nullable Exchange exchange) {
        return toText(event, exchange);
    }

    @Converter
    public static String batchToString(BatchBody<?> batch, @Nullable Exchange exchange) {
        return toText(batch, exchange);
    }

    @Converter
    public static String targetsBatchToString(WatchedEvents batch, @Nullable Exchange exchange) {
        return toText(batch, exchange);
    }

    /** Returns null to leave the value to other converters. */
    @Converter(fallback = true)
    public static @Nullable Object convert(
            Class<?> type, @Nullable Exchange exchange, Object value, TypeConverterRegistry registry) {
        if (type == ChangeEvent.class || type == ChangeEvent[].class) {
            return toEvents(type, exchange, value);
        }
        if (!JsonBodies.isBody(value)) {
            return exchange == null ? null : textToObject(type, exchange, value);
        }
        if (type == Map.class && value instanceof ChangeEvent event) {
            return orMiss(event.after() != null ? event.after() : event.before());
        }
        if (!RowMapper.canMake(type)) {
            return toJson(type, value);
        }
        if (jacksonConverts(exchange)) {
            return null;
        }
        if (value instanceof ChangeEvent event) {
            return rowAs(type, event);
        }
        return value instanceof RowMap row ? RowMapper.map(row, type) : null;
    }

    /**
     * Converts the row behind a body in a JSON format. Once Camel has failed to convert some other String to the class,
     * it offers only the message.
     */
    private static @Nullable Object textToObject(Class<?> type, Exchange exchange, Object value) {
        if (SentTexts.of(exchange) == null || !RowMapper.canMake(type) || jacksonConverts(exchange)) {
            return null;
        }
        Object text = value instanceof Message message ? message.getBody() : value;
        ChangeEvent event = text instanceof String ? ExchangeEvents.ofText(exchange, text) : null;
        return event == null ? null : rowAs(type, event);
    }

    private static Object rowAs(Class<?> type, ChangeEvent event) {
        return orMiss(event.after() != null ? event.afterAs(type) : event.beforeAs(type));
    }

    private static boolean jacksonConverts(@Nullable Exchange exchange) {
        return exchange != null && Boolean.parseBoolean(exchange.getContext().getGlobalOption(JACKSON_CONVERTS));
    }

    /** If the body is null, Camel offers the message as the value. */
    @SuppressWarnings("ReferenceEquality") // The headers describe the body itself, and not a value that equals it.
    private static @Nullable Object toEvents(Class<?> type, @Nullable Exchange exchange, Object value) {
        Message message = value instanceof Message given ? given : exchange == null ? null : exchange.getMessage();
        Object events = null;
        if (message != null && message.getExchange() != null && (value == message || value == message.getBody())) {
            events = type.isArray() ? ExchangeEvents.all(message) : ExchangeEvents.single(message);
        }
        // Camel converts a list element by element, and Jackson reads events from JSON that came from elsewhere.
        boolean othersCan = (type.isArray() && value instanceof Iterable)
                || (value != message && !JsonBodies.isBody(value) && jacksonConverts(exchange));
        return events == null && othersCan ? null : orMiss(events);
    }

    /**
     * A row's text is Java's, as for any map in Camel. Kafka's default serializer would send that text, which cannot be
     * parsed and lacks binary values, so an exchange that goes to Kafka gets JSON.
     */
    private static String toText(Object body, @Nullable Exchange exchange) {
        boolean forKafka = exchange != null
                && exchange.getProperty(ExchangePropertyKey.TO_ENDPOINT) instanceof String uri
                && (uri.startsWith("kafka:") || isRenamedKafka(exchange.getContext(), uri));
        return forKafka ? JsonBodies.text(body) : body.toString();
    }

    /** An application with several clusters registers the component under names of its own. */
    private static boolean isRenamedKafka(CamelContext context, String uri) {
        Component component = context.hasComponent(StringHelper.before(uri, ":", uri));
        return component != null && component.getClass().getSimpleName().startsWith("KafkaComponent");
    }

    private static @Nullable Object toJson(Class<?> type, Object body) {
        if (type == byte[].class) {
            return JsonBodies.bytes(body);
        } else if (type == InputStream.class) {
            return new ByteArrayInputStream(JsonBodies.bytes(body));
        } else if (type == ByteBuffer.class) {
            return ByteBuffer.wrap(JsonBodies.bytes(body));
        }
        return type == Reader.class ? new StringReader(JsonBodies.text(body)) : null;
    }

    /** Says that this one value cannot be converted. After a null, Camel would give up on its whole class. */
    private static Object orMiss(@Nullable Object converted) {
        return converted == null ? TypeConverter.MISS_VALUE : converted;
    }
}
