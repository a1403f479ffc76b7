package io.github.camelcdc.mysql.stream;

import io.github.camelcdc.mysql.testing.SqlCase;
import io.github.camelcdc.mysql.testing.TestCapture;
import io.github.camelcdc.mysql.testing.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every SQL case, through a route, against the server's own SELECT. */
@Tag("every-server")
class CasesTest {
    private final TestServer server = TestServer.shared();

    @TempDir
    Path directory;

    static List<SqlCase> all() {
        return SqlCase.all("", TestServer.shared());
    }

    static List<SqlCase> ddl() {
        return SqlCase.all("ddl-", TestServer.shared());
    }

    static Stream<SqlCase> statements() {
        return Stream.of("ddl-", "txn-temporary-", "txn-mariadb-rename-", "txn-drop-")
                .flatMap(prefix -> SqlCase.all(prefix, TestServer.shared()).stream());
    }

    static Stream<Object[]> keys() {
        return SqlCase.all("key-", TestServer.shared()).stream()
                .flatMap(each -> Stream.of(new Object[] {each, "auto"}, new Object[] {each, "tables"}));
    }

    @ParameterizedTest
    @MethodSource("all")
    void replayEqualsTheSourceWhenChangesFollowTheCopy(SqlCase sql) throws Exception {
        run(sql, "", TestCapture::catchUp, capture -> {});
    }

    @Tag("matrix")
    @Tag("matrix-on-every-server")
    @ParameterizedTest
    @MethodSource("statements")
    void replayEqualsTheSourceWhenChangesHappenWhileStopped(SqlCase sql) throws Exception {
        run(
                sql,
                "",
                capture -> {
                    capture.catchUp();
                    capture.stop();
                },
                TestCapture::start);
    }

    @Tag("matrix")
    @Tag("matrix-on-every-server")
    @ParameterizedTest
    @MethodSource("ddl")
    void replayEqualsTheSourceWhenDdlInterruptsTheCopy(SqlCase sql) throws Exception {
        run(
                sql,
                "pageSize=1&maxRowsPerSecond=40&onUnloggedChange=resnapshot",
                capture -> TestCapture.await(
                        () -> capture.count() > 0 || capture.status().caughtUp()),
                capture -> {});
    }

    @ParameterizedTest
    @MethodSource("keys")
    void historyIsExactWhenChangesMeetTinyPages(SqlCase sql, String locking) throws Exception {
        run(
                sql,
                "pageSize=7&chunksPerTable=8&snapshotLocking=" + locking,
                capture -> TestCapture.await(
                        () -> capture.count() > 50 || capture.status().caughtUp()),
                capture -> {});
    }

    private interface Moment {
        void accept(TestCapture capture) throws Exception;
    }

    private void run(SqlCase sql, String options, Moment beforeChanges, Moment afterChanges) throws Exception {
        String database = server.newDatabase();
        try (Connection connection = server.connect(database);
                TestCapture capture = new TestCapture(server, database, directory)
                        .with(sql.options())
                        .with(options)) {
            SqlCase.run(connection, sql.before());
            beforeChanges.accept(capture.start());
            SqlCase.run(connection, sql.after());
            afterChanges.accept(capture);
            // An ALTER changes rows without events, so their next before image differs from the last after image.
            if (sql.name().matches("(ddl|name)-.*|txn-partial-row-image.*")) {
                capture.assertConverges();
            } else {
                capture.assertExact();
            }
        }
    }
}
