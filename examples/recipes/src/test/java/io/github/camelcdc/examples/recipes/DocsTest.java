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
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Checks the links and excerpts of every Markdown file. A fenced block after a line {@code <!-- from: path -->} is an
 * excerpt of that file.
 */
class DocsTest {
    private static final Pattern EXCERPT =
            Pattern.compile("^<!-- from: (\\S+) -->$(?:\n```[^\n]*\n(.*?)\n```$)?", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)#\\s]*)(?:#([^)\\s]+))?\\)");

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

    @Test
    void everyLinkLeadsToAFileAndItsHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        int links = 0;
        for (Path page : pages(TestServer.ROOT.toFile()).toList()) {
            for (Matcher link = LOCAL_LINK.matcher(prose(page)); link.find(); links++) {
                Path file = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                String anchor = link.group(2);
                if (!Files.exists(file) || (anchor != null && !anchors(file).contains(anchor))) {
                    broken.add(page + ": " + link.group());
                }
            }
        }
        assertThat(broken).isEmpty();
        assertThat(links).isPositive();
    }

    /** The anchors that GitHub gives the page's headings. */
    private static List<String> anchors(Path page) throws IOException {
        return prose(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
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
