package io.github.camelcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the page on going back, with the accounts of the page on upgrading. */
@Tag("matrix")
class GoingBackPageTest {
    private static final Pattern BLOCK = Pattern.compile("```(?:sh|sql)\n(.*?)\n```", Pattern.DOTALL);

    @TempDir
    Path directory;

    private TestServer old;
    private TestServer current;

    @Test
    void pageLeadsFromTheGrantsToTheOldServersFirstWrite() throws Exception {
        try (TestServer source = TestServer.startOfKind("5.7");
                TestServer target = TestServer.startOfKind("8.4")) {
            old = source;
            current = target;
            old.execute(
                    "CREATE DATABASE shop",
                    "USE shop",
                    "CREATE USER app",
                    "GRANT ALL ON shop.* TO app",
                    "CREATE TABLE people (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20))",
                    "CREATE DEFINER = app TRIGGER shout BEFORE INSERT ON people FOR EACH ROW SET NEW.name = CONCAT(NEW.name, '!')");
            blocksOf("upgrading-mysql").stream().limit(2).forEach(this::execute);

            for (String block : blocksOf("going-back")) {
                if (block.startsWith("--")) {
                    execute(block);
                } else if (block.contains(" check ")) {
                    run(block);
                    migrate(block.substring(block.indexOf(" --source")));
                } else {
                    run(block.replace(" sync ", " sync --until-caught-up -o waitForSource=true "));
                }
            }

            old.execute("INSERT INTO shop.people (name) VALUES ('Bo')");
            assertThat(old.value("SELECT GROUP_CONCAT(name ORDER BY id) FROM shop.people"))
                    .isEqualTo("Ada!,Bo!");
        }
    }

    private void migrate(String arguments) throws Exception {
        run("sync --until-caught-up" + arguments);
        old.execute("SET GLOBAL super_read_only = ON");
        run("cutover" + arguments);
        current.execute("INSERT INTO shop.people (name) VALUES ('Ada')");
    }

    private static List<String> blocksOf(String page) throws IOException {
        return BLOCK.matcher(Files.readString(TestServer.ROOT.resolve("docs/" + page + ".md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private void execute(String block) {
        (block.startsWith("-- On the source") ? old : current)
                .execute(block.lines().skip(1).toArray(String[]::new));
    }

    private void run(String command) throws Exception {
        String[] words = command.replace("scripts/mysql-cdc ", "")
                .replace("'", "")
                .replace("@db", "@127.0.0.1:" + old.port())
                .replace("@dw", "@127.0.0.1:" + current.port())
                .split(" ", -1);
        String file =
                Files.writeString(directory.resolve("password"), "secret\n").toString();
        new Run(directory, Map.of("SOURCE_PASSWORD_FILE", file, "TARGET_PASSWORD_FILE", file), Run.command(words))
                .endsWith(0);
    }
}
