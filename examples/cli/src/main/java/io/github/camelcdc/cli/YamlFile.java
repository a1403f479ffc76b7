package io.github.camelcdc.cli;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/**
 * Reads a file as YAML nodes, in which every value is text and knows its line. The parser's own errors are never shown, because they
 * quote the file, which may hold a secret.
 */
final class YamlFile {
    private static final LoadSettings ONLY_TEXT = LoadSettings.builder()
            .setSchema(new FailsafeSchema())
            .setAllowNonScalarKeys(true)
            .build();

    /** A line up to its value. Text that is pasted from a web page has no-break spaces there, which YAML takes for letters. */
    private static final Pattern LINE_START = Pattern.compile("(?m)^[\\h-]*(?:[\\w.-]+:\\h+)?");

    private YamlFile() {}

    /** Empty if the file has only comments and blank lines. */
    static Optional<Node> read(Path file) {
        String text = textOf(file);
        try {
            return new Compose(ONLY_TEXT).composeString(text);
        } catch (MarkedYamlEngineException e) {
            // An open quote or bracket, or a missing colon, is noticed only on a later line.
            boolean noticedLater = String.valueOf(e.getContext()).matches(".*(quoted scalar|simple key|flow).*");
            Optional<Mark> mark = noticedLater ? e.getContextMark() : e.getProblemMark();
            int line = mark.map(Mark::getLine).orElse(0);
            List<String> lines = text.lines().toList();
            throw new IllegalArgumentException(placeOf(file, mark) + ": "
                    + advice(line < lines.size() ? lines.get(line) : "", String.valueOf(e.getProblem())));
        } catch (YamlEngineException e) {
            throw new IllegalArgumentException(file + " is not a YAML text. Save it as plain text in UTF-8");
        }
    }

    static String placeOf(Path file, Optional<Mark> mark) {
        return file + mark.map(start -> ", line " + (start.getLine() + 1)).orElse("");
    }

    private static String advice(String line, String problem) {
        if (line.matches("[ -]*\t.*") || problem.contains("TAB")) {
            return "YAML does not allow a tab here. Use spaces";
        }
        if (problem.contains("another document")) {
            return "A second YAML document starts here. Keep one, and give each sync a file of its own";
        }
        return "This is not valid YAML. Write key: value, indent the keys of one level alike, and put a value in single quotes"
                + " if it has ': ' or a backslash, or starts with a sign such as * [ { ` or @";
    }

    private static String textOf(Path file) {
        try (YamlUnicodeReader reader = new YamlUnicodeReader(new ByteArrayInputStream(SmallFile.read(file)))) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return LINE_START
                    .matcher(text.toString().replace("\r\n", "\n"))
                    .replaceAll(start -> start.group().replace('\u00a0', ' ').replace(":\t", ": "));
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(file + " is not in UTF-8. Save it in that encoding", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("--config: " + e.getMessage(), e);
        }
    }
}
