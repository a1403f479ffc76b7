package io.github.camelcdc.mysql.internal.target.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Loads rows with COPY. No other class names PostgreSQL's driver, which an application need not have. */
final class PostgresCopy {
    private static final int BUFFER_CHARS = 64 << 10;

    private PostgresCopy() {}

    /** Returns false if the connection is another driver's. */
    static boolean load(
            Connection connection, String statement, List<TargetColumn> columns, List<@Nullable Object[]> rows)
            throws SQLException {
        if (!connection.isWrapperFor(PGConnection.class)) {
            return false;
        }
        CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(statement);
        try {
            StringBuilder lines = new StringBuilder(BUFFER_CHARS + 1024);
            for (@Nullable Object[] row : rows) {
                appendLine(lines, columns, row);
                if (lines.length() >= BUFFER_CHARS) {
                    send(copy, lines);
                }
            }
            send(copy, lines);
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

    private static void appendLine(StringBuilder lines, List<TargetColumn> columns, @Nullable Object[] row) {
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            if (value == null) {
                lines.append("\\N");
            } else {
                lines.append(escaped(PostgresValues.text(columns.get(i).source(), value)));
            }
            lines.append(i == row.length - 1 ? '\n' : '\t');
        }
    }

    private static String escaped(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\\' || c < ' ') {
                return text.replace("\\", "\\\\")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\t", "\\t");
            }
        }
        return text;
    }

    private static void send(CopyIn copy, StringBuilder lines) throws SQLException {
        byte[] bytes = lines.toString().getBytes(UTF_8);
        copy.writeToCopy(bytes, 0, bytes.length);
        lines.setLength(0);
    }
}
