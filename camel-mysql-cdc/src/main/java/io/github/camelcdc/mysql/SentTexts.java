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
record SentTexts(List<String> texts, List<Event> events) {
    static final String PROPERTY = "CamelMySqlCdcTexts";

    /** Null in the map format. */
    static @Nullable SentTexts of(Exchange exchange) {
        return exchange.getProperty(PROPERTY) instanceof SentTexts sent ? sent : null;
    }

    /** @param likelyIndex where to look first */
    @Nullable
    Event eventOf(@Nullable Object text, int likelyIndex) {
        for (int i = 0; i < texts.size(); i++) {
            int index = (likelyIndex + i) % texts.size();
            if (texts.get(index) == text) {
                return events.get(index);
            }
        }
        return null;
    }

    /** Leaves the rows out of logs that show an exchange's properties. */
    @Override
    public String toString() {
        return texts.size() + " events";
    }
}
