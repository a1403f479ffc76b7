package io.github.camelcdc.mysql.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.internal.CaptureException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every store must do. */
abstract class StoreContract {

    /** A store that is not yet open. Within one test, all of them share one place. */
    abstract CheckpointStore store(String capture);

    /** Removes the root of the capture "shop", as an operator would. */
    abstract void removeRoot() throws Exception;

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

    @Test
    void closedStoreWritesNothing() {
        save("shop", "old");
        CheckpointStore store = store("shop");
        store.open();
        store.close();
        assertThatThrownBy(() -> store.save("new")).hasMessageContaining("has been closed");
        assertThatThrownBy(() -> store.savePart(1, "new")).hasMessageContaining("has been closed");
        assertThat(stored("shop")).isEqualTo("old");
        assertThat(part("shop", 1)).isNull();
    }

    @Test
    void partsOfCapturesStayApartAndThoseOfAnEarlierRunAreCleared() {
        List<String> names = List.of("shop", "sh_p", "shop.1", "x".repeat(191), "x".repeat(190) + 'y');
        for (String name : names) {
            try (CheckpointStore store = store(name)) {
                store.open();
                IntStream.rangeClosed(1, 3).forEach(number -> store.savePart(number, number + " of " + name));
            }
        }
        try (CheckpointStore store = store("sh_p")) {
            store.open();
            store.clearPartsExcept(Set.of(2));
            assertThat(store.readPart(1)).isNullOrEmpty();
            assertThat(store.readPart(2)).isEqualTo("2 of sh_p");
            assertThat(store.readPart(3)).isNullOrEmpty();
            store.savePart(3, "3 of sh_p");
        }
        names.forEach(name -> assertThat(part(name, 3)).isEqualTo("3 of " + name));
    }

    @Test
    void formatOneInMidCopyStaysUntilTheFirstSaveMigratesIt() {
        for (Checkpoint checkpoint : List.of(Samples.SAMPLE, Samples.waiting(300, 300))) {
            String formatOne = FormatOneWriter.write("shop", checkpoint);
            save("shop", formatOne);
            assertThat(load()).isEqualTo(checkpoint);
            assertThat(stored("shop")).isEqualTo(formatOne);
            save(checkpoint);
            assertThat(stored("shop")).startsWith("{\"version\":2,").hasSizeLessThan(2000);
            assertThat(load()).isEqualTo(checkpoint);
        }
    }

    @Test
    void missingDamagedOrForeignPartIsRefusedAndLeftAlone() {
        save(Samples.waiting(40, 39));
        String foreign = part("shop", 1);
        save(Samples.SAMPLE);
        save(Samples.waiting(40, 40));
        String root = stored("shop");
        Map<String, String> causes = Map.of(
                "",
                "is missing",
                foreign,
                "is from another save",
                part("shop", 1).substring(0, 500),
                "cut short",
                part("shop", 1).replace("column_7_", "column_8_"),
                "checksum does not match");
        causes.forEach((text, cause) -> {
            CheckpointStore store = store("shop");
            try (Checkpoints checkpoints = new Checkpoints("shop", store)) {
                try (CheckpointStore damaging = store("shop")) {
                    damaging.open();
                    damaging.savePart(1, text);
                }
                assertThatThrownBy(checkpoints::open)
                        .isExactlyInstanceOf(CaptureException.class)
                        .hasMessageContainingAll(store.describePart(1), cause, "left as it is");
                assertThatThrownBy(() -> checkpoints.save(Samples.SAMPLE)).hasMessageContaining("is not open");
            }
            assertThat(stored("shop")).isEqualTo(root);
            assertThat(part("shop", 1)).isEqualTo(text);
        });
    }

    @Test
    void removingTheRootStartsAfresh() throws Exception {
        save(Samples.waiting(300, 300));
        removeRoot();
        assertThat(load()).isNull();
        save(Samples.waiting(40, 40));
        assertThat(load()).isEqualTo(Samples.waiting(40, 40));
        assertThat(part("shop", 2)).isNullOrEmpty();
    }

    final void save(Checkpoint checkpoint) {
        try (Checkpoints checkpoints = new Checkpoints("shop", store("shop"))) {
            checkpoints.open();
            checkpoints.save(checkpoint);
        }
    }

    final Checkpoint load() {
        try (Checkpoints checkpoints = new Checkpoints("shop", store("shop"))) {
            return checkpoints.open();
        }
    }

    final String part(String capture, int number) {
        try (CheckpointStore store = store(capture)) {
            store.open();
            return store.readPart(number);
        }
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
