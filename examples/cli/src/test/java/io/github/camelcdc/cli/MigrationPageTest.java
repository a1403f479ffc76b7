package io.github.camelcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.TestServer;
import io.github.camelcdc.mysql.testing.TestTarget;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the statements and commands of a migration guide in their order, with this test's servers in place of the page's. */
@Tag("matrix")
class MigrationPageTest {
    private static final Pattern BLOCK = Pattern.compile("```(sh|sql)\n(.*?)\n```", Pattern.DOTALL);

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "upgrading-mysql, 5.7, 8.4, check sync verify cutover, DI",
        "moving-to-postgresql, 8.4, postgresql, check schema sync verify cutover, Di"
    })
    void pageLeadsFromTheGrantsToTheApplicationsFirstQuery(
            String page, String from, String to, String commands, String lastName) throws Exception {
        try (TestServer source = TestServer.startOfKind(from);
                TestTarget target = TestTarget.of(to)) {
            createShop(source, !target.isPostgres());
            List<String> ran = new ArrayList<>();
            List<String> answer = List.of();
            Run sync = null;
            Run cutover = null;
            try {
                for (Matcher block = BLOCK.matcher(Files.readString(TestServer.ROOT.resolve("docs/" + page + ".md")));
                        block.find(); ) {
                    String text = block.group(2);
                    String[] statements = text.lines().skip(1).toArray(String[]::new);
                    if (text.startsWith("-- On the source")) {
                        source.execute(statements);
                    } else if (text.startsWith("-- On the target")) {
                        target.execute(statements);
                    } else if (block.group(1).equals("sql")) {
                        cutover.awaitText("Cut over: ");
                        answer = runApplication(target, statements);
                        assertThat(cutover.endsWith(0).out())
                                .contains("The pause took", "compared, but not counted")
                                .doesNotContain("LOSS", "refuses it");
                    } else {
                        String[] words = text.replace("scripts/mysql-cdc ", "")
                                .replace("'", "")
                                .replace("@db", "@127.0.0.1:" + source.port())
                                .replace("@dw", "@127.0.0.1:" + target.port())
                                .split(" ", -1);
                        ran.add(words[0]);
                        Run run = new Run(
                                directory,
                                Map.of("SOURCE_PASSWORD", "secret", "TARGET_PASSWORD", "secret"),
                                Run.command(words));
                        if (words[0].equals("sync")) {
                            sync = run;
                            sync.awaitText("Caught up");
                        } else if (words[0].equals("cutover")) {
                            cutover = interruptedAndRunAgain(run, words);
                            source.execute("INSERT INTO shop.people (name) VALUES ('CY')");
                        } else {
                            assertThat(run.endsWith(0).out()).doesNotContain("LOSS", "refuses it");
                        }
                    }
                }
            } finally {
                Optional.ofNullable(sync).ifPresent(Run::close);
                Optional.ofNullable(cutover).ifPresent(Run::close);
            }
            assertThat(ran).containsExactly(commands.split(" "));
            assertThat(answer).containsExactly("Ada", "Bo", "CY", lastName);
        }
    }

    private Run interruptedAndRunAgain(Run first, String[] words) throws Exception {
        try (first) {
            first.awaitText("Ready to cut over");
            first.interrupt();
            assertThat(first.endsWith(2).err()).contains("Interrupted");
        }
        Run second = new Run(
                directory, Map.of("SOURCE_PASSWORD", "secret", "TARGET_PASSWORD", "secret"), Run.command(words));
        second.awaitText("Ready to cut over");
        assertThat(second.out()).contains("The expected pause is").doesNotContain("in full");
        return second;
    }

    private static void createShop(TestServer source, boolean withLogic) {
        source.execute(
                "CREATE DATABASE shop",
                "CREATE TABLE shop.people (id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20) UNIQUE, role ENUM('user', 'admin') NOT NULL)",
                "INSERT INTO shop.people (name) VALUES ('Ada'), ('Bo')");
        if (withLogic) {
            source.executeIn(
                    "shop",
                    "CREATE USER app",
                    "GRANT ALL ON shop.* TO app",
                    "CREATE DEFINER = app FUNCTION shop.loud(name VARCHAR(20)) RETURNS VARCHAR(20) DETERMINISTIC RETURN UPPER(name)",
                    "CREATE DEFINER = app VIEW shop.names AS SELECT name FROM shop.people",
                    "CREATE DEFINER = app TRIGGER shop.shout BEFORE INSERT ON shop.people FOR EACH ROW SET NEW.name = loud(NEW.name)");
        }
    }

    private static List<String> runApplication(TestTarget target, String[] statements) throws SQLException {
        try (Connection application = target.isPostgres()
                ? DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + target.port() + "/shop", "etl", "secret")
                : target.connect()) {
            Sql.execute(application, statements[0]);
            return Sql.list(application, statements[1], row -> row.getString(1));
        }
    }
}
