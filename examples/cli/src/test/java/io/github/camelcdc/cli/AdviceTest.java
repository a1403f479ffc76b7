package io.github.camelcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviceTest {
    private static final Path SOURCES = Path.of("../../camel-mysql-cdc/src/main/java");

    /** What the author of a route can use, and a user of the command line cannot. */
    private static final Pattern ROUTE_ONLY = Pattern.compile(
            "action=|\\broute\\b|\\bURI\\b|Camel|\\bthe (header|body)\\b|DataSource|Repository|Supplier|sslContextParameters|master:|RAW\\("
                    + "|JMX|mysql-cdc:|jdbc:\\w|target(Url|Username|Password)|acceptLosses|waitForReadOnly|reverse=|failingEvents"
                    + "|\\b(producer|consumer|bean)\\b|Start Java|class path");

    /** Classes whose messages need a route's own steps, a bean, or Camel's monitoring. */
    private static final Set<String> ROUTES_CLASSES = Set.of(
            "Applying",
            "BodyFailures",
            "CloudEventsTransformer",
            "MySqlCdcComponent",
            "MySqlCdcConsumer",
            "MySqlCdcConfiguration",
            "MySqlCdcConstants",
            "MySqlCdcEndpoint",
            "Receipt",
            "JdbcStore",
            "KeyValueStore",
            "CaptureMeters",
            "ManagedCapture",
            "Monitoring");

    /** Messages elsewhere, by the cause that a command cannot bring about. */
    private static final Pattern UNREACHABLE = Pattern.compile(String.join(
            "|",
            "[aA] step (in|of) the route|through the route again|action=apply got",
            "Camel context|The header %s must|A mysql-cdc consumer needs",
            "are both set|sslContextParameters is set|cannot use sslContextParameters|checkpointTable is set without",
            "targetDataSource (logs in|decide)|(in|through) targetDataSource|The DataSource leads|Remove checkpointDataSource",
            "driver is not on the class path|targetUrl must start with|^//, as in"));

    private static final String LITERAL = "\"(?:[^\"\\\\\\n]|\\\\.)*+\"";

    @Test
    void noMessageOfTheComponentAdvisesWhatOnlyARouteCanDo() throws IOException {
        List<String> texts = componentTexts();

        assertThat(texts).anyMatch(text -> text.contains("action=snapshot")).hasSizeGreaterThan(1000);
        for (Advice.Setup setup : Advice.Setup.values()) {
            assertThat(texts.stream()
                            .filter(text -> !UNREACHABLE.matcher(text).find())
                            .map(text -> Advice.of(text, setup))
                            .filter(text -> ROUTE_ONLY.matcher(text).find()))
                    .as("Reword these messages, or give Advice a rule for each")
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TARGET    | Use action=snapshot to copy it    | Use the command snapshot to copy it
            NO_TARGET | Use action=snapshot to copy it    | Use tail --copy to copy it
            WAY_BACK  | fix the table with action=repair  | fix the table with verify --reverse --repair
            TARGET    | pass over it with action=skip     | pass over it with the command skip
            TARGET    | go on with acceptLosses=triggers  | go on with --accept triggers
            TARGET    | shop.route has no key             | shop.route has no key
            TARGET    | Capture a: the route failed the INSERT of b.c with d.Fault: Too long | Could not write the INSERT of b.c: Too long
            """)
    void adviceNamesTheCommandThatFits(Advice.Setup setup, String message, String shown) {
        assertThat(Advice.of(message, setup)).isEqualTo(shown);
    }

    /** The sentences in the sources. Literals that are concatenated are joined, with %s for a simple value between them. */
    private static List<String> componentTexts() throws IOException {
        List<String> texts = new ArrayList<>();
        Pattern tokens = Pattern.compile("/\\*(?s:.*?)\\*/|//.*|'(?:[^'\\\\]|\\\\.)'|\"\"\"(?s:.*?)\"\"\"|(" + LITERAL
                + "(?:\\s*+\\+\\s*+(?:[\\w.]++(?:\\(\\)[\\w.]*+)*+\\s*+\\+\\s*+)?" + LITERAL + ")*+)");
        try (Stream<Path> files = Files.walk(SOURCES)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!ROUTES_CLASSES.contains(file.getFileName().toString().replace(".java", ""))) {
                    tokens.matcher(Files.readString(file))
                            .results()
                            .filter(token -> token.group(1) != null)
                            .map(MatchResult::group)
                            .map(text -> text.substring(1, text.length() - 1))
                            .map(text -> text.replaceAll("\"\\s*\\+\\s*\"", "")
                                    .replaceAll("\"\\s*\\+\\s*[\\w.()]+\\s*\\+\\s*\"", "%s"))
                            .filter(text -> text.contains(" "))
                            .forEach(texts::add);
                }
            }
        }
        return texts;
    }
}
