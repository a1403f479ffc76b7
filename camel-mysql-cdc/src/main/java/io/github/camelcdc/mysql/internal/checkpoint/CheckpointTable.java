package io.github.camelcdc.mysql.internal.checkpoint;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.source.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One capture's rows in a checkpoint table, and the rules by which only its latest instance writes them. The root row
 * has the capture's name as its key, and holds the owner's token and a revision. Each further piece of the checkpoint,
 * called a part, has a row too.
 *
 * <p>Whoever takes the root over last owns it, and a write must present that owner's token. So a standby need not wait
 * for a dead leader's lease, and a leader that only seemed dead cannot write again. Every write raises a revision, so
 * one that arrives late cannot replace a newer one.
 *
 * <p>Nothing here commits. {@link JdbcStore} runs each statement by itself, and a target runs them in the transaction
 * that holds its rows. No row is ever deleted, so the account needs no grant for that.
 *
 * @param quoted the table's name, as SQL
 * @param timeoutSeconds for each statement, or 0 for none
 */
public record CheckpointTable(String quoted, String capture, int timeoutSeconds) {
    public static final String DEFAULT_NAME = "mysql_cdc_checkpoint";
    /** Where a target keeps the table if its MySQL URL names no database. */
    public static final String DEFAULT_DATABASE = "mysql_cdc";

    private static final int LONGEST_CAPTURE = 191;

    /** The owner's token and the revision in the root row. */
    public record Root(String owner, long revision) {}

    /** Throws unless a table of this name can hold the checkpoint of a capture of that name. */
    public static void requireUsable(String table, String capture) {
        if (!table.matches("([\\p{L}\\w$-]+\\.)?[\\p{L}\\w$-]+")) {
            throw new CaptureException("checkpointTable is '" + table
                    + "'; it must be table or schema.table, of letters, digits and _ $ -, without quotes");
        }
        if (capture.length() > LONGEST_CAPTURE) {
            throw new CaptureException("The capture's name has " + capture.length()
                    + " characters; with checkpointDataSource or a target it may have " + LONGEST_CAPTURE);
        }
    }

    /** The key of a part's row. Parts are numbered from 1. */
    public String keyOfPart(int number) {
        return Digests.partPrefix(capture) + number;
    }

    /** Null if the capture has no root row. */
    public @Nullable Root root(Connection connection) throws SQLException {
        return first(rowOf(connection, capture, ""));
    }

    /** Locks a row until the transaction ends, and so waits for a commit that is under way. Null if there is no such row. */
    public @Nullable Root lock(Connection connection, String key) throws SQLException {
        return first(rowOf(connection, key, " FOR UPDATE"));
    }

    /** Null if there is no such row, or it has no text. */
    public @Nullable String text(Connection connection, String key) throws SQLException {
        return first(select(
                connection, "checkpoint", "capture = ? AND checkpoint IS NOT NULL", row -> row.getString(1), key));
    }

