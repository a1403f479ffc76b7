package io.github.camelcdc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.cloudevents.CloudEvent;
import org.apache.camel.spi.DataType;
import org.apache.camel.spi.DataTypeTransformer;
import org.apache.camel.spi.Transformer;
import org.jspecify.annotations.Nullable;

/** Adds Camel's CloudEvent headers to a capture's exchange. The body stays as it is, and is the event's data. */
@DataTypeTransformer(
        name = "mysql-cdc:application-cloudevents",
        description = "Adds CloudEvent headers to a change from MySQL")
public final class CloudEventsTransformer extends Transformer {
    private static final String TYPE_PREFIX = "io.github.camelcdc.mysql.";

    /** The source Kamelet puts the capture's name into this property, because Camel replaces the exchange's endpoint. */
    private static final String CAPTURE = "CamelMySqlCdcCapture";

    @Override
    public void transform(Message message, DataType from, DataType to) {
        Exchange exchange = message.getExchange();
        // A batch has neither an operation nor an event id, and can have other events when it comes again.
        String operation = message.getHeader(MySqlCdcConstants.OPERATION, "BATCH", String.class);
        message.setHeader(
                CloudEvent.CAMEL_CLOUD_EVENT_ID,
                message.getHeader(MySqlCdcConstants.EVENT_ID, exchange.getExchangeId()));
        message.setHeader(CloudEvent.CAMEL_CLOUD_EVENT_VERSION, "1.0");
        message.setHeader(CloudEvent.CAMEL_CLOUD_EVENT_TYPE, TYPE_PREFIX + operation.toLowerCase(Locale.ROOT));
        message.setHeader(
                CloudEvent.CAMEL_CLOUD_EVENT_SOURCE,
                "mysql-cdc:" + URLEncoder.encode(captureOf(exchange), UTF_8).replace("+", "%20"));
        message.setHeader(
                CloudEvent.CAMEL_CLOUD_EVENT_TIME,
                Instant.ofEpochMilli(message.getMessageTimestamp()).toString());
        Object table = message.getHeader(MySqlCdcConstants.TABLE);
        if (table != null) {
            message.setHeader(
                    CloudEvent.CAMEL_CLOUD_EVENT_SUBJECT, message.getHeader(MySqlCdcConstants.DATABASE) + "." + table);
        }
        String type = contentTypeOf(message.getBody());
        if (type != null) {
            message.setHeader(CloudEvent.CAMEL_CLOUD_EVENT_DATA_CONTENT_TYPE, type);
            message.setHeader(CloudEvent.CAMEL_CLOUD_EVENT_CONTENT_TYPE, type);
        }
    }

    private static String captureOf(Exchange exchange) {
        if (exchange.getFromEndpoint() instanceof MySqlCdcEndpoint endpoint) {
            return endpoint.getName();
        }
        if (exchange.getProperty(CAPTURE) instanceof String name) {
            return name;
        }
        throw new IllegalArgumentException(
                "The data type mysql-cdc:application-cloudevents takes only exchanges from mysql-cdc: or mysql-cdc-source");
    }

    /** Null unless the body is JSON. */
    private static @Nullable String contentTypeOf(@Nullable Object body) {
        if (body instanceof List<?> batch) {
            return !batch.isEmpty() && batch.get(0) instanceof String ? "application/x-ndjson" : null;
        }
        return body instanceof String text && text.startsWith("{") ? "application/json" : null;
    }
}
