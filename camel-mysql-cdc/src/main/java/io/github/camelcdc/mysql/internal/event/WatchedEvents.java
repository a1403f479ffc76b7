package io.github.camelcdc.mysql.internal.event;

import io.github.camelcdc.mysql.model.ChangeEvent;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The body of an exchange for a target. It notes whether anyone has looked at its events, since only a step that does so can
 * make the target's rows other than the source's.
 */
public final class WatchedEvents extends AbstractList<ChangeEvent> implements RandomAccess, Serializable {

    private static final long serialVersionUID = 1L;

    private final transient List<ChangeEvent> events;
    private transient volatile boolean seen;

    public WatchedEvents(List<Event> made) {
        events = new ArrayList<>(made.size());
        for (Event event : made) {
            events.add(event.toChangeEvent());
        }
    }

    /** Whether these are the capture's events, at which nobody has looked yet. */
    public static boolean areUnseen(@Nullable Object body) {
        return body instanceof WatchedEvents watched && !watched.seen;
    }

    @Override
    public int size() {
        return events.size();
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

    private List<ChangeEvent> open() {
        if (!seen) {
            seen = true;
        }
        return events;
    }

    private Object writeReplace() {
        return new ArrayList<>(this);
    }
}
