package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A row in a MySQL, MariaDB or PostgreSQL table.
 *
 * <p>Whoever opened it last owns it: opening writes a token into the row, and a save must present that token. So a
 * standby need not wait for a dead leader's lease, and a leader that only seemed dead cannot write again. Every
 * statement commits by itself, so an instance that dies leaves no row locked.
 */
public final class JdbcStore implements CheckpointStore {
    public static final String DEFAULT_TABLE = "mysql_cdc_checkpoint";

    private static final int LONGEST_NAME = 191;
    private static final int TIMEOUT_SECONDS = 10;
    private static final Set<String> NO_SUCH_TABLE = Set.of("42S02", "42P01");

    /** The classes of SQLSTATE that waiting does not cure: bad data, login, database, schema, syntax or access. */
    private static final Pattern LASTING = Pattern.compile("(22|28|3D|3F|42)...");

    private final DataSource dataSource;
    private final String table;
    private final String capture;
    private final String token = UUID.randomUUID().toString();
    private String quotedTable = "";
    private @Nullable TableId location;
    private long revision;

    private interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    public JdbcStore(DataSource dataSource, String table, String capture) {
        if (!table.matches("([\\p{L}\\w$-]+\\.)?[\\p{L}\\w$-]+")) {
            throw new CaptureException("checkpointTable is '" + table
                    + "'; it must be table or schema.table, of letters, digits and _ $ -, without quotes");
        }
        if (capture.length() > LONGEST_NAME) {
            throw new CaptureException("The capture's name has " + capture.length()
                    + " characters; with checkpointDataSource it may have " + LONGEST_NAME);
        }
        this.dataSource = dataSource;
        this.table = table;
        this.capture = capture;
    }

    @Override
    public @Nullable String open() {
        Optional<String> text = with("open", connection -> {
            locate(connection);
            createIfMissing(connection);
            claim(connection);
            // Read only now, when the former owner can no longer write.
            return ownedValue(connection, "checkpoint");
        });
        return text.orElse(null);
    }

    @Override
    public void save(String text) {
        // The revision stops a save that timed out from landing after a later one.
        long next = ++revision;
        String sql = "UPDATE " + quotedTable + " SET checkpoint = ?, revision = ?, saved_at = CURRENT_TIMESTAMP"
                + " WHERE capture = ? AND owner = ? AND revision < ?";
        if (with("write", connection -> update(connection, sql, text, next, capture, token, next)) == 0) {
            throw deposed();
        }
    }

    @Override
    public void verifyOwnership() {
        with("check", connection -> ownedValue(connection, "owner"));
    }

    /** The table's database and name, known once the store is open. */
    public TableId location() {
        return Objects.requireNonNull(location, "The store is not open");
    }

    @Override
    public String describe() {
        return "the table " + table + " under the name '" + capture + "'";
    }

    @Override
    public void close() {}

    private void locate(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        String name = database.storesLowerCaseIdentifiers() ? table.toLowerCase(Locale.ROOT) : table;
        String quote = database.getIdentifierQuoteString();
        quotedTable = quote + name.replace(".", quote + '.' + quote) + quote;
        int dot = name.indexOf('.');
        String home = dot < 0 ? Objects.requireNonNullElse(connection.getCatalog(), "") : name.substring(0, dot);
        if (home.isEmpty()) {
            throw new CaptureException("checkpointDataSource has no default database."
                    + " Name one in its URL, or set checkpointTable=<database>." + table);
        }
        location = new TableId(home, name.substring(dot + 1));
    }

    /** Looks first, so that an account without CREATE can use a table that was made for it. */
    private void createIfMissing(Connection connection) throws SQLException {
        if (exists(connection)) {
            return;
        }
        String ddl = "CREATE TABLE " + quotedTable
                + (connection.getMetaData().getDatabaseProductName().matches("MySQL|MariaDB")
                        ? " (capture VARCHAR(191) PRIMARY KEY, owner VARCHAR(36) NOT NULL, revision BIGINT NOT NULL,"
                                + " saved_at TIMESTAMP NULL, checkpoint LONGTEXT)"
                                + " ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"
                        : " (capture VARCHAR(191) PRIMARY KEY, owner VARCHAR(36) NOT NULL, revision BIGINT NOT NULL,"
                                + " saved_at TIMESTAMP WITH TIME ZONE, checkpoint TEXT)");
        try {
            update(connection, ddl);
        } catch (SQLException e) {
            // Another instance may have been quicker.
            if (exists(connection)) {
                return;
            }
            throw isLasting(e)
                    ? new CaptureException(
                            "Cannot create the checkpoint table (" + e.getMessage() + "). Run: " + ddl, e)
                    : explain("open", e);
        }
    }

