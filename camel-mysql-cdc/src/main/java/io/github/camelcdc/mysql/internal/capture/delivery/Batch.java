package io.github.camelcdc.mysql.internal.capture.delivery;

import io.github.camelcdc.mysql.internal.event.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The events of one exchange, while they are collected. This alone decides what may share an exchange. Not thread-safe. */
final class Batch {
    private final List<Event> events;
    private final int maxEvents;
    private final long maxBytes;
    private long bytes;

    Batch(int maxEvents, long maxBytes) {
        this.events = new ArrayList<>(Math.min(maxEvents, 64));
        this.maxEvents = maxEvents;
        this.maxBytes = maxBytes;
    }

    boolean accepts(Event event) {
        return !isFull()
                && (events.isEmpty()
                        || Objects.equals(
                                events.get(0).origin().table(), event.origin().table()));
    }

    void add(Event event, long size) {
        events.add(event);
        bytes += size;
    }

    boolean isFull() {
        return events.size() >= maxEvents || bytes >= maxBytes;
    }

    List<Event> events() {
        return events;
    }

    long bytes() {
        return bytes;
    }
}
