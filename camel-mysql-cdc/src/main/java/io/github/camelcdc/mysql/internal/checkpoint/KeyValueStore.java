package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.UnavailableException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An entry under the capture's name, such as in a Camel StateRepository. It cannot keep a second instance out. */
public final class KeyValueStore implements CheckpointStore {
    private final String capture;
    private final Function<String, @Nullable String> get;
    private final BiConsumer<String, String> put;

    public KeyValueStore(String capture, Function<String, @Nullable String> get, BiConsumer<String, String> put) {
        this.capture = capture;
        this.get = get;
        this.put = put;
    }

    @Override
    public @Nullable String open() {
        try {
            return get.apply(capture);
        } catch (RuntimeException e) {
            throw new UnavailableException("Cannot read the checkpoint in " + describe() + ": " + e, e);
        }
    }

    @Override
    public void save(String text) {
        try {
            put.accept(capture, text);
        } catch (RuntimeException e) {
            throw new UnavailableException("Cannot write the checkpoint in " + describe() + ": " + e, e);
        }
    }

    @Override
    public String describe() {
        return "checkpointRepository under the key '" + capture + "'";
    }

    @Override
    public void close() {}
}
