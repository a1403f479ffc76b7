package io.github.camelcdc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import org.apache.camel.spi.UriParam;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;
import org.junit.jupiter.api.Test;

/** Keeps the tables of docs/options.md equal to the catalogue. {@code -Ddocs.update} rewrites them. */
class OptionsPageTest {
    private static final String START = "<!-- generated -->\n";

    @Test
    void pageListsTheCataloguesOptionsAndHeaders() throws Exception {
        JsonObject catalogue = (JsonObject) Jsoner.deserialize(Files.readString(TestServer.ROOT.resolve(
                "camel-mysql-cdc/src/generated/resources/META-INF/io/github/camelcdc/mysql/mysql-cdc.json")));
        Path page = TestServer.ROOT.resolve("docs/options.md");
        String text = Files.readString(page);
        String expected = text.substring(0, text.indexOf(START))
                + START
                + options(catalogue.getMap("properties"))
                + headers(catalogue.getMap("headers"));
        if (Boolean.getBoolean("docs.update")) {
            Files.writeString(page, expected);
        }
        assertThat(Files.readString(page))
                .as("run this test with -Ddocs.update")
                .isEqualTo(expected);
    }

    private static String options(Map<String, JsonObject> options) {
        StringBuilder table =
                new StringBuilder("\n## Options\n\n| Option | Default | Meaning |\n| --- | --- | --- |\n");
        for (var field : MySqlCdcConfiguration.class.getDeclaredFields()) {
            if (!field.isAnnotationPresent(UriParam.class)) {
                continue;
            }
            JsonObject option = options.get(field.getName());
            Collection<String> values = option.getCollection("enum");
            table.append("| `%s` | %s | %s%s |\n"
                    .formatted(
                            field.getName(),
                            option.containsKey("defaultValue") ? "`" + option.get("defaultValue") + '`' : "",
                            option.getString("description"),
                            values == null ? "" : " Values: `" + String.join("`, `", values) + "`."));
        }
        return table.toString();
    }

    private static String headers(Map<String, JsonObject> headers) {
        StringBuilder table = new StringBuilder("\n## Headers\n\n| Header | Type | Value |\n| --- | --- | --- |\n");
        headers.forEach((name, header) -> table.append("| `%s` | `%s` | %s |\n"
                .formatted(
                        name,
                        header.getString("javaType").replace("java.util.", ""),
                        header.getString("description"))));
        return table.toString();
    }
}
