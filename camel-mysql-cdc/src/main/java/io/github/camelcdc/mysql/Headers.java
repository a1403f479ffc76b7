package io.github.camelcdc.mysql;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.spi.HeadersMapFactory;
import org.jspecify.annotations.Nullable;

/**
 * The headers of one message, which are collected and then set together. Not thread-safe.
 *
 * <p>Camel 4.18 and earlier keep a message's headers in a tree that compares names without regard to case. Ours all start
 * alike, so adding them one by one costs as much as decoding the row. Copying a map that has the names already,
 * and then replacing its values, compares no name.
 */
@SuppressWarnings("EnumOrdinal") // An array, because this is done for every row.
final class Headers implements BiFunction<String, Object, @Nullable Object> {
    enum Name {
        OPERATION(MySqlCdcConstants.OPERATION),
        DATABASE(MySqlCdcConstants.DATABASE),
        TABLE(MySqlCdcConstants.TABLE),
        DEFINITION(MySqlCdcConstants.DEFINITION),
        ROW_FILTER(MySqlCdcConstants.ROW_FILTER),
        CHUNK(MySqlCdcConstants.CHUNK),
        POSITION(MySqlCdcConstants.POSITION),
        GTID(MySqlCdcConstants.GTID),
        KEY(MySqlCdcConstants.KEY),
        BEFORE(MySqlCdcConstants.BEFORE),
        EVENT_ID(MySqlCdcConstants.EVENT_ID),
        TRANSACTION_ID(MySqlCdcConstants.TRANSACTION_ID),
        TRANSACTION_END(MySqlCdcConstants.TRANSACTION_END),
        TIMESTAMP(Exchange.MESSAGE_TIMESTAMP);

        private final String text;

        Name(String text) {
            this.text = text;
        }
    }

    /** For each combination of headers, a map from their texts to their {@link Name}s. Thread-safe. */
    static final class Templates {
        /** A cast of the map itself would make the JVM forget which interface it was last tested for, which is slow. */
        private record Template(Map<String, Object> map) {}

        private final Map<Integer, Template> byCombination = new ConcurrentHashMap<>();

        private Map<String, Object> of(int combination, HeadersMapFactory factory) {
            Template template = byCombination.get(combination);
            if (template == null) {
                template = new Template(factory.newMap());
                for (Name name : NAMES) {
                    if ((combination & 1 << name.ordinal()) != 0) {
                        template.map.put(name.text, name);
                    }
                }
                byCombination.put(combination, template);
            }
            return template.map;
        }
    }

    private static final Name[] NAMES = Name.values();

    private final @Nullable Object[] values = new Object[NAMES.length];

    /** One bit for each header that has a value. */
    private int combination;

    /** A header without a value is left out. */
    void add(Name name, @Nullable Object value) {
        if (value != null) {
            values[name.ordinal()] = value;
            combination |= 1 << name.ordinal();
        }
    }

    /** Gives the message these headers, in a map of its own and of the kind that its context uses. */
    void setOn(Message message, Templates templates) {
        HeadersMapFactory factory =
                message.getExchange().getContext().getCamelContextExtension().getHeadersMapFactory();
        Map<String, Object> headers = factory.newMap(templates.of(combination, factory));
        headers.replaceAll(this);
        message.setHeaders(headers);
    }

    /** The value that replaces a template's entry. */
    @Override
    public @Nullable Object apply(String text, Object name) {
        return values[((Name) name).ordinal()];
    }
}
