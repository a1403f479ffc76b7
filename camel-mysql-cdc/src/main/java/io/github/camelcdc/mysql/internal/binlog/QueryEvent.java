package io.github.camelcdc.mysql.internal.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.binlog.wire.Compression;
import io.github.camelcdc.mysql.internal.binlog.wire.Event;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlMode;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.value.Bytes;
import io.github.camelcdc.mysql.internal.value.Charsets;
import java.util.regex.Pattern;

/**
 * A binlog event that holds an SQL statement. BEGIN, COMMIT and other transaction control statements are recognised
 * from their raw bytes, because the server always spells them the same way.
 */
final class QueryEvent {
    private static final int FLAG_THREAD_SPECIFIC = 0x4;
    private static final int LOAD_DATA_FIELDS = 13;
    private static final long MARIADB_EXPLICIT_TIMESTAMP_DEFAULTS = 1 << 24;
    private static final int TOO_MANY_DATABASES = 254;
    private static final Pattern REWRITTEN =
            Pattern.compile("CREATE TABLE [^\\n]+ \\(\\n  .*\\n\\)( ENGINE=\\w+)?", Pattern.DOTALL);

    private final long threadId;
    private final boolean threadSpecific;
    private final int errorCode;
    private final long seconds;
    private final Bytes variables;
    private final Bytes database;
    private final Bytes text;

    QueryEvent(Event event) {
        Bytes in = event.body();
        seconds = event.seconds();
        threadId = in.u32();
        threadSpecific = (event.flags() & FLAG_THREAD_SPECIFIC) != 0;
        in.skip(4); // duration
        int databaseLength = in.u8();
        errorCode = in.u16();
        int variablesLength = in.u16();
        in.skip(event.type() == Event.EXECUTE_LOAD_QUERY ? LOAD_DATA_FIELDS : 0);
        variables = in.slice(variablesLength);
        database = in.slice(databaseLength);
        in.skip(1);
        text = event.type() == Event.COMPRESSED_QUERY ? new Bytes(Compression.inflate(event, in)) : in;
    }

    boolean is(String ascii) {
        return text.remaining() == ascii.length() && startsWith(ascii);
    }

    boolean startsWith(String ascii) {
        if (text.remaining() < ascii.length()) {
            return false;
        }
        for (int i = 0; i < ascii.length(); i++) {
            if (text.data()[text.position() + i] != ascii.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns the statement's text after a prefix, read as UTF-8. That is the encoding of statements that the server
     * generates.
     */
    String after(String prefix) {
        return new String(text.data(), text.position() + prefix.length(), text.remaining() - prefix.length(), UTF_8);
    }

    /**
     * Decodes the statement and its session settings. Call this only once, because it consumes the event's bytes.
     *
     * @param withRows whether the statement is part of a transaction
     */
    LoggedStatement toStatement(Charsets charsets, Dialect dialect, boolean withRows) {
        long sqlMode = 0;
        int clientCollation = 0;
        int connectionCollation = 0;
        int serverCollation = 0;
        int utf8mb4Collation = 0;
        boolean explicitTimestamps = true;
        boolean atomic = false;
        String timeZone = null;
        Integer micros = null;
        while (variables.hasMore()) {
            int code = variables.u8();
            switch (code) {
                case 0 -> {
                    long options = variables.u32();
                    explicitTimestamps = !dialect.mariaDb() || (options & MARIADB_EXPLICIT_TIMESTAMP_DEFAULTS) != 0;
                }
                case 1 -> sqlMode = variables.i64();
                case 4 -> {
                    clientCollation = variables.u16();
                    connectionCollation = variables.u16();
                    serverCollation = variables.u16();
                }
                case 5 -> timeZone = variables.utf8(variables.u8());
                case 13, 128 -> micros = variables.u24();
                case 16 -> explicitTimestamps = variables.u8() != 0;
                case 17 -> { // the XID of MySQL's atomic DDL
                    variables.skip(8);
                    atomic = true;
                }
                case 18 -> utf8mb4Collation = variables.u16();
                default -> skipVariable(code);
            }
        }
        String sql = after("");

        if (isRewritten(sql, withRows)) {
            connectionCollation = 0;
            // The server generated this text, with backslash escapes. Outside a transaction, though, it may be a
            // client's own statement of the same shape, so keep the logged sql_mode there.
            sqlMode = withRows ? new SqlMode(sqlMode).withBackslashEscapes().bits() : sqlMode;
        } else if (clientCollation != 0 && !isAscii(sql)) {
            String charset = charsets.charsetOfCollation(clientCollation);
            if (charset.equals("binary")) {
                connectionCollation = clientCollation;
            } else {
                sql = charsets.decode(charset, text.data(), text.position(), text.remaining());
            }
        }
        return new LoggedStatement(
                sql,
                database.utf8(database.remaining()),
                sqlMode,
                serverCollation,
                utf8mb4Collation,
                connectionCollation,
                explicitTimestamps,
                timeZone,
                new LoggedStatement.Execution(threadId, threadSpecific, atomic, errorCode, seconds, micros));
    }

    /**
     * Skips a status variable. Variables do not state their length, so an unknown one ends the reading. That is safe
     * because servers write newer variables last.
     */
    private void skipVariable(int code) {
        switch (code) {
            case 19, 20 -> variables.skip(1); // sql_require_primary_key, default_table_encryption
            case 7, 8 -> variables.skip(2); // lc_time_names, collation_database

            case 3, 10 -> variables.skip(4); // auto-increment settings, a relayed event's length
            case 9, 129 -> variables.skip(8); // updated tables, the XID of MariaDB's DDL
            case 6 -> variables.skip(variables.u8()); // catalog name
            case 11 -> { // the invoker's user and host
                variables.skip(variables.u8());
                variables.skip(variables.u8());
            }
            case 12 -> { // the databases that the statement changed
                int count = variables.u8();
                for (int left = count == TOO_MANY_DATABASES ? 0 : count; left > 0; ) {
                    left -= variables.u8() == 0 ? 1 : 0;
                }
            }
            default -> variables.skip(variables.remaining());
        }
    }

    /**
     * Whether the statement is the CREATE TABLE that the server generates for a CREATE TABLE ... SELECT. The server
     * writes that text in UTF-8, but labels it with the client's character set. Where it is logged separately from its
     * rows, as on MySQL 5.7, it can only be recognised by its layout.
     */
    private static boolean isRewritten(String utf8, boolean withRows) {
        return utf8.indexOf(0xfffd) < 0
                && (withRows
                        ? utf8.startsWith("CREATE ") && utf8.contains(" (\n  ")
                        : REWRITTEN.matcher(utf8).matches());
    }

    private static boolean isAscii(String sql) {
        return sql.chars().allMatch(character -> character < 0x80);
    }
}
