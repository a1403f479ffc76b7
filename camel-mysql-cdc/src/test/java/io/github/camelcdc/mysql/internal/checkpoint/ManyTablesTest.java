package io.github.camelcdc.mysql.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Thirty thousand tables of ten columns, in a JVM with a heap of 256 MB. */
@Tag("matrix")
class ManyTablesTest {
    private static final int TABLES = 30_000;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"10, 50", "30000, 100"})
    void formatOneIsMigratedAndFormatTwoIsReadWithMostOfTheHeapToSpare(int distinct, int megabytes) throws Exception {
        Checkpoint checkpoint = Samples.waiting(TABLES, distinct);
        Path root = Files.writeString(directory.resolve("shop.json"), FormatOneWriter.write("shop", checkpoint));
        assertThat(megabytesAfterOpenAndSave()).as("from format 1").isLessThan(megabytes);
        assertThat(megabytesAfterOpenAndSave()).as("from format 2").isLessThan(megabytes);
        assertThat(Files.size(root)).isLessThan(400);
        try (Checkpoints checkpoints = new Checkpoints("shop", new FileStore(directory, "shop"))) {
            assertThat(checkpoints.open().equals(checkpoint.at(Samples.position(5), null)))
                    .isTrue();
        }
    }

    private int megabytesAfterOpenAndSave() throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        OpenAndSave.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return Integer.parseInt(output.lines().reduce((earlier, later) -> later).orElseThrow());
    }

    static final class OpenAndSave {
        private OpenAndSave() {}

        public static void main(String[] arguments) {
            try (Checkpoints checkpoints = new Checkpoints("shop", new FileStore(Path.of(arguments[0]), "shop"))) {
                checkpoints.save(checkpoints.open().at(Samples.position(5), null));
                System.gc();
                System.out.println(
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20);
            }
        }
    }
}
