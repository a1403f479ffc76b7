package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.model.ChangeEvent;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The body of an exchange for a target. It tracks whether a step of the route has read the events, and whether it has
 * changed them, because the target's rows then differ from the source's on purpose.
 */
public final class WatchedEvents extends AbstractList<ChangeEvent> implements RandomAccess, Serializable {
    private static final long serialVersionUID = 1L;

    private final transient List<Event> made;
    /** Made at first need, because a page that no step reads is written without them. */
    private transient @Nullable List<ChangeEvent> events;

    private transient volatile boolean seen;

    public WatchedEvents(List<Event> made) {
        this.made = made;
    }

    private WatchedEvents(List<Event> made, List<ChangeEvent> events) {
        this.made = made;
        this.events = events;
        this.seen = true;
    }

    /** The same exchange, with the events that a step has left in its body. */
    public WatchedEvents asLeftBy(List<ChangeEvent> body) {
        return new WatchedEvents(made, List.copyOf(body));
    }

    public boolean wereSeen() {
        return seen;
    }

    /**
     * Whether a step has changed the events so that they write different rows to a target than the original events
     * would.
     */
    public boolean wereChanged() {
        List<ChangeEvent> original = made.stream()
                .map(Event::toChangeEvent)
                .filter(WatchedEvents::writesRows)
                .toList();
        List<ChangeEvent> left =
                unwatched().stream().filter(WatchedEvents::writesRows).toList();
        return original.size() != left.size()
                || IntStream.range(0, left.size()).anyMatch(i -> !writeTheSame(original.get(i), left.get(i)));
    }

    @Override
    public synchronized int size() {
        return events == null ? made.size() : events.size();
    }

    @Override
    public ChangeEvent get(int index) {
        return open().get(index);
    }

    @Override
    public ChangeEvent set(int index, ChangeEvent event) {
        return open().set(index, event);
    }

    @Override
    public void add(int index, ChangeEvent event) {
        modCount++;
        open().add(index, event);
    }

    @Override
    public ChangeEvent remove(int index) {
        modCount++;
        return open().remove(index);
    }

    /** The events, for the target's own use. This does not mark them as seen by a step. */
    public synchronized List<ChangeEvent> unwatched() {
        if (events == null) {
            events = new ArrayList<>(made.size());
            for (Event event : made) {
                events.add(event.toChangeEvent());
            }
        }
        return events;
    }

    /** The capture's own events, if they are copied rows that no step has read. Otherwise null. */
    public @Nullable List<Event> unseenReads() {
        return !seen && made.stream().allMatch(event -> event.operation() == Operation.READ) ? made : null;
    }

    private static boolean writesRows(ChangeEvent event) {
        return event.before() != null
                || event.after() != null
                || event.operation().equals("TRUNCATE");
    }

    private static boolean writeTheSame(ChangeEvent original, ChangeEvent left) {
        return original.operation().equals(left.operation())
                && Objects.equals(original.database(), left.database())
                && Objects.equals(original.table(), left.table())
                && haveSameValues(original.before(), left.before())
                && haveSameValues(original.after(), left.after());
    }

    private static boolean haveSameValues(@Nullable Map<String, Object> original, @Nullable Map<String, Object> left) {
        if (original == null || left == null) {
            return original == null && left == null;
        }
        return original.keySet().equals(left.keySet())
                && original.entrySet().stream()
                        .allMatch(column -> Objects.deepEquals(column.getValue(), left.get(column.getKey())));
    }

    private List<ChangeEvent> open() {
        if (!seen) {
            seen = true;
        }
        return unwatched();
    }

    private Object writeReplace() {
        return new ArrayList<>(this);
    }
}
