package io.github.camelcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("matrix")
class ArgumentsTest {
    private static final String PASSWORD = "a+b&c%41 {{x}} #RAW(y)";
    private static final TestServer SERVER = TestServer.shared();
    private static final String HOST = "@127.0.0.1:" + SERVER.port();
    private static String tables;

    @TempDir
    Path directory;

    @BeforeAll
    static void createAccount() {
        String database = SERVER.newDatabase();
        tables = database + ".*";
        SERVER.executeIn(
                database,
                "CREATE TABLE t (id INT PRIMARY KEY)",
                "CREATE USER 'me@corp' IDENTIFIED BY '" + PASSWORD + "'",
                "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO 'me@corp'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"check", "tail", "sync", "verify", "cutover", "split"})
    void helpHasAnExample(String command) throws Exception {
        Run run = Run.piped(directory, command, "--help").endsWith(0);

        assertThat(run.out()).contains("Usage: mysql-cdc " + command, "  mysql-cdc " + command + " --source mysql://");
        assertThat(run.err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                   | Usage: mysql-cdc
            snyc                                                 | Did you mean sync?
            tail --sorce mysql://root:secret@ --tables a.b       | Did you mean --source?
            tail --source mysql://root@                          | Missing required option: '--tables
            tail --source mysql://root@ --tables a.b c.d         | in quotes
            refresh a.b WHERE id=5 --target mysql://root@        | its condition in quotes
            status shop --target mysql://root@                   | --target and --name
            snapshot a.b WHERE id=5 --target mysql://root@       | use the command refresh
            tail --source mysql://root@ --tables a.b -psecret    | SOURCE_PASSWORD
            tail --source postgres://root@ --tables a.b          | can only be the target
            tail --source mysql://root@ --tables a.b -o pagesze=1 | Did you mean pageSize?
            tail --source mysql://root@ --tables a.b -o pageSize=x | pageSize is 'x'
            tail --source mysql://root@ --tables a.b -o secret   | option=value
            tail --source mysql://root@ --tables a.b             | matches no table
            tail --source mysql://root:secret@ --tables a.b      | the password in SOURCE_PASSWORD
            check --source mysql://root:secret@ --tables a.b     | the password in SOURCE_PASSWORD
            sync --source mysql://root@ --tables a.b             | Missing required option: '--target
            sync --source mysql://root@ --tables a.b --target postgres://etl@ | needs a database
            """)
    void refusalNamesItsCauseWithoutATraceOrAPassword(String line, String cause) throws Exception {
        String[] arguments =
                line.isEmpty() ? new String[0] : line.replace("@", HOST).split(" ", -1);

        Run run = Run.piped(directory, arguments).endsWith(2);

        assertThat(run.err()).contains(cause).doesNotContain("secret", "\tat ", "Exception");
        assertThat(run.out()).isEmpty();
    }

    @Test
    void verboseAddsTheStackTrace() throws Exception {
        Run run = Run.piped(directory, "tail", "--source", "mysql://root" + HOST, "--tables", "a.b", "--verbose");

        assertThat(run.endsWith(2).err()).contains("matches no table", " at io.github.camelcdc.");
        assertThat(run.err().lines()).allMatch(line -> line.matches("\\d{4}-\\S+Z .*"));
    }

    @Test
    void passwordComesFromTheEnvironmentAsItIs() throws Exception {
        List<String> command = Run.command("check", "--source", "mariadb://me%40corp" + HOST, "--tables", tables);

        new Run(directory, Map.of("SOURCE_PASSWORD", PASSWORD), command).endsWith(0);
        assertThat(new Run(directory, Map.of(), command).endsWith(2).err()).contains("using password: NO");
    }

    @Test
    void promptHidesThePasswordAlsoWhenBothOutputsAreRedirected() throws Exception {
        String check = Run.inShell("check", "--source", "mysql://me%40corp" + HOST, "--tables", tables);
        try (Run run = Run.shellOnTerminal(directory, Map.of(), check + " 2>/dev/null | cat; stty -a")) {
            run.awaitText("Password for me@corp" + HOST + ": ");
            run.type(PASSWORD + '\n');

            assertThat(run.endsWith(0).out()).contains("Ready: ", " echo ").doesNotContain(PASSWORD);
        }
    }

    @Test
    void ctrlCAtThePromptTurnsTheEchoOnAgain() throws Exception {
        String check = Run.inShell("check", "--source", "mysql://root" + HOST, "--tables", tables);
        try (Run run = Run.shellOnTerminal(directory, Map.of(), "trap : INT; " + check + "; stty -a")) {
            run.awaitText("Password for");
            run.type(Run.CTRL_C);

            assertThat(run.endsWith(0).out()).contains(" echo ").doesNotContain("Ready", "mysql-cdc:");
        }
    }
}
