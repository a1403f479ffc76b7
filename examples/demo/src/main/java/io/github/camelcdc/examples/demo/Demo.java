package io.github.camelcdc.examples.demo;

import io.github.camelcdc.examples.support.Application;
import io.github.camelcdc.examples.support.Shop;
import io.github.camelcdc.examples.support.ThrowawayServer;
import io.github.camelcdc.examples.support.Tour;
import io.github.camelcdc.mysql.MySqlCdcConstants;
import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import io.github.camelcdc.mysql.model.Verification;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.builder.RouteBuilder;

/** Copies a shop from a throwaway server and follows three changes to it. Then it makes a verified copy on a second server. */
public final class Demo extends RouteBuilder {
    private static final int ORDERS = 180_000;
    private static final int ROWS = ORDERS + ORDERS / 10 + ORDERS / 100;
    private static final int BAR = 20;

    private final Set<String> tablesShown = ConcurrentHashMap.newKeySet();

    @Override
    public void configure() {
        from("mysql-cdc:shop?host={{source.host}}&port={{source.port}}&username={{source.username}}"
                        + "&tables=shop.*&chunksPerTable=8&checkpointDirectory={{checkpoint.directory}}")
                .process(this::show);
    }

    /** Prints every change, but only the first READ of each table. */
    private void show(Exchange exchange) {
        Message event = exchange.getMessage();
        String operation = event.getHeader(MySqlCdcConstants.OPERATION, String.class);
        String table = event.getHeader(MySqlCdcConstants.TABLE, String.class);
        if (!operation.equals("READ") || tablesShown.add(table)) {
            print("  %-6s %-9s %s", operation, table, event.getBody());
        }
        if (operation.equals("UPDATE")) {
            print("  %16s %s", "before:", event.getHeader(MySqlCdcConstants.BEFORE));
        }
    }

    public static void main(String[] arguments) throws Exception {
        Tour.logOnlyWarnings();
        try (Tour tour = new Tour()) {
            print("Starting two throwaway servers");
            List<ThrowawayServer> servers = tour.servers(2);
            ThrowawayServer server = servers.get(0);
            print(
                    "Loading a shop of %,d rows (server version %s, port %d)",
                    ROWS, server.value("SELECT VERSION()"), server.port());
            Shop.load(server, ORDERS);

            print("%nCopying shop.* in parallel chunks; one row of each table is shown");
            List<String> settings = server.asSource("checkpoint.directory=" + tour.directory());
            Application camel = tour.own(new Application(new Demo(), settings));
            watchCopy(camel);

            print("%nFollowing the binlog from %s", camel.status("shop").currentPosition());
            for (String change : Shop.CHANGES) {
                print("> %s", change);
                server.execute(change);
                camel.catchUp("shop");
            }
            camel.close();

            print("%nKeeping the second server equal to the first");
            List<String> target =
                    server.asSource("target.port=" + servers.get(1).port());
            showVerifiedCopy(tour.own(new Application(new SecondServer(), target)), server);
        }
        print("%nDone. The servers and their files are gone.");
    }

    private static void showVerifiedCopy(Application camel, ThrowawayServer source) throws Exception {
        watchCopy(camel);
        String change = "UPDATE shop.orders SET status = 'shipped' WHERE id <= 1000";
        print("> %s", change);
        source.execute(change);
        camel.catchUp("shop");

        print("%nVerifying the copy, row by row");
        Verification result = camel.template().requestBody("mysql-cdc:shop?action=verify", null, Verification.class);
        for (Verification.Table table : result.tables()) {
            print(
                    "  %-9s %,7d rows: %d missing, %d extra, %d different",
                    table.table(), table.rows(), table.missing(), table.extra(), table.different());
        }
        if (!result.equal()) {
            throw new IllegalStateException("The copy is not equal: " + result);
        }
        print("  Verified: all %,d rows are equal", result.rows());
    }

    private static void watchCopy(Application camel) throws InterruptedException {
        long shown = 0;
        CaptureStatus status;
        do {
            Thread.sleep(100);
            status = camel.status("shop");
            List<TableProgress> tables = status.tables();
            long rows = tables.stream().mapToLong(TableProgress::rows).sum();
            int filled = (int) (BAR * rows / ROWS);
            if (filled >= shown + 2 || (filled == BAR && shown < BAR)) {
                shown = filled;
                print(
                        "  [%s%s] %,7d rows, %2d chunks done",
                        "#".repeat(filled),
                        ".".repeat(BAR - filled),
                        rows,
                        tables.stream().mapToInt(TableProgress::chunksDone).sum());
            }
        } while (!status.caughtUp());
        for (TableProgress table : status.tables()) {
            print("  Copied %-9s %,7d rows; chunks: %d", table.table(), table.rows(), table.chunks());
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
