package io.github.camelcdc.mysql.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** What the JDBC store must do on every database, beyond what all stores do. */
abstract class JdbcStoreContract extends StoreContract {
    private static final AtomicInteger TABLES = new AtomicInteger();

    final String table = "Checkpoints-" + TABLES.incrementAndGet();

    abstract int port();

    /** Unpooled connections to a port on loopback. */
    abstract DataSource dataSource(int port);

    @Override
    CheckpointStore store(String capture) {
        return new JdbcStore(dataSource(port()), table, capture);
    }

    @Test
    void newestOpenerTakesOverAndTheDeposedOneCannotWrite() {
        CheckpointStore leader = store("shop");
        leader.open();
        leader.save("leader's");
        CheckpointStore standby = store("shop");

        assertThat(standby.open()).isEqualTo("leader's");

        assertThatThrownBy(() -> leader.save("stale"))
                .isExactlyInstanceOf(CaptureException.class)
                .hasMessageContaining("taken over");
        assertThatThrownBy(leader::verifyOwnership).hasMessageContaining("taken over");
        standby.verifyOwnership();
        assertThat(stored("shop")).isEqualTo("leader's");
    }

    @Test
    void ofSeveralFirstOpenersExactlyOneEndsUpOwner() {
        List<CheckpointStore> stores =
                Stream.generate(() -> store("shop")).limit(4).toList();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<CompletableFuture<Throwable>> openings = stores.stream()
                .map(store -> CompletableFuture.supplyAsync(() -> catchThrowable(store::open), threads))
                .toList();
        threads.shutdown();
        assertThat(openings.stream().map(CompletableFuture::join))
                .allMatch(fault -> fault == null || fault.getMessage().contains("taken over"));
        assertThat(stores)
                .filteredOn(store -> catchThrowable(() -> store.save("mine")) == null)
                .hasSize(1);
    }

    @Test
    void poolWithoutAutocommitWorks() {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(dataSource(port()));
            pool.setAutoCommit(false);
            pool.setMaximumPoolSize(1);
            CheckpointStore store = new JdbcStore(pool, table, "shop");
            store.open();
            store.save("committed");
            assertThat(stored("shop")).isEqualTo("committed");
        }
    }

    @Test
    void databaseThatIsDownMayPass() {
        CheckpointStore store;
        try (Proxy proxy = new Proxy(port())) {
            store = new JdbcStore(dataSource(proxy.port()), table, "shop");
            store.open();
        }
        assertThatThrownBy(() -> store.save("text")).isInstanceOf(UnavailableException.class);
    }

    @Test
    void tableOfAnotherShapeIsRefused() throws SQLException {
        try (Connection connection = dataSource(port()).getConnection()) {
            Sql.execute(connection, "CREATE TABLE unrelated (id INT)");
        }
        assertThatThrownBy(() -> new JdbcStore(dataSource(port()), "unrelated", "shop").open())
                .isExactlyInstanceOf(CaptureException.class)
                .hasMessageContaining("with the columns");
    }
}
