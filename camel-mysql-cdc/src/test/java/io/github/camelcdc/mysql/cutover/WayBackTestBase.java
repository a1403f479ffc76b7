package io.github.camelcdc.mysql.cutover;

import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.MySqlCdcInspector;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.Finding;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;

/** A migration from {@code server}, the old one, to {@code target}, the new one, and back. */
abstract class WayBackTestBase extends WaitTestBase {
    /** Copies, cuts over and stops. The old server stays read-only. */
    protected Cutover migrate() throws Exception {
        capture.start().catchUp();
        Cutover done = cutOver();
        capture.stop();
        return done;
    }

    protected void startBack() throws Exception {
        capture.stop();
        capture.with("reverse=true").start();
    }

    protected Cutover cutBack() {
        capture.catchUp();
        target.execute("SET GLOBAL read_only = ON");
        try {
            return ask("cutover", null, Cutover.class);
        } finally {
            target.execute("SET GLOBAL read_only = OFF");
        }
    }

    protected void onNew(String... statements) {
        target.server().executeIn(database, statements);
    }

    protected List<Finding> check(boolean reverse) throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.start();
            String uri = capture.uri().replace("&reverse=true", "") + "&reverse=" + reverse;
            return new MySqlCdcInspector(context.getEndpoint(uri, MySqlCdcEndpoint.class)).check();
        }
    }

    protected List<String> problemsOfWayBack() throws Exception {
        return check(true).stream()
                .filter(finding -> finding.severity().compareTo(Finding.Severity.PROBLEM) <= 0)
                .map(finding -> finding.message() + ' ' + String.join("; ", finding.statements()))
                .toList();
    }

    /** The old server's triggers in their order, and its events. */
    protected List<String> logic() throws SQLException {
        List<String> found = onOld(
                "SELECT CONCAT_WS(' ', trigger_name, event_object_table, action_order, definer, sql_mode, collation_connection,"
                        + " database_collation, action_statement) FROM information_schema.triggers WHERE trigger_schema = DATABASE() ORDER BY trigger_name");
        found.addAll(onOld(
                "SELECT CONCAT_WS(' ', event_name, status, definer, sql_mode, time_zone, starts, event_definition)"
                        + " FROM information_schema.events WHERE event_schema = DATABASE() ORDER BY event_name"));
        return found;
    }

    protected List<String> onOld(String query) throws SQLException {
        try (Connection connection = server.connect(database)) {
            return Sql.list(
                    connection, query, row -> row.getString(row.getMetaData().getColumnCount()));
        }
    }
}
