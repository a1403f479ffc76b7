package io.github.camelcdc.examples.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.examples.support.Application;
import io.github.camelcdc.examples.support.ChildJvm;
import io.github.camelcdc.examples.support.Shop;
import io.github.camelcdc.examples.support.ThrowawayServer;
import io.github.camelcdc.examples.support.Tour;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecipesTest {

    @AutoClose
    private static final Tour PARTS = new Tour();

    private static ThrowawayServer server;

    @TempDir
    Path directory;

    @BeforeAll
    static void startServer() throws Exception {
        server = PARTS.server();
    }

    @BeforeEach
    void loadShop() throws Exception {
        Shop.load(server, 10_000);
    }

    @Test
    void firstRouteGetsEveryRowAndThenTheChanges() throws Exception {
        List<String> logged = new CopyOnWriteArrayList<>();
        RouteBuilder listening = new RouteBuilder() {
            @Override
            public void configure() throws Exception {
                getContext().getCamelContextExtension().addLogListener((exchange, logger, line) -> {
                    logged.add(line);
                    return line;
                });
                // The examples show INFO only from loggers of this name.
                getContext().getGlobalOptions().put(Exchange.LOG_EIP_NAME, "io.github.camelcdc");
                getContext().addRoutes(new FirstRoute());
            }
        };
        try (Application camel = Main.start(listening, server, directory)) {
            camel.catchUp("shop");
            server.execute(
                    "UPDATE shop.products SET price = 4.50 WHERE id = 1", "DELETE FROM shop.products WHERE id = 2");
            camel.catchUp("shop");
            assertThat(logged).hasSize(102).containsSubsequence("""
            READ Product[id=1, name=Product 1, price=5.99]
            READ Product[id=2, name=Product 2, price=6.99]
            UPDATE Product[id=1, name=Product 1, price=4.50]
            DELETE Product[id=2, name=Product 2, price=6.99]
            """.lines().toList());
        }
    }

    @Test
    void aliasMovesFromTheOldIndexStraightToTheWholeNewOne() throws Exception {
        SearchEngine search = new SearchEngine();
        search.index("products-v1").put(0, Map.of());
        search.pointAlias("products", "products-v1");
        try (Application camel = Main.start(new SearchAlias(search), server, directory)) {
            Application.await("the alias", () -> !search.search("products").containsKey(0));
            assertThat(search.search("products")).hasSize(100);

            server.execute("DELETE FROM shop.products WHERE id > 10");
            camel.catchUp("products-v2");
            assertThat(search.search("products")).hasSize(10);
        }
    }

    @Test
    void outboxPublishesCommittedMessagesEvenThoseWrittenWhileItWasDown() throws Exception {
        server.execute(Outbox.TABLE);
        Main.start(new Outbox("mock:messages"), server, directory).close();
        server.execute("START TRANSACTION", "INSERT INTO shop.outbox (payload) VALUES ('never')", "ROLLBACK");
        server.execute(Outbox.PAY_ORDER.toArray(String[]::new));

        try (Application camel = Main.start(new Outbox("mock:messages"), server, directory)) {
            camel.catchUp("outbox");
            MockEndpoint messages = camel.template().getCamelContext().getEndpoint("mock:messages", MockEndpoint.class);
            assertThat(messages.getExchanges()).singleElement().satisfies(exchange -> {
                assertThat(exchange.getMessage().getBody()).isEqualTo("order 3 is paid");
                assertThat(exchange.getMessage().getHeader("messageId", String.class))
                        .isNotBlank();
            });
        }
        assertThat(server.value("SELECT COUNT(*) FROM shop.outbox")).isEqualTo("0");
    }

    @Test
    void cutOverWaitsUntilTheRouteHasFinishedTheLastWrite() throws Exception {
        Semaphore permits = new Semaphore(100);
        AtomicInteger finished = new AtomicInteger();
        RouteBuilder slowSink = new RouteBuilder() {
            @Override
            public void configure() {
                from("mysql-cdc:move?tables=shop.products").process(exchange -> {
                    permits.acquire();
                    finished.incrementAndGet();
                });
            }
        };
        try (Application camel = Main.start(slowSink, server, directory)) {
            camel.catchUp("move");
            server.execute("UPDATE shop.products SET price = 1 WHERE id = 1");
            assertThat(CutOver.awaitCaughtUp(camel.template(), "move", Duration.ofMillis(300)))
                    .isFalse();

            permits.release();
            assertThat(CutOver.awaitCaughtUp(camel.template(), "move", Duration.ofMinutes(1)))
                    .isTrue();
            assertThat(finished).hasValue(101);
        }
    }

    @Test
    void everyReplicaFillsItsOwnCacheAndSeesEveryChange() throws Exception {
        ProductCache early = new ProductCache();
        ProductCache late = new ProductCache();
        try (Application first = Main.start(early, server, directory)) {
            Application.await("a warm cache", early::isWarm);
            assertThat(early.products()).hasSize(100);
            server.execute("DELETE FROM shop.products WHERE id = 2");
            try (Application second = Main.start(late, server, directory)) {
                server.execute("UPDATE shop.products SET price = 1 WHERE id = 1");
                first.catchUp("cache");
                second.catchUp("cache");
            }
        }
        assertThat(early.products()).hasSize(99).isEqualTo(late.products());
        assertThat(late.products().get(1).get("price")).isEqualTo(new BigDecimal("1.00"));
    }

    @Test
    void cacheAndIndexFollowForeignKeysThatAreAddedWhileTheyRun() throws Exception {
        server.execute(
                "CREATE TABLE shop.brands (id INT PRIMARY KEY)",
                "INSERT INTO shop.brands VALUES (0), (1)",
                "ALTER TABLE shop.products ADD brand INT, ADD variant_of INT",
                "UPDATE shop.products SET brand = id % 2, variant_of = IF(id = 2, 1, NULL)");
        ProductCache cache = new ProductCache();
        SearchEngine search = new SearchEngine();
        try (Application cached = Main.start(cache, server, directory);
                Application indexed = Main.start(new SearchAlias(search), server, directory)) {
            cached.catchUp("cache");
            indexed.catchUp("products-v2");
            server.execute(
                    "ALTER TABLE shop.products ADD FOREIGN KEY (brand) REFERENCES shop.brands (id) ON DELETE CASCADE ON UPDATE CASCADE,"
                            + " ADD FOREIGN KEY (variant_of) REFERENCES shop.products (id) ON DELETE CASCADE",
                    "DELETE FROM shop.brands WHERE id = 1",
                    "UPDATE shop.brands SET id = 5");
            cached.catchUp("cache");
            indexed.catchUp("products-v2");
        }
        assertThat(server.value("SELECT COUNT(*) FROM shop.products")).isEqualTo("49");
        assertThat(cache.products()).hasSize(49).doesNotContainKey(2).isEqualTo(search.search("products"));
        assertThat(cache.products().values()).allMatch(row -> row.get("brand").equals(5));
    }

    @Test
    void readerOfTheSinkNeverSeesHalfATransfer() throws Exception {
        server.execute(
                "CREATE DATABASE bank",
                "CREATE TABLE bank.owners (id INT PRIMARY KEY)",
                "CREATE TABLE bank.accounts (id INT PRIMARY KEY, owner INT, balance INT)",
                "INSERT INTO bank.owners VALUES (1), (2), (3)",
                "INSERT INTO bank.accounts VALUES (1, 1, 100), (2, 2, 0), (3, 3, 0)",
                "CREATE DATABASE report",
                "CREATE TABLE report.balances LIKE bank.accounts");
        String target = "jdbc:mysql://127.0.0.1:" + server.port()
                + "/report?user=root&sslMode=DISABLED&allowPublicKeyRetrieval=true";
        try (Application camel = Main.start(new AtomicSink(target), server, directory)) {
            camel.catchUp("ledger");
            for (int i = 0; i < 20; i++) {
                server.execute(
                        "START TRANSACTION",
                        "UPDATE bank.accounts SET balance = balance - 1 WHERE id = 1",
                        "UPDATE bank.accounts SET balance = balance + 1 WHERE id = 2",
                        "COMMIT");
                assertThat(server.value("SELECT SUM(balance) FROM report.balances"))
                        .isEqualTo("100");
            }
            server.execute(
                    "ALTER TABLE bank.accounts ADD FOREIGN KEY (owner) REFERENCES bank.owners (id) ON DELETE CASCADE ON UPDATE CASCADE",
                    "DELETE FROM bank.owners WHERE id = 3",
                    "UPDATE bank.owners SET id = 9 WHERE id = 2");
            camel.catchUp("ledger");
        }
        assertThat(server.value("SELECT GROUP_CONCAT(owner, ':', balance ORDER BY id) FROM report.balances"))
                .isEqualTo("1:80,9:20");
    }

    @Test
    void tenantGetsItsOwnRowsAndNoAddress() throws Exception {
        server.execute(
                "DROP DATABASE IF EXISTS crm",
                "CREATE DATABASE crm",
                "CREATE TABLE crm.people (id INT PRIMARY KEY, tenant_id INT, email VARCHAR(40))",
                "INSERT INTO crm.people VALUES (1, 7, 'one@example.com'), (2, 8, 'two@example.com')");
        try (Application camel = Main.start(new TenantFeed("mock:feed"), server, directory)) {
            camel.catchUp("tenant-7");
            server.execute("UPDATE crm.people SET tenant_id = 9 WHERE id = 1");
            camel.catchUp("tenant-7");
            MockEndpoint feed = camel.template().getCamelContext().getEndpoint("mock:feed", MockEndpoint.class);
            assertThat(feed.getExchanges())
                    .map(exchange -> exchange.getMessage().getBody(String.class))
                    .allSatisfy(
                            json -> assertThat(json).contains("\"tenant_id\":7").doesNotContain("example.com"))
                    .satisfiesExactly(
                            json -> assertThat(json).contains("READ"),
                            json -> assertThat(json).contains("DELETE"));
        }
    }

    @Test
    void tenantIsToldOnlyOfItsOwnCascades() throws Exception {
        server.execute(
                "DROP DATABASE IF EXISTS crm",
                "CREATE DATABASE crm",
                "CREATE TABLE crm.people (tenant_id INT, id INT, email VARCHAR(40), PRIMARY KEY (tenant_id, id))",
                "CREATE TABLE crm.calls (id INT PRIMARY KEY, tenant_id INT, person INT,"
                        + " FOREIGN KEY (tenant_id, person) REFERENCES crm.people (tenant_id, id) ON DELETE CASCADE)",
                "INSERT INTO crm.people VALUES (7, 1, NULL), (8, 2, NULL)",
                "INSERT INTO crm.calls VALUES (1, 7, 1), (2, 8, 2)");
        try (Application camel = Main.start(new TenantFeed("mock:feed"), server, directory)) {
            camel.catchUp("tenant-7");
            server.execute("DELETE FROM crm.people");
            camel.catchUp("tenant-7");

            MockEndpoint feed = camel.template().getCamelContext().getEndpoint("mock:feed", MockEndpoint.class);
            assertThat(feed.getExchanges())
                    .map(exchange -> exchange.getMessage().getBody(String.class))
                    .hasSize(4)
                    .allMatch(json -> json.contains("\"tenant_id\":7"));
        }
    }

    @Test
    @Tag("matrix")
    void tourRunsEachRecipe() throws Exception {
        try (ChildJvm tour = new ChildJvm(Main.class, List.of(), directory)) {
            assertThat(tour.process().waitFor()).as(tour.output()).isZero();
            assertThat(tour.output())
                    .containsSubsequence("index of 100", "order 3 is paid", "price=1.00", "replica 2 holds 100");
        }
    }
}
