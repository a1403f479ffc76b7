package io.github.camelcdc.examples.recipes;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.TestServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A fenced block after a line {@code <!-- from: path -->}, in any Markdown file, is an excerpt of that file. */
class DocsTest {
    private static final Pattern EXCERPT =
            Pattern.compile("^<!-- from: (\\S+) -->$(?:\n```[^\n]*\n(.*?)\n```$)?", Pattern.MULTILINE | Pattern.DOTALL);

    @Test
    void everyExcerptStillOccursInItsFile() throws IOException {
        List<String> stale = new ArrayList<>();
        int excerpts = 0;
        for (Path page : pages(TestServer.ROOT.toFile()).toList()) {
            for (Matcher excerpt = EXCERPT.matcher(unindented(page)); excerpt.find(); excerpts++) {
                Path origin = TestServer.ROOT.resolve(excerpt.group(1));
                String code = excerpt.group(2);
                if (code == null) {
                    stale.add(page + ": no fenced block follows " + excerpt.group());
                } else if (!Files.isRegularFile(origin) || !unindented(origin).contains(code)) {
                    stale.add(page + ": " + excerpt.group(1) + " does not hold\n" + code);
                }
            }
        }
        assertThat(stale).isEmpty();
        assertThat(excerpts).isPositive();
    }

    private static Stream<Path> pages(File directory) {
        return Stream.of(directory.listFiles())
                .filter(file ->
                        !file.getName().startsWith(".") && !file.getName().equals("target"))
                .flatMap(file -> file.isDirectory() ? pages(file) : Stream.of(file.toPath()))
                .filter(path -> path.toString().endsWith(".md"));
    }

    private static String unindented(Path file) throws IOException {
        return Files.readString(file).lines().map(String::strip).collect(joining("\n"));
    }
}
