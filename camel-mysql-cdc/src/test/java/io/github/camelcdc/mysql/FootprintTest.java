package io.github.camelcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FootprintTest {
    /** An upper bound: the component's own jar is not built yet, and the two that it takes in still count in full. */
    @Test
    void componentAddsAtMostEightJarsAndTwentyMegabytes() throws IOException {
        String classpath = Files.readString(Path.of("target/runtime-classpath.txt"));
        List<File> jars = Stream.of(classpath.split(File.pathSeparator, -1))
                .map(File::new)
                .toList();
        try (Stream<Path> own = Files.walk(Path.of("target/classes"))) {
            long bytes = Stream.concat(jars.stream(), own.map(Path::toFile))
                    .filter(File::isFile)
                    .mapToLong(File::length)
                    .sum();
            assertThat(jars).hasSizeLessThanOrEqualTo(7).allMatch(File::isFile);
            assertThat(bytes).isLessThanOrEqualTo(20_000_000);
        }
    }
}
