package io.github.camelcdc.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.MySqlCdcConfiguration;
import io.github.camelcdc.mysql.model.InvalidDates;
import io.github.camelcdc.mysql.model.TargetCase;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.spi.UriParam;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** How the file and the arguments become an endpoint's options. Nothing here connects. */
class SettingsTest {
    private static final String CLEAN = """
            source: mysql://cdc@127.0.0.1:1
            target: postgresql://etl@127.0.0.1:1/shop
            tables: shop.*,crm.people
            http: 8080
            options:
              pageSize: 10
              targetCase: lower
              rowFilters: shop.a WHERE id > 1;shop.b WHERE t = '{{x}}'
            """;

    @TempDir
    Path directory;

    private static final class Arguments {
        @Mixin
        CaptureOptions options;

        @Mixin
        RequiredTarget target;

        Arguments(Purpose purpose, String... words) {
            options = new CaptureOptions(purpose);
            target = new RequiredTarget(options);
            new CommandLine(this)
                    .setCommandName(purpose.name().toLowerCase(Locale.ROOT))
                    .parseArgs(words);
        }

        MySqlCdcConfiguration configuration() throws Exception {
            boolean withTarget = !List.of(Purpose.TAIL, Purpose.SPLIT).contains(options.purpose());
            try (Capture capture =
                    new Capture(options, withTarget ? target.ifGiven().orElse(null) : null, defaults -> {})) {
                return capture.configuration();
            }
        }
    }

    private Path file() {
        return directory.resolve("sync.yaml");
    }

    private Arguments with(Purpose purpose, String yaml, String... more) throws Exception {
        Files.writeString(file(), yaml);
        return new Arguments(purpose, Run.join(List.of("--config", file().toString()), more));
    }

    private static void assertClean(Arguments arguments) throws Exception {
        MySqlCdcConfiguration read = arguments.configuration();
        assertThat(read.getUsername()).isEqualTo("cdc");
        assertThat(read.getTargetUrl()).isEqualTo("jdbc:postgresql://127.0.0.1:1/shop");
        assertThat(read.getTables()).isEqualTo("shop.*,crm.people");
        assertThat(read.getPageSize()).isEqualTo(10);
        assertThat(read.getTargetCase()).isEqualTo(TargetCase.LOWER);
        assertThat(read.getRowFilters()).isEqualTo("shop.a WHERE id > 1;shop.b WHERE t = '{{x}}'");
        assertThat(arguments.options.merged("http", null, text -> text)).hasValue("8080");
    }

