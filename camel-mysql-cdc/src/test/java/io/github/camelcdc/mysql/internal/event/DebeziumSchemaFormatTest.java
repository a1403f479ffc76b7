package io.github.camelcdc.mysql.internal.event;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DebeziumSchemaFormatTest {
    @Test
    void deleteOfWhichOnlyTheKeyIsKnownHasItsOwnSchemasForKeyAndBody() {
        Event whole = SimulatedEvents.of(ChangeEvent.builder()
                .operation("DELETE")
                .database("shop")
                .table("t")
                .key(Map.of("id", 1))
                .before(Map.of("id", 1, "name", "kettle"))
                .build());
        Event keyOnly = new Event(
                Operation.DELETE, whole.origin(), whole.number(), whole.view().ofKey(), whole.beforeRow(), null, null);
        DebeziumSchemaFormat format = new DebeziumSchemaFormat("test");
        String key = format.key(whole);

        assertThat(format.body(keyOnly)).contains("test.shop.t.Envelope").doesNotContain("test.shop.t.Key");
        assertThat(format.key(keyOnly)).isEqualTo(key).contains("test.shop.t.Key");
    }
}
