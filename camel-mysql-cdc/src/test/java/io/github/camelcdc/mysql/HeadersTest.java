package io.github.camelcdc.mysql;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.Headers.Name;
import java.util.List;
import java.util.Locale;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.impl.engine.HashMapHeadersMapFactory;
import org.apache.camel.support.DefaultExchange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HeadersTest {
    private final CamelContext context = new DefaultCamelContext();

    @AfterEach
    void stop() {
        context.stop();
    }

    @Test
    void eachMessageHasItsOwnHeadersAndNoEmptyOne() {
        Message first = message("orders", 1);
        first.setHeader("added", true);
        first.removeHeader(MySqlCdcConstants.CHUNK);

        assertThat(message("items", 2).getHeaders())
                .containsOnly(entry(MySqlCdcConstants.TABLE, "items"), entry(MySqlCdcConstants.CHUNK, 2));
        assertThat(message("notes", null).getHeaders()).containsOnly(entry(MySqlCdcConstants.TABLE, "notes"));
        assertThat(first.getHeaders()).containsOnly(entry(MySqlCdcConstants.TABLE, "orders"), entry("added", true));
    }

    /** A tree that was built from names out of order would not find them all. */
    @Test
    void everyHeaderIsFoundAmongAllOthers() {
        context.start();
        Headers headers = new Headers();
        for (Name name : Name.values()) {
            headers.add(name, name);
        }
        Message message = new DefaultExchange(context).getIn();
        message.setHeaders(headers);

        assertThat(List.copyOf(headers.keySet()))
                .hasSameSizeAs(Name.values())
                .isSortedAccordingTo(headers.comparator());
        headers.forEach((text, name) -> assertThat(message.getHeader(text)).isSameAs(name));
    }

    @Test
    void namesIgnoreCaseAlsoInACopy() {
        assertThat(message("orders", 1).copy().getHeader(MySqlCdcConstants.TABLE.toLowerCase(Locale.ROOT)))
                .isEqualTo("orders");
    }

    @Test
    void contextsOwnKindOfMapIsUsed() {
        context.getCamelContextExtension().setHeadersMapFactory(new HashMapHeadersMapFactory());
        Message message = message("orders", 1);

        assertThat(message.getHeader(MySqlCdcConstants.TABLE)).isEqualTo("orders");
        assertThat(message.getHeader(MySqlCdcConstants.TABLE.toLowerCase(Locale.ROOT)))
                .isNull();
    }

    private Message message(String table, Integer chunk) {
        context.start();
        Headers headers = new Headers();
        headers.add(Name.TABLE, table);
        headers.add(Name.CHUNK, chunk);
        Message message = new DefaultExchange(context).getIn();
        message.setHeaders(headers);
        return message;
    }
}
