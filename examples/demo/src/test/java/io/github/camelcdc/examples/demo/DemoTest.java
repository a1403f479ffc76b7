package io.github.camelcdc.examples.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.examples.support.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @TempDir
    Path directory;

    @Tag("matrix")
    @Test
    void showsTheCopyThenEachKindOfChangeAndThenAVerifiedCopy() throws Exception {
        try (ChildJvm demo = new ChildJvm(Demo.class, List.of(), directory)) {
            demo.awaitOutput("Copying");
            List<ProcessHandle> started = demo.process().descendants().toList();

            assertThat(demo.process().waitFor()).as(demo.output()).isZero();
            assertThat(demo.output())
                    .containsSubsequence(
                            "READ   orders",
                            "199,800 rows, ",
                            "Copied orders    180,000 rows",
                            "INSERT customers {id=",
                            "UPDATE products  {id=1, name=Product 1, price=19.90}",
                            "before: {id=1, name=Product 1, price=5.99}",
                            "DELETE orders    {id=7,",
                            "Verified: all 199,800 rows are equal",
                            "Done.")
                    .doesNotContain("WARN", "Exception");
            assertNothingIsLeft(started);
        }
    }

    @Test
    void cleansUpQuietlyWhenEndedByASignal() throws Exception {
        try (ChildJvm demo = new ChildJvm(Demo.class, List.of(), directory)) {
            demo.awaitOutput("Loading");
            List<ProcessHandle> started = demo.process().descendants().toList();

            demo.process().destroy();

            assertThat(demo.process().waitFor()).isNotZero();
            assertThat(demo.output()).doesNotContain("Exception");
            assertNothingIsLeft(started);
        }
    }

    private void assertNothingIsLeft(List<ProcessHandle> started) {
        assertThat(started).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        assertThat(directory.toFile().list()).allMatch(name -> name.endsWith(".log"));
    }
}