    @Test
    void fileAsPeopleSaveItReadsLikeTheCleanOne() throws Exception {
        assertClean(with(Purpose.SYNC, CLEAN));
        assertClean(with(Purpose.SYNC, CLEAN.replace(": ", ":\t")));
        assertClean(with(Purpose.SYNC, CLEAN.replace(": ", ":\u00a0").replace("  ", "\u00a0\u00a0")));
        assertClean(with(Purpose.SYNC, "\uFEFF" + CLEAN.replace("\n", "  \r\n")));
        assertClean(with(Purpose.SYNC, """
                ---
                Source:   " mysql://cdc@127.0.0.1:1 "  # the primary
                TARGET: >
                  postgresql://etl@127.0.0.1:1/shop
                tables:
                - shop.*
                - 'crm.people'
                name:
                http: "8080"
                Options:
                    page-size: '010'
                    target_case: LOWER
                    rowFilters:
                      - shop.a WHERE id > 1
                      - |
                        shop.b WHERE t = '{{x}}'
                """));
        Files.writeString(file(), CLEAN, UTF_16);
        assertClean(new Arguments(Purpose.SYNC, "--config", file().toString()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"no", "010", "1e3", "12:30", "2026-03-01", "null", "~", "'#a'", "' a '", "a{{b}}", "${A}"})
    void valueStaysText(String value) throws Exception {
        MySqlCdcConfiguration read = with(Purpose.SYNC, CLEAN + "  invalidDates: null\n  maskSecret: " + value)
                .configuration();

        assertThat(read.getMaskSecret()).isEqualTo(value.replace("'", ""));
        assertThat(read.getInvalidDates()).isEqualTo(InvalidDates.NULL);
    }

    @Test
    void argumentsOverrideTheFileOptionByOption() throws Exception {
        Arguments arguments = with(
                Purpose.CUTOVER,
                CLEAN + "  jdbcProperties:\n    connectTimeout: 9\n",
                "--tables=a.b",
                "-o",
                "page_size=7",
                "-o",
                "acceptLosses=events");
        MySqlCdcConfiguration read = arguments.configuration();

        assertThat(read.getTables()).isEqualTo("a.b");
        assertThat(read.getPageSize()).isEqualTo(7);
        assertThat(read.getTargetCase()).isEqualTo(TargetCase.LOWER);
        assertThat(read.getJdbcProperties()).isEqualTo(Map.of("connectTimeout", "9"));
        assertThat(arguments.options.inShell(arguments.target.address(), Purpose.SYNC, true))
                .isEqualTo("--config " + file() + " --tables a.b -o page_size=7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            "tabels: a.b"                 | Unknown key tabels. Did you mean tables?
            "batchSize: 5"                | Unknown key batchSize. Indent it under options
            "password=hush: x"            | Expected a key, a colon
            "Tables: a.b"                 | Tables is given twice, first on line 3
            "name: a b"                   | Invalid value for name
            "name: [a, b]"                | name takes one value
            "  pagesze: 5"                | Unknown option pagesze. Did you mean pageSize?
            "  pasword: hush"             | Unknown option pasword. Did you mean password?
            "  page_size: 5"              | page_size is given twice, first on line 6
            "  batchSize: many"           | batchSize is 'many'
            "  snapshotWorkers: 0"        | snapshotWorkers is 0; it must be from 1 to 256
            "  outputFormat: json"        | sync does not use outputFormat
            "  host: elsewhere"           | host does not go under options
            "\tmaskSecret: hush"          | YAML does not allow a tab
            "  maskSecret: *hush"         | This is not valid YAML
            "  maskSecret: 'hush"         | This is not valid YAML
            "  maskSecret: hush: hush"    | This is not valid YAML
            "  maskSecret: !hush"         | maskSecret takes text
            "  maskSecret: &hush"         | maskSecret takes text
            "  maskSecret: {{env:hush}}"  | maskSecret takes text
            """)
    void mistakeIsRefusedWithItsLineAndWithoutItsValue(String line, String message) {
        assertThatThrownBy(() -> with(Purpose.SYNC, CLEAN + line + "\n\n").configuration())
                .hasMessageStartingWith(file() + ", line 9: " + message)
                .hasMessageNotContaining("hush")
                .hasNoCause();
    }

    @Test
    void fileThatHoldsNoSettingsIsRefused() {
        assertThatThrownBy(() -> with(Purpose.SYNC, "# nothing\n").configuration())
                .hasMessageContaining("has no settings");
        assertThatThrownBy(() -> new ConfigFile(directory)).hasMessageContaining("is a directory");
        assertThatThrownBy(() -> new ConfigFile(directory.resolve("x"))).hasMessageEndingWith("x does not exist");
    }

    @ParameterizedTest
    @CsvSource({
        "TAIL, targetCase=lower",
        "TAIL, onExistingRows=replace",
        "SYNC, includeDdl=true",
        "SYNC, checkpointDirectory=d",
        "SYNC, action=verify",
        "SYNC, acceptLosses=events",
        "CHECK, outputFormat=json",
        "VERIFY, outputFormat=json",
        "SCHEMA, pageSize=5",
        "SPLIT, batchSize=5",
        "STEER, batchSize=5"
    })
    void optionWithoutEffectIsRefused(Purpose purpose, String option) {
        assertThatThrownBy(() -> with(purpose, CLEAN, "-o", option).configuration())
                .hasMessageContaining(" does not use " + option.replaceFirst("=.*", ", which"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"CHECK", "VERIFY", "CUTOVER"})
    void argumentsOfASyncServeTheCommandsAroundIt(Purpose purpose) throws Exception {
        assertClean(with(purpose, CLEAN, "-o", "batchSize=5", "-o", "waitForSource=true", "-o", "snapshotWorkers=2"));
    }

    @Test
    void printedCommandLeavesOutSecretsAndNothingElse() throws Exception {
        Arguments arguments = with(
                Purpose.SYNC,
                CLEAN,
                "-o=maskSecret=hush",
                "-o=jdbcProperties=clientCertificateKeyStorePassword=hush",
                "-o=targetUrl=jdbc:mysql://etl:hush@dw",
                "-o=maskColumns=shop.users.password",
                "-o=targetPassword={{env:DW}}");

        assertThat(arguments.options.inShell(arguments.target.address(), Purpose.VERIFY, true))
                .endsWith(".yaml -o maskColumns=shop.users.password -o 'targetPassword={{env:DW}}'");
    }

    @Test
    void fileOfASyncServesEveryCommand() throws Exception {
        for (Purpose purpose : Purpose.values()) {
            assertThat(with(purpose, CLEAN + "  batchSize: 5\n  acceptLosses: [events, triggers]")
                            .configuration()
                            .getRowFilters())
                    .startsWith("shop.a");
        }
    }

    @Test
    void passwordInAnArgumentOverridesTheFiles() throws Exception {
        MySqlCdcConfiguration read = with(
                        Purpose.SYNC,
                        CLEAN + "  password: old\n  targetPassword: old",
                        "--source=mysql://cdc:s@127.0.0.1:1",
                        "--target=mysql://etl:t@127.0.0.1:1")
                .configuration();

        assertThat(read.getPassword() + read.getTargetPassword()).isEqualTo("st");
    }

    @Test
    void steeringNeedsOnlyTheTarget() throws Exception {
        assertThat(new Arguments(Purpose.STEER, "--target", "mysql://etl@127.0.0.1:1")
                        .configuration()
                        .getPassword())
                .isNull();
    }

    @Test
    void everyOptionOfTheEndpointIsInOneGroup() {
        assertThat(OptionGroup.allOptions())
                .containsExactlyInAnyOrderElementsOf(Stream.of(MySqlCdcConfiguration.class.getDeclaredFields())
                        .filter(field -> field.isAnnotationPresent(UriParam.class))
                        .map(Field::getName)
                        .toList());
    }
}
