package io.github.camelcdc.mysql.examples.benchmark;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.AsyncProcessorConverterHelper;

/**
 * The reference, which keeps no checkpoint. It copies with two {@link BareLoop}s and an exchange without headers for each
 * row, and follows the binlog with the library's own decoding.
 */
record BareContender(int port, String database, Path state) implements Contender {
    private static final int ID = 0;
    private static final int WEIGHT = 5;

    @Override
    public void markPosition() throws IOException, SQLException {
        try (Connection connection = Server.connect(port, database)) {
            Offset end =
                    Sql.list(connection, "SHOW BINARY LOGS", row -> new Offset(row.getString(1), row.getLong(2)))
                            .stream()
                            .max(Offset::compareTo)
                            .orElseThrow();
            Files.writeString(state.resolve("position"), end.toString());
        }
    }

    @Override
    public void start(Run run, Tally tally) throws Exception {
        if (run.work.copies()) {
            Consumer route = route(tally);
            long middle = tally.quota() / 2;
            new Thread(() -> copy("id <= " + middle, route)).start();
            new Thread(() -> copy("id > " + middle, route)).start();
        } else {
            follow(Offset.parse(Files.readString(state.resolve("position"))), tally);
        }
    }

    private static Consumer route(Tally tally) throws Exception {
        CamelContext context = new DefaultCamelContext();
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from("direct:rows").routeId("rows").process(exchange -> {
                    Object[] row = (Object[]) exchange.getMessage().getBody();
                    tally.row(false, (Long) row[ID], (Double) row[WEIGHT], digest(row));
                }));
        context.start();
        return context.getRoute("rows").getConsumer();
    }

    private void copy(String half, Consumer route) {
        AsyncProcessor steps = AsyncProcessorConverterHelper.convert(route.getProcessor());
        try (BareLoop loop = new BareLoop(port)) {
            loop.read("SELECT * FROM " + database + ".orders WHERE " + half, row -> {
                Exchange exchange = route.createExchange(false);
                exchange.getIn().setBody(row);
                steps.process(exchange, done -> {});
                route.releaseExchange(exchange, false);
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void follow(Offset from, Tally tally) throws Exception {
        BinaryLogClient client = new BinaryLogClient("127.0.0.1", port, "root", "");
        client.setBinlogFilename(from.file());
        client.setBinlogPosition(from.offset());
        AtomicBoolean wanted = new AtomicBoolean();
        client.registerEventListener(event -> {
            EventData data = event.getData();
            if (data instanceof TableMapEventData table) {
                wanted.set(table.getDatabase().equals(database));
            } else if (data instanceof UpdateRowsEventData updates && wanted.get()) {
                for (Map.Entry<Serializable[], Serializable[]> update : updates.getRows()) {
                    Object[] after = update.getValue();
                    tally.row(true, (Long) after[ID], (Double) after[WEIGHT], digest(update.getKey()) + digest(after));
                }
            }
        });
        client.connect(30_000);
    }

    private static int digest(Object[] row) {
        int digest = 0;
        for (Object value : row) {
            digest += Tally.digest(value);
        }
        return digest;
    }
}
