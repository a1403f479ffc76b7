package io.github.camelcdc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.model.Verification;
import io.github.camelcdc.mysql.model.Verification.Outcome;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordingTest {
    private static final List<String> KNOWN = List.of(
            "--source", "--tables", "--target", "--name", "--copy", "--until-caught-up", "sync", "tail", "check");

    @ParameterizedTest
    @CsvSource({
        "--sorce, --source",
        "--soruce, --source",
        "--table, --tables",
        "--tabels, --tables",
        "-target, --target",
        "--taget, --target",
        "--cpoy, --copy",
        "--until, --until-caught-up",
        "snyc, sync",
        "tial, tail",
        "--xyzzy,"
    })
    void slipGetsTheWordThatWasMeant(String typed, String meant) {
        assertThat(Spelling.nearest(typed, KNOWN).orElse(null)).isEqualTo(meant);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            '--sorce', 'mysql://u:s@c'r@db', 'x@y' | '--sorce', 'mysql://u:***@db', 'x@y'
            '--password', 'secret', '--copy'       | '--password', '***', '--copy'
            '--password=secret'                    | '--password=***'
            '-psecret'                             | '-p***'
            '--taget', 'postgres://h/d?password=x' | '--taget', 'postgres://h/d?password=***'
            """)
    void quotedArgumentsLoseTheirPasswords(String message, String shown) {
        assertThat(Faults.withoutSecrets(message)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mysql-cdc.script | scripts/mysql-cdc      | scripts/mysql-cdc
            java.class.path  | my tools/mysql-cdc.jar | java -jar 'my tools/mysql-cdc.jar'
            java.class.path  | classes                | mysql-cdc
            """)
    void printedCommandStartsTheProgramAsItWasStarted(String property, String value, String words) {
        Properties system = new Properties();
        system.setProperty(property, value);

        assertThat(Direction.program(system)).isEqualTo(words);
    }

    @Test
    void tableThatWasNotComparedIsNeitherEqualNorDifferent() {
        Verification.Table table =
                new Verification.Table("shop", "t", Outcome.COPYING, "It is being copied", 1200, 0, 0, 0, 0, List.of());

        assertThat(VerificationReport.of(new Verification(List.of(table), "b.1:4", false)))
                .containsExactly(
                        "Table    Rows  Missing  Extra  Different  Result",
                        "shop.t  1,200        0      0          0  copying",
                        "",
                        "shop.t: It is being copied",
                        "",
                        "Not verified: 1 table could not be compared in full.");
    }
}
