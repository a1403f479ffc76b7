package io.github.camelcdc.mysql.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What every store must do. */
abstract class StoreContract {

    /** A store that is not yet open. Within one test, all of them share one place. */
    abstract CheckpointStore store(String capture);

    @Test
    void newCaptureHasNoCheckpointEvenWhenOpenedAgain() {
        assertThat(stored("shop")).isNull();
        assertThat(stored("shop")).isNull();
    }

    @Test
    void lastSaveIsThereForEveryLaterOpener() {
        save("shop", "a longer first text", "{\"a\":\"\\u00e9'\"}", "{\"a\":\"\\u00e9'\"}");
        assertThat(stored("shop")).isEqualTo("{\"a\":\"\\u00e9'\"}");
        assertThat(stored("shop")).isEqualTo("{\"a\":\"\\u00e9'\"}");
    }

    @Test
    void emptyTextIsNotMistakenForNoCheckpoint() {
        save("shop", "");
        assertThat(stored("shop")).isEmpty();
    }

    @Test
    void textOfSeveralMegabytesFits() {
        String text = "0123456789".repeat(300_000);
        save("shop", text);
        assertThat(text.equals(stored("shop"))).isTrue();
    }

    @Test
    void capturesWithSimilarOrOddNamesStayApart() {
        List<String> names =
                List.of("shop", "Shop", "shöp", "sh_p", "../shop", "a/b", "a_b", "..", "it's 😀", "x".repeat(190));
        names.forEach(name -> save(name, "of " + names.indexOf(name)));
        names.forEach(name -> assertThat(stored(name)).isEqualTo("of " + names.indexOf(name)));
    }

    @Test
    void storeCanBeDescribedAndClosedWithoutBeingOpened() {
        CheckpointStore store = store("shop");
        assertThat(store.describe()).contains("shop");
        store.close();
        store.close();
    }

    final void save(String capture, String... texts) {
        try (CheckpointStore store = store(capture)) {
            store.open();
            for (String text : texts) {
                store.save(text);
                store.verifyOwnership();
            }
        }
    }

    final String stored(String capture) {
        try (CheckpointStore store = store(capture)) {
            return store.open();
        }
    }
}