    /** The texts of the root and the parts, by their keys. One query reads them all, so that they fit together. */
    public Map<String, String> texts(Connection connection) throws SQLException {
        return select(
                        connection,
                        "capture, checkpoint",
                        "(capture = ? OR capture LIKE ?) AND checkpoint IS NOT NULL",
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        capture,
                        Digests.partPrefix(capture) + '%')
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Adds an empty row that has no owner, unless it is there. Outside autocommit, roll back if this returns false. */
    public boolean addIfAbsent(Connection connection, String key) throws SQLException {
        try {
            return !rowOf(connection, key, "").isEmpty()
                    || update(
                                    connection,
                                    "INSERT INTO " + quoted + " (capture, owner, revision) VALUES (?, '', 0)",
                                    key)
                            > 0;
        } catch (SQLException e) {
            if (!String.valueOf(e.getSQLState()).startsWith("23")) {
                throw e;
            }
            // Another instance has been quicker.
            return false;
        }
    }

    /** Sets the root's owner, unless the current owner is {@code kept}. */
    public void setOwner(Connection connection, String owner, String kept) throws SQLException {
        update(
                connection,
                "UPDATE " + quoted + " SET owner = ?, revision = revision + 1 WHERE capture = ? AND owner <> ?",
                owner,
                capture,
                kept);
    }

    /**
     * Replaces the root's text. Returns false if the root has another owner, or a revision outside those expected.
     *
     * @param least the lowest revision that the root may have now
     * @param next the revision that it gets, which must be above the one that it has
     */
    public boolean saveRoot(Connection connection, String text, String owner, long least, long next)
            throws SQLException {
        return update(
                        connection,
                        "UPDATE " + quoted + " SET checkpoint = ?, revision = ?, saved_at = CURRENT_TIMESTAMP"
                                + " WHERE capture = ? AND owner = ? AND revision >= ? AND revision < ?",
                        text,
                        next,
                        capture,
                        owner,
                        least,
                        next)
                > 0;
    }

    /** Throws unless the root is still this instance's. */
    public interface OwnerCheck {
        void run() throws SQLException;
    }

    /**
     * Reads the part's revision, then checks that the root is still ours, and then writes on condition of that
     * revision. So a write that arrives late, from a former owner or after a timeout, can only fill a part to which no
     * root refers.
     *
     * @param text empty to clear the part
     * @return false if such a late write got in first
     */
    public boolean savePart(Connection connection, int number, String text, String owner, OwnerCheck check)
            throws SQLException {
        String key = keyOfPart(number);
        Root seen = first(rowOf(connection, key, ""));
        check.run();
        if (seen == null && !addIfAbsent(connection, key)) {
            return false;
        }
        // A cleared part has no owner, so that the filled ones can be listed without reading their texts.
        return update(
                        connection,
                        "UPDATE " + quoted + " SET checkpoint = ?, owner = ?, revision = revision + 1,"
                                + " saved_at = CURRENT_TIMESTAMP WHERE capture = ? AND revision = ?",
                        text,
                        text.isEmpty() ? "" : owner,
                        key,
                        seen == null ? 0 : seen.revision())
                > 0;
    }

    /** Like {@link #savePart}, in fewer statements, for a transaction that has locked the root and found it its own. */
    public void overwriteParts(Connection connection, List<Integer> numbers, String text, String owner)
            throws SQLException {
        List<String> keys = numbers.stream().map(this::keyOfPart).toList();
        String sql = "UPDATE " + quoted
                + " SET checkpoint = ?, owner = ?, revision = revision + 1, saved_at = CURRENT_TIMESTAMP WHERE capture IN (?"
                + ", ?".repeat(keys.size() - 1) + ')';
        Object[] values = Stream.concat(Stream.of(text, text.isEmpty() ? "" : owner), keys.stream())
                .toArray();
        if (update(connection, sql, values) < keys.size() && !text.isEmpty()) {
            for (String key : keys) {
                addIfAbsent(connection, key);
            }
            update(connection, sql, values);
        }
    }

    /** The numbers of the parts that hold a text. */
    public List<Integer> filledParts(Connection connection) throws SQLException {
        String prefix = Digests.partPrefix(capture);
        return select(connection, "capture", "capture LIKE ? AND owner <> ''", row -> row.getString(1), prefix + '%')
                .stream()
                .filter(key -> key.matches(Pattern.quote(prefix) + "\\d{1,9}"))
                .map(key -> Integer.valueOf(key.substring(prefix.length())))
                .toList();
    }

    /** The error for an instance that no longer owns the root. {@code place} says where the checkpoint is. */
    public static CaptureException deposed(String place) {
        return new CaptureException("Another instance has taken over the checkpoint in " + place
                + ", or its row was deleted, so this one stops. Run one instance at a time, for example with master:,"
                + " and give different captures different names");
    }

    private List<Root> rowOf(Connection connection, String key, String ending) throws SQLException {
        return select(
                connection,
                "owner, revision",
                "capture = ?" + ending,
                row -> new Root(row.getString(1), row.getLong(2)),
                key);
    }

    private <T> List<T> select(
            Connection connection, String columns, String condition, Sql.RowMapper<T> mapper, Object... values)
            throws SQLException {
        try (PreparedStatement statement =
                        prepare(connection, "SELECT " + columns + " FROM " + quoted + " WHERE " + condition, values);
                ResultSet rows = statement.executeQuery()) {
            List<T> found = new ArrayList<>();
            while (rows.next()) {
                found.add(mapper.map(rows));
            }
            return found;
        }
    }

    private int update(Connection connection, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values)) {
            return statement.executeUpdate();
        }
    }

    private PreparedStatement prepare(Connection connection, String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setQueryTimeout(timeoutSeconds);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    private static <T> @Nullable T first(List<T> rows) {
        return rows.isEmpty() ? null : rows.get(0);
    }
}