    private boolean exists(Connection connection) throws SQLException {
        try (PreparedStatement statement = prepare(connection, "SELECT 1 FROM " + quotedTable + " WHERE 1 = 0")) {
            return statement.execute();
        } catch (SQLException e) {
            if (NO_SUCH_TABLE.contains(String.valueOf(e.getSQLState()))) {
                return false;
            }
            throw e;
        }
    }

    private void claim(Connection connection) throws SQLException {
        String takeOver = "UPDATE " + quotedTable + " SET owner = ?, revision = 0 WHERE capture = ?";
        if (update(connection, takeOver, token, capture) > 0) {
            return;
        }
        try {
            update(
                    connection,
                    "INSERT INTO " + quotedTable + " (owner, revision, capture) VALUES (?, 0, ?)",
                    token,
                    capture);
        } catch (SQLException e) {
            boolean duplicate = String.valueOf(e.getSQLState()).startsWith("23");
            if (!duplicate) {
                throw e;
            }
            update(connection, takeOver, token, capture);
        }
    }

    private Optional<String> ownedValue(Connection connection, String column) throws SQLException {
        String sql = "SELECT " + column + " FROM " + quotedTable + " WHERE capture = ? AND owner = ?";
        try (PreparedStatement statement = prepare(connection, sql, capture, token);
                ResultSet row = statement.executeQuery()) {
            if (!row.next()) {
                throw deposed();
            }
            return Optional.ofNullable(row.getString(1));
        }
    }

    private CaptureException deposed() {
        return new CaptureException("Another instance has taken over the checkpoint in " + describe()
                + ", or its row was deleted, so this one stops. Run one instance at a time, for example with master:,"
                + " and give different captures different names");
    }

    /** Runs work with autocommit and a network timeout, and hands the connection back as it came. */
    private <T> T with(String action, Work<T> work) {
        try (Connection connection = dataSource.getConnection()) {
            int usualTimeout = connection.getNetworkTimeout();
            boolean usualAutoCommit = connection.getAutoCommit();
            // The statement's own timeout needs a server that answers.
            connection.setNetworkTimeout(Runnable::run, (TIMEOUT_SECONDS + 5) * 1000);
            connection.setAutoCommit(true);
            try {
                return work.run(connection);
            } finally {
                restore(connection, usualAutoCommit, usualTimeout);
            }
        } catch (SQLException e) {
            throw explain(action, e);
        }
    }

    private static void restore(Connection connection, boolean autoCommit, int networkTimeout) {
        try {
            connection.setAutoCommit(autoCommit);
            connection.setNetworkTimeout(Runnable::run, networkTimeout);
        } catch (SQLException ignored) {
            // The connection is broken. What counts is whether the work got through.
        }
    }

    private CaptureException explain(String action, SQLException e) {
        String said = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        String fault = "Cannot " + action + " the checkpoint in " + describe() + " (" + said + "). ";
        if (said.contains("max_allowed_packet")) {
            return new CaptureException(fault + "Raise max_allowed_packet on that server", e);
        }
        return isLasting(e)
                ? new CaptureException(
                        fault + "The account of checkpointDataSource needs SELECT, INSERT and UPDATE on a"
                                + " table with the columns capture, owner, revision, saved_at and checkpoint",
                        e)
                : new UnavailableException(fault + "Check the database behind checkpointDataSource", e);
    }

    private static boolean isLasting(SQLException e) {
        return LASTING.matcher(String.valueOf(e.getSQLState())).matches();
    }

    private static int update(Connection connection, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values)) {
            return statement.executeUpdate();
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setQueryTimeout(TIMEOUT_SECONDS);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }
}
