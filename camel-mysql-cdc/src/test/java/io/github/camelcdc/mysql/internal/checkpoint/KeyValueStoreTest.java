package io.github.camelcdc.mysql.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.UnavailableException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KeyValueStoreTest extends StoreContract {
    private final Map<String, String> entries = new HashMap<>();

    @Override
    CheckpointStore store(String capture) {
        return new KeyValueStore(capture, entries::get, entries::put);
    }

    @Override
    void removeRoot() {
        entries.remove("shop");
    }

    @Test
    void faultOfTheRepositoryMayPass() {
        CheckpointStore store = new KeyValueStore("shop", entries::get, (key, text) -> {
            throw new IllegalStateException("cache is down");
        });
        assertThatThrownBy(() -> store.save("text"))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("cache is down");
    }
}
