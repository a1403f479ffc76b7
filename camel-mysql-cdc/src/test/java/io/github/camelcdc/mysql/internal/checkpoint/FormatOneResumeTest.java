package io.github.camelcdc.mysql.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import com.mysql.cj.jdbc.MysqlDataSource;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Chunk;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint.Copy;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.sync.Products;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.testing.CaptureTestBase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.camel.support.processor.state.MemoryStateRepository;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A route takes over from the first release, which was stopped in the middle of a copy. */
@Tag("every-server")
class FormatOneResumeTest extends CaptureTestBase {
    private static final List<String> TABLES = List.of("finished", "half", "waiting");

    @ParameterizedTest
    @ValueSource(strings = {"checkpointDirectory", "checkpointDataSource", "checkpointRepository"})
    void copyGoesOnWhereItStoodAndNoChangeIsLost(String option) throws Exception {
        for (String table : TABLES) {
            sql(
                    "CREATE TABLE " + table + " (id INT PRIMARY KEY, n INT NOT NULL) COLLATE utf8mb4_bin",
                    "INSERT INTO " + table + " VALUES (1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0)");
        }
        Supplier<CheckpointStore> stores = useStore(option);
        try (CheckpointStore store = stores.get()) {
            store.open();
            store.save(FormatOneWriter.write("test", midCopy()));
        }
        sql(
                "UPDATE finished SET n = 1 WHERE id = 1",
                "UPDATE half SET n = 1 WHERE id IN (2, 3)",
                "DELETE FROM half WHERE id IN (5, 6)");

        capture.with("includeMarkers=true").start().catchUp();
        capture.restart();
        sql("INSERT INTO waiting VALUES (7, 0)");
        capture.catchUp();
        capture.stop();

        assertThat(capture.operations()).containsOnlyOnce("SNAPSHOT_COMPLETED").doesNotContain("TRUNCATE");
        assertThat(rowEvents("finished")).containsExactly("UPDATE {id=1, n=1}");
        assertThat(rowEvents("half"))
                .containsExactlyInAnyOrder(
                        "UPDATE {id=2, n=1}", "READ {id=3, n=1}", "READ {id=4, n=0}", "DELETE {id=5, n=0}");
        assertThat(rowEvents("waiting")).hasSize(7).doesNotHaveDuplicates().endsWith("INSERT {id=7, n=0}");
        try (CheckpointStore store = stores.get()) {
            assertThat(store.open()).startsWith("{\"version\":2,");
        }
    }

    /** Of the table "half", the rows 1, 2 and 5 have been delivered. */
    private Checkpoint midCopy() throws SQLException {
        List<Column> columns = Stream.of("id", "n")
                .map(name -> new Column(name, ColumnType.INT, 0, 0, false, false, null, null, List.of()))
                .toList();
        Schema schema = Schema.EMPTY
                .withCollation(
                        database,
                        server.value(
                                "SELECT default_collation_name FROM information_schema.schemata WHERE schema_name = '"
                                        + database + "'"))
                .with(TABLES.stream()
                        .map(table -> Samples.define(new TableId(database, table), columns))
                        .toList());
        List<Chunk> left =
                List.of(new Chunk(0, -1, null, List.of("2"), List.of("4")), new Chunk(1, -1, null, List.of("5"), null));
        List<Copy> copies = List.of(
                new Copy(new TableId(database, "half"), false, false, true, 3, 2, left),
                Samples.unstarted(new TableId(database, "waiting")));
        return new Checkpoint(
                positionNow(),
                null,
                database + ".*",
                new Definitions(schema, Set.of(), Map.of()),
                copies,
                true,
                true,
                "",
                Map.of());
    }

    private Position positionNow() throws SQLException {
        boolean mariaDb = server.value("SELECT VERSION()").contains("MariaDB");
        Map<String, String> fields = new HashMap<>();
        fields.put("server", server.value(mariaDb ? "SELECT CONCAT('mariadb-', @@server_id)" : "SELECT @@server_uuid"));
        if (mariaDb) {
            fields.put("gtids", server.value("SELECT @@gtid_binlog_pos"));
        }
        try (Connection connection = server.connect(database);
                Statement statement = connection.createStatement();
                ResultSet files = statement.executeQuery("SHOW BINARY LOGS")) {
            while (files.next()) {
                fields.put("offset", files.getString(1) + ':' + files.getLong(2));
            }
        }
        return Position.fromFields(fields);
    }

    private Supplier<CheckpointStore> useStore(String option) {
        if (option.equals("checkpointDirectory")) {
            return () -> new FileStore(directory, "test");
        }
        capture.with("checkpointDirectory", null).with(option + "=#store");
        if (option.equals("checkpointRepository")) {
            MemoryStateRepository repository = new MemoryStateRepository();
            capture.bean("store", repository);
            return () -> new KeyValueStore("test", repository::getState, repository::setState);
        }
        MysqlDataSource dataSource = new MysqlDataSource();
        dataSource.setUrl(server.jdbcUrl(database));
        capture.bean("store", dataSource);
        return () -> new JdbcStore(dataSource, CheckpointTable.DEFAULT_NAME, "test", Products::checkpointColumns);
    }

    private List<String> rowEvents(String table) {
        return capture.events().stream()
                .filter(event -> table.equals(event.table()) && event.key() != null)
                .map(event -> event.operation() + ' ' + (event.after() == null ? event.before() : event.after()))
                .toList();
    }
}
