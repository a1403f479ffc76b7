package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.event.Event;
import java.util.List;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * The exchange property that leads from a body in a JSON format back to its event, because the text does not say
 * which Java types the values have.
 */
@SuppressWarnings("ReferenceEquality") // Only the very String that the capture made stands for an event.
sealed interface SentTexts {
    String PROPERTY = "CamelMySqlCdcTexts";

    /** Null in the map format. */
    static @Nullable SentTexts of(Exchange exchange) {
        return exchange.getProperty(PROPERTY) instanceof SentTexts sent ? sent : null;
    }

    /** The event that a body was made from, or null. In a batch it looks at {@code likelyIndex} first. */
    @Nullable
    Event eventOf(@Nullable Object body, int likelyIndex);

    /** Without lists, because one is made for each event. */
    record Single(String text, Event event) implements SentTexts {
        @Override
        public @Nullable Event eventOf(@Nullable Object body, int likelyIndex) {
            return body == text ? event : null;
        }

        /** Leaves the row out of logs that show an exchange's properties. */
        @Override
        public String toString() {
            return "1 event";
        }
    }

    record Batch(List<String> texts, List<Event> events) implements SentTexts {
        @Override
        public @Nullable Event eventOf(@Nullable Object body, int likelyIndex) {
            for (int i = 0; i < texts.size(); i++) {
                int index = (likelyIndex + i) % texts.size();
                if (texts.get(index) == body) {
                    return events.get(index);
                }
            }
            return null;
        }

        @Override
        public String toString() {
            return texts.size() + " events";
        }
    }
}
