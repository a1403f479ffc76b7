package io.github.camelcdc.mysql.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcdc.mysql.model.ChangeEvent;
import io.github.camelcdc.mysql.testing.CaptureTestBase;
import io.github.camelcdc.mysql.testing.Postgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.ds.PGSimpleDataSource;

/** The shapes that an application's classes and bean methods come in. */
class BeansTest extends CaptureTestBase {
    static class Entity<K> {
        private K id;

        public K getId() {
            return id;
        }
    }

    static class Named<N, K> extends Entity<K> {
        N name;

        public void setName(N name) {
            this.name = name;
        }
    }

    static class Customer extends Named<String, Long> {
        private boolean active;
        private int lookUps;

        public boolean isActive() {
            lookUps++;
            return active;
        }
    }

    record Counts(OptionalInt itemCount, OptionalLong itemcount, OptionalDouble item_count) {}

    public record Visit(int id, OffsetDateTime paid, LocalTime opens) {}

    public static final class Listener {
        public int list(List<Visit> visits) {
            return visits.get(0).id();
        }

        public void event(ChangeEvent event) {
            assertThat(event.table()).isEqualTo("t");
        }

        public int array(Visit[] visits) {
            return visits[0].id();
        }
    }

    @Test
    void fieldsWithGettersAndOfAGenericSuperclassAreFilled() {
        Customer customer = read(Map.of("id", 1, "name", 7, "active", 1, "look_ups", 5), Customer.class);

        assertThat(customer.lookUps).isZero();
        assertThat(List.<Object>of(customer.getId(), customer.name, customer.isActive()))
                .containsExactly(1L, "7", true);
        assertThatThrownBy(() -> read(Map.of("id", 1, "name", "Ada"), Customer.class))
                .hasMessageContaining("no column for \"boolean active\"");
    }

    @Test
    void optionalNumberIsEmptyForNull() {
        assertThat(read(Map.of("ITEM_COUNT", 2), Counts.class))
                .isEqualTo(new Counts(OptionalInt.of(2), OptionalLong.of(2), OptionalDouble.of(2)));
        assertThat(read(Collections.singletonMap("ITEM_COUNT", null), Counts.class))
                .isEqualTo(new Counts(OptionalInt.empty(), OptionalLong.empty(), OptionalDouble.empty()));
    }

    @ParameterizedTest
    @CsvSource({
        "batchSize=9, list",
        "batchSize=9, array",
        "batchSize=9&outputFormat=json, list",
        "batchSize=9&outputFormat=json, array",
        "batchSize=1, list"
    })
    void methodThatWantsManyRecordsStopsTheCaptureAndNamesTheFix(String options, String method) throws Exception {
        createVisits();
        capture.with(options).start(routes -> routes.from(capture.uri()).bean(new Listener(), method));

        assertThat(capture.awaitFailure()).contains("for ChangeEvent[]", "no retry can succeed");
    }

    @Test
    void methodThatGetsNullForAnEventStopsTheCaptureAndNamesTheFix() throws Exception {
        createVisits();
        capture.start(routes -> routes.from(capture.uri()).bean(new Listener(), "event"));
        capture.catchUp();
        sql("TRUNCATE t");

        assertThat(capture.awaitFailure()).contains("setBody(bodyAs(ChangeEvent.class))", "no retry can succeed");
    }

    @Test
    @Tag("matrix")
    void timesThatPostgresCannotBindStopTheCaptureAndTheAdviceWorks() throws Exception {
        createVisits();
        try (Postgres postgres = new Postgres()) {
            PGSimpleDataSource sink = new PGSimpleDataSource();
            sink.setUrl("jdbc:postgresql://127.0.0.1:" + postgres.port() + "/postgres?user=postgres");
            try (Connection connection = sink.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("CREATE TABLE visits (paid timestamptz, opens time)");
                capture.bean("sink", sink).start(routes -> {
                    routes.from(capture.uri())
                            .enrich("direct:insert", (row, written) -> row)
                            .to("sql:INSERT INTO visits VALUES (:#paid, :#opens)?dataSource=#sink");
                    routes.from("direct:insert")
                            .convertBodyTo(Visit.class)
                            .to("sql:INSERT INTO visits VALUES (:#${body.paid}, :#${body.opens})?dataSource=#sink");
                });

                assertThat(capture.awaitFailure()).contains("OffsetDateTime", "no retry can succeed");
                try (ResultSet rows = statement.executeQuery("SELECT paid, opens FROM visits")) {
                    assertThat(rows.next()).isTrue();
                    assertThat(rows.getObject(1, OffsetDateTime.class)).isEqualTo("1970-01-02T00:00Z");
                    assertThat(rows.getObject(2, LocalTime.class)).isEqualTo("09:30");
                }
            }
        }
    }

    private void createVisits() {
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, paid TIMESTAMP NULL, opens TIME)",
                "INSERT INTO t VALUES (1, FROM_UNIXTIME(86400), '09:30')");
    }

    private static <T> T read(Map<String, Object> row, Class<T> type) {
        return ChangeEvent.builder()
                .operation("READ")
                .database("shop")
                .table("t")
                .after(row)
                .build()
                .afterAs(type);
    }
}
