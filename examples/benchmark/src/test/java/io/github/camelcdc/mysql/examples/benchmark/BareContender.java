package io.github.camelcdc.mysql.examples.benchmark;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** The reference: Connector/J's {@code getObject} on two threads, or the binlog library's own decoding. */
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
            new Thread(() -> copy("SELECT * FROM orders WHERE id <= ?", tally)).start();
            new Thread(() -> copy("SELECT * FROM orders WHERE id > ?", tally)).start();
        } else {
            follow(Offset.parse(Files.readString(state.resolve("position"))), tally);
        }
    }

    private void copy(String half, Tally tally) {
        try (Connection connection = Server.connect(port, database);
                PreparedStatement query = connection.prepareStatement(half)) {
            query.setLong(1, Sql.one(connection, "SELECT MAX(id) DIV 2 FROM orders", row -> row.getLong(1)));
            query.setFetchSize(Integer.MIN_VALUE);
            ResultSet rows = query.executeQuery();
            Object[] row = new Object[rows.getMetaData().getColumnCount()];
            while (rows.next()) {
                for (int i = 0; i < row.length; i++) {
                    row[i] = rows.getObject(i + 1);
                }
                tally.row(false, (Long) row[ID], (Double) row[WEIGHT], digest(row));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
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
