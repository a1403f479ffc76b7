package io.github.camelcdc.mysql.internal.key;

import java.util.List;

/** Makes the keys of a table whose key is one ascending integer column, without a server. */
public final class IntegerKeys {

    private IntegerKeys() {}

    public static Key of(long value) {
        SortBytes order = new SortBytes();
        order.signed(value);
        return new Key(List.of(Long.toString(value)), order.toArray());
    }
}
