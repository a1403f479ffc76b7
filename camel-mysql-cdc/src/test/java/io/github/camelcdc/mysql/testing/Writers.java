package io.github.camelcdc.mysql.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Seeded writers that insert, update, re-key and delete until they are closed. They outlast a server's restart. */
public final class Writers implements AutoCloseable {
    private static final int MAX_TRANSACTIONS = 500_000;
    private static final Set<Integer> RACES = Set.of(1062, 1205, 1213);

    private final List<Thread> threads = new ArrayList<>();
    private final AtomicInteger commits = new AtomicInteger();
    private volatile boolean closed;
    private volatile Exception failure;

    public Writers(TestServer server, String database, List<Shape> shapes, int rows, long seed, int pauseMillis) {
        for (int i = 0; i < 3; i++) {
            Random random = new Random(seed + i);
            Thread thread =
                    new Thread(() -> write(server, database, shapes, 2 * rows, random, pauseMillis), "writer-" + i);
            threads.add(thread);
            thread.start();
        }
        TestCapture.await(() -> commits.get() > 10 || failure != null);
    }

    private void write(
            TestServer server, String database, List<Shape> shapes, int span, Random random, int pauseMillis) {
        while (!closed && failure == null && commits.get() < MAX_TRANSACTIONS) {
            try (Connection connection = server.connect(database)) {
                connection.setAutoCommit(false);
                while (!closed && commits.get() < MAX_TRANSACTIONS) {
                    transaction(connection, shapes.get(random.nextInt(shapes.size())), span, random);
                    pause(pauseMillis);
                }
            } catch (SQLException e) {
                if (e.getErrorCode() == 1064 || e.getErrorCode() == 1054 || e.getErrorCode() == 1146) {
                    failure = e;
                }
                pause(50);
            }
        }
    }

    private void transaction(Connection connection, Shape shape, int span, Random random) throws SQLException {
        try {
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                Sql.execute(connection, statement(shape, span, random));
            }
            connection.commit();
            commits.incrementAndGet();
        } catch (SQLException e) {
            if (!RACES.contains(e.getErrorCode())) {
                throw e;
            }
            connection.rollback();
        }
    }

    private static String statement(Shape shape, int span, Random random) {
        int row = random.nextInt(span);
        String where = " WHERE " + shape.keyOf(row, " AND ");
        String update = "UPDATE " + shape.name() + " SET ";
        return switch (random.nextInt(8)) {
            case 0, 1 -> shape.insert(row);
            case 2 -> "DELETE FROM " + shape.name() + where;
            case 3, 4 -> update + shape.keyOf(random.nextInt(span), ", ") + where;
            case 5 -> update + (shape.equals(Shape.TEXT) ? "id = UPPER(id), " : "") + "n = n + 1" + where;
            default -> update + "n = n + 1" + where;
        };
    }

    private static void pause(int millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws InterruptedException {
        closed = true;
        for (Thread thread : threads) {
            thread.join();
        }
        assertThat(failure).isNull();
    }
}
