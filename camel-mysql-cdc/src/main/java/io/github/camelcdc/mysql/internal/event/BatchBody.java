package io.github.camelcdc.mysql.internal.event;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;

/**
 * The body of a batch: a list that a route may change, with a class of its own so that type converters can recognize it.
 * It does not extend ArrayList, because Camel would then apply what it has learned about converting other ArrayLists.
 */
public class BatchBody<E> extends AbstractList<E> implements RandomAccess, Serializable {
    private static final long serialVersionUID = 1L;

    /** A batch in a JSON format. */
    public static final class Texts extends BatchBody<String> {
        private static final long serialVersionUID = 1L;

        public Texts(List<String> texts) {
            super(new ArrayList<>(texts));
        }

        /** Has Jackson write an array of objects, where it would write an array of strings that hold JSON. */
        @JsonValue
        @JsonRawValue
        String forJackson() {
            return '[' + String.join(",", this) + ']';
        }
    }

    private final transient List<E> elements;

    public BatchBody(List<E> elements) {
        this.elements = elements;
    }

    @Override
    public int size() {
        return elements.size();
    }

    @Override
    public E get(int index) {
        return elements.get(index);
    }

    @Override
    public E set(int index, E element) {
        return elements.set(index, element);
    }

    @Override
    public void add(int index, E element) {
        modCount++;
        elements.add(index, element);
    }

    @Override
    public E remove(int index) {
        modCount++;
        return elements.remove(index);
    }

    Object writeReplace() {
        return new ArrayList<>(elements);
    }
}
