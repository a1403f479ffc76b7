package io.github.camelcdc.examples.kafka;

import io.github.camelcdc.mysql.MySqlCdcConstants;
import java.util.Set;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.KafkaConstants;

/** Publishes each table to a topic, from which any number of machines can read without touching the source. */
public final class KafkaRoute extends RouteBuilder {
    private static final String TOPIC = "topic";
    private static final String PARTITIONS = "partitions";

    @Override
    public void configure() throws Exception {
        boolean forConnect =
                getContext().resolvePropertyPlaceholders("{{format:json}}").equals("debeziumWithSchema");
        // A Connect sink empties its whole table at each TRUNCATE record, so a table's records need one order.
        String partitions = forConnect ? "{{kafka.partitions:1}}" : "{{kafka.partitions:6}}";
        Topics topics = new Topics(
                getContext().resolvePropertyPlaceholders("{{kafka.brokers}}"),
                Integer.parseInt(getContext().resolvePropertyPlaceholders(partitions)));
        getContext().addService(topics);

        from("mysql-cdc:kafka?host={{source.host}}&port={{source.port:3306}}"
                        + "&username={{source.username}}&password=RAW({{source.password:}})"
                        + "&tables={{tables}}&outputFormat={{format:json}}&streamWorkers=8"
                        + "&checkpointDirectory={{checkpoint.directory:mysql-cdc-checkpoints}}")
                .process(exchange -> address(exchange, topics, forConnect))
                .choice()
                .when(header(MySqlCdcConstants.OPERATION).in("TRUNCATE", "CASCADE", "DDL"))
                // These events concern rows in every partition, so each partition gets a copy, in order with its
                // changes.
                .loop(exchangeProperty(PARTITIONS))
                .setHeader(KafkaConstants.PARTITION_KEY, exchangeProperty(Exchange.LOOP_INDEX))
                .to("direct:send")
                .end()
                .endChoice()
                .when(exchange -> isDeleteOfKey(exchange.getMessage()))
                .to("direct:send")
                // A record without a value makes a compacted topic forget the key.
                .process(exchange -> exchange.getMessage().setBody(null))
                .to("direct:send")
                .endChoice()
                .otherwise()
                .to("direct:send");

        // An exchange ends when the broker has acknowledged it, and only then does the checkpoint move past it.
        from("direct:send")
                .setHeader(KafkaConstants.OVERRIDE_TOPIC, exchangeProperty(TOPIC))
                .to("kafka:changes?brokers={{kafka.brokers}}&requestRequiredAcks=all&lingerMs=0&synchronous=true");
    }

    private static boolean isDeleteOfKey(Message message) {
        return "DELETE".equals(message.getHeader(MySqlCdcConstants.OPERATION))
                && message.getHeader(MySqlCdcConstants.KEY) != null;
    }

    private static void address(Exchange exchange, Topics topics, boolean forConnect) throws Exception {
        Message message = exchange.getMessage();
        String topic = Topics.nameFor(
                message.getHeader(MySqlCdcConstants.DATABASE, String.class),
                message.getHeader(MySqlCdcConstants.TABLE, String.class));
        exchange.setProperty(TOPIC, topic);
        exchange.setProperty(PARTITIONS, topics.partitionsOf(topic));
        // The key is JSON text, always the same for one row. A table without a key keeps to one partition.
        message.setHeader(KafkaConstants.KEY, message.getHeader(MySqlCdcConstants.KEY, topic));
        // camel-kafka does not send headers whose names start with Camel.
        message.setHeader("eventId", message.getHeader(MySqlCdcConstants.EVENT_ID));
        if (Set.of("CASCADE", "DDL").contains(message.getHeader(MySqlCdcConstants.OPERATION, String.class))) {
            // A compacted topic keeps only the last record of a key, and none of these replaces another.
            message.setHeader(KafkaConstants.KEY, message.getHeader(MySqlCdcConstants.EVENT_ID));
        }
        if (forConnect && message.getHeader(MySqlCdcConstants.KEY) == null) {
            // Connect's converter reads only keys that have a schema.
            message.removeHeader(KafkaConstants.KEY);
        }
    }
}
