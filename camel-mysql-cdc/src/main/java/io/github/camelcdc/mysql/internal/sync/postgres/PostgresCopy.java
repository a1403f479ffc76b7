package io.github.camelcdc.mysql.internal.sync.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.TargetSession;
import io.github.camelcdc.mysql.internal.sync.postgres.types.PostgresValues;
import io.github.camelcdc.mysql.internal.sync.product.BulkOutput;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.value.RowCodec;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * Loads rows with COPY. It needs PostgreSQL's own driver, and declines a connection of any other.
 */
final class PostgresCopy {
    /** The binary format's signature, and that it has no flags and no extension. */
    private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);

    /** Rows that take less heap than this are sent as text, which needs no query for the columns' types. */
    private static final int LEAST_BINARY_BYTES = 128 << 10;

    private interface Content {
        void writeTo(BulkOutput out) throws SQLException;
    }

    private PostgresCopy() {}

    /** Whether the login was answered by this server process. A pooler answers with a number of its own. */
    static boolean isDirectlyConnectedTo(Connection connection, int process) throws SQLException {
        return connection.isWrapperFor(PGConnection.class)
                && connection.unwrap(PGConnection.class).getBackendPID() == process;
    }

    /**
     * Loads rows in the faster format that can carry them. The transaction must have locked the table, so that its types
     * stay as they are. Returns false if the connection is another driver's.
     */
    static boolean load(
            Connection connection,
            String table,
            String statement,
            List<TargetColumn> columns,
            List<@Nullable Object[]> rows)
            throws SQLException {
        long bytes = (long) rows.size() * RowCodec.sizeOf(rows.get(0));
        List<BinaryField> fields = bytes < LEAST_BINARY_BYTES ? List.of() : binaryFields(connection, table, columns);
        List<@Nullable Object[]> converted = converted(columns, rows);
        boolean binary = fields.size() == columns.size() && converted.stream().allMatch(row -> areTaken(fields, row));
        return binary
                ? copy(connection, statement + " (FORMAT binary)", out -> writeBinary(out, fields, columns, converted))
                : copy(connection, statement, out -> writeText(out, columns, converted));
    }

    /** Like {@link #load}, always as text. */
    static boolean loadText(
            Connection connection, String statement, List<TargetColumn> columns, List<@Nullable Object[]> rows)
            throws SQLException {
        return copy(connection, statement, out -> writeText(out, columns, converted(columns, rows)));
    }

    /** The types that the columns have now. Those without a binary form are left out. */
    private static List<BinaryField> binaryFields(Connection connection, String table, List<TargetColumn> columns)
            throws SQLException {
        Map<String, String> readers = new HashMap<>();
        Sql.list(
                connection,
                "SELECT attname, proname FROM pg_attribute JOIN pg_type t ON t.oid = atttypid"
                        + " JOIN pg_proc p ON p.oid = typreceive WHERE attrelid = ?::regclass",
                row -> readers.put(row.getString(1), row.getString(2)),
                table);
        return columns.stream()
                .flatMap(column -> Stream.ofNullable(BinaryField.readBy(readers.getOrDefault(column.name(), ""))))
                .toList();
    }

    private static List<@Nullable Object[]> converted(List<TargetColumn> columns, List<@Nullable Object[]> rows) {
        if (columns.stream().allMatch(column -> column.conversion() == null)) {
            return rows;
        }
        List<@Nullable Object[]> converted = new ArrayList<>(rows.size());
        for (@Nullable Object[] row : rows) {
            @Nullable Object[] values = new Object[row.length];
            for (int i = 0; i < row.length; i++) {
                Object value = row[i];
                values[i] = value == null ? null : PostgresValues.converted(columns.get(i), value);
            }
            converted.add(values);
        }
        return converted;
    }

    private static boolean areTaken(List<BinaryField> fields, @Nullable Object[] row) {
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            if (value != null && !fields.get(i).takes(value)) {
                return false;
            }
        }
        return true;
    }

    private static void writeText(BulkOutput out, List<TargetColumn> columns, List<@Nullable Object[]> rows)
            throws SQLException {
        for (@Nullable Object[] row : rows) {
            out.putLine(columns, row, (column, value) -> PostgresValues.text(column.source(), value));
        }
    }

    private static void writeBinary(
            BulkOutput out, List<BinaryField> fields, List<TargetColumn> columns, List<@Nullable Object[]> rows)
            throws SQLException {
        out.put(HEADER);
        for (@Nullable Object[] row : rows) {
            writeRow(out, fields, columns, row);
        }
        out.room(Short.BYTES).putShort((short) -1);
    }

    private static void writeRow(
            BulkOutput out, List<BinaryField> fields, List<TargetColumn> columns, @Nullable Object[] row)
            throws SQLException {
        out.room(Short.BYTES).putShort((short) row.length);
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            if (value == null) {
                out.room(Integer.BYTES).putInt(-1);
            } else {
                fields.get(i).write(out, columns.get(i).source(), value);
            }
        }
    }

    private static boolean copy(Connection connection, String statement, Content content) throws SQLException {
        if (!connection.isWrapperFor(PGConnection.class)) {
            return false;
        }
        CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(statement);
        try {
            BulkOutput out = new BulkOutput((bytes, length) -> copy.writeToCopy(bytes, 0, length));
            content.writeTo(out);
            out.flush();
            copy.endCopy();
            return true;
        } catch (SQLException | RuntimeException | Error e) {
            if (copy.isActive()) {
                // A connection that is left inside a COPY would make its rollback wait for ever.
                TargetSession.abort(connection);
            }
            throw e;
        }
    }
}
