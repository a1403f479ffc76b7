package io.github.camelcdc.mysql.internal.source;

import io.github.camelcdc.mysql.internal.CaptureException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What differs between servers. Only this class and its {@link DefinitionDialect} compare versions.
 *
 * @param version as in versioned comments: 80402 for 8.4.2
 */
public record Dialect(boolean mariaDb, int version) {
    private static final Pattern VERSION = Pattern.compile("(?:5\\.5\\.5-)?(\\d+)\\.(\\d+)\\.(\\d+)");

    /** From the text of {@code VERSION()}. */
    public static Dialect of(String text) {
        Matcher parts = VERSION.matcher(text);
        if (!parts.lookingAt()) {
            throw new CaptureException("The server calls itself '" + text + "'; MySQL or MariaDB is needed");
        }
        int version = Integer.parseInt(parts.group(1)) * 10_000
                + Integer.parseInt(parts.group(2)) * 100
                + Integer.parseInt(parts.group(3));
        return new Dialect(text.contains("MariaDB"), version);
    }

    /** The least privilege with which an account can write while {@code read_only} is on. */
    public String privilegePastReadOnly() {
        if (mariaDb) {
            return version >= 100502 ? "READ_ONLY ADMIN" : "SUPER";
        }
        return version >= 80000 ? "CONNECTION_ADMIN" : "SUPER";
    }

    /** The first second that a TIMESTAMP cannot hold, in UTC. */
    public String endOfTimestamps() {
        return mariaDb && version >= 110500 ? "2106-02-07 06:28:16" : "2038-01-19 03:14:08";
    }

    void requireSupported(String address) {
        if (version < (mariaDb ? 100300 : 50708)) {
            throw new CaptureException(address + " runs " + (mariaDb ? "MariaDB " : "MySQL ") + version / 10_000 + '.'
                    + version / 100 % 100 + '.' + version % 100 + "; MySQL 5.7.8, MariaDB 10.3 or later is needed");
        }
    }

    /** Assignments for SET that give a session REPEATABLE READ and unlimited time. */
    String isolationAndTimeLimits() {
        String isolation = version >= (mariaDb ? 110100 : 50720) ? "transaction_isolation" : "tx_isolation";
        return "@@session." + isolation + " = 'REPEATABLE-READ', "
                + (mariaDb
                        ? "max_statement_time = 0, idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0"
                        : "max_execution_time = 0");
    }

    /** Advice on how to change a global variable permanently. */
    public String howToSet(String variable, String value) {
        return mySqlSince(80000)
                ? "Run: SET PERSIST " + variable + " = " + value
                : "Put that in the server's configuration, and run: SET GLOBAL " + variable + " = " + value;
    }

    String replicaStatusQuery() {
        return mariaDb ? "SHOW ALL SLAVES STATUS" : mySqlSince(80022) ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS";
    }

    public String binlogStatusQuery() {
        return mySqlSince(80200) ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
    }

    /** Whether a recursive query's column that starts as an ENUM or SET stays one. */
    public boolean keepsEnumTypeInRecursiveQueries() {
        return mariaDb;
    }

    /** Whether row events carry the hidden columns of functional indexes. */
    public boolean logsColumnsOfFunctionalIndexes() {
        return mySqlSince(80013) && !mySqlSince(80018);
    }

    /** Whether a SELECT shows the sign of a stored negative zero. */
    public boolean showsNegativeZero() {
        return !mariaDb;
    }

    public boolean hasTwoDigitYears() {
        return mariaDb;
    }

    /** The view of information_schema that has the ID and CHARACTER_SET_NAME of every collation. */
    public String collationIdsView() {
        return mariaDb && version >= 101000 ? "COLLATION_CHARACTER_SET_APPLICABILITY" : "COLLATIONS";
    }

    /** Whether a session can choose to use indexes that are hidden from the optimizer. */
    public boolean hasInvisibleIndexes() {
        return mySqlSince(80000);
    }

    /** Whether an index pads CHAR values with spaces although comparisons in a NO PAD collation do not. */
    public boolean indexesCharPadded() {
        return mariaDb;
    }

    /** Whether the optimizer reads {@code IN (1, 1)} as {@code = 1}. */
    public boolean dropsRepeatsFromLists() {
        return mariaDb;
    }

    /** Whether information_schema shows stored statistics instead of asking the engine. */
    public boolean cachesStatistics() {
        return mySqlSince(80000);
    }

    /** Whether UUID columns reverse the groups of every value, and not only of versions 1 to 5. */
    public boolean reordersEveryUuid() {
        return version < 101105 || (version >= 110000 && version < 110003) || (version >= 110100 && version < 110102);
    }

    /** How many levels of a collation's sort weights to ask for one by one; 0 to ask for the whole. */
    public int weightLevels(String collation) {
        boolean several =
                collation.endsWith("_w2") || (collation.contains("_uca1400_") && !collation.endsWith("_ai_ci"));
        return mariaDb && several ? 3 : 0;
    }

    /** SQL for what tells this server from others. */
    public String identityExpression() {
        return mariaDb ? "CONCAT('mariadb-', @@global.server_id)" : "@@global.server_uuid";
    }

    /** Whether the events inside a transaction may lack their end offset, so that a reader must add up sizes. */
    public boolean omitsEndOffsets() {
        return mariaDb && version >= 110400;
    }

    /** Whether row events say which partition they belong to. */
    public boolean logsPartitionOfRows() {
        return mySqlSince(80016);
    }

    /** Whether ROLLBACK TO SAVEPOINT keeps the metadata locks that were taken since, as it does under a binlog. */
    public boolean keepsLocksPastSavepoint() {
        return mariaDb;
    }

    /** Whether this version can log the rows that a foreign key's action changes; see {@link Server#logsCascades}. */
    public boolean logsCascades() {
        return mySqlSince(90600);
    }

    /** Whether a setting can hide generated invisible primary keys from information_schema. */
    public boolean mayHideGeneratedKeys() {
        return mySqlSince(80030);
    }

    /** Whether a unique key that is too long for this engine becomes a hash in a hidden column. */
    public boolean hashesLongKeys(String engine) {
        return mariaDb && !engine.equals("memory");
    }

    /** Whether the server runs what is in a versioned comment. MariaDB ignores those meant for MySQL 5.7 and later. */
    public boolean runsComment(int since, boolean forMariaDb) {
        boolean forMySql = !forMariaDb && since >= 50700 && since <= 99999;
        return since <= version && (mariaDb ? !forMySql : !forMariaDb);
    }

    /** Whether a table's character set option cancels the character set and collation given before it. */
    public boolean lastCharsetOptionWins() {
        return version < 80000;
    }

    /** Whether information_schema shows the actions of foreign keys to an account that has only SELECT. */
    public boolean showsForeignKeyActionsToReaders() {
        return !mariaDb;
    }

    /** Whether the server honours DESC in an index definition, instead of ignoring it. */
    public boolean hasDescendingIndexes() {
        return version >= (mariaDb ? 100801 : 80000);
    }

    /** Whether REFERENCES in a column's definition makes a foreign key. */
    public boolean honoursInlineReferences() {
        return mariaDb || mySqlSince(90000);
    }

    /** Gives the id and the full name of every collation. */
    public String collationNamesQuery() {
        return mariaDb && version >= 101001
                ? "SELECT ID, FULL_COLLATION_NAME FROM information_schema.COLLATION_CHARACTER_SET_APPLICABILITY"
                : "SELECT ID, COLLATION_NAME FROM information_schema.COLLATIONS";
    }

    /** Whether a session's old_mode, which is not logged, decides between utf8mb3 and utf8mb4 for the name utf8. */
    public boolean letsSessionsRedefineUtf8() {
        return mariaDb && version >= 100601;
    }

    /** Whether RENAME TABLE works on a temporary table, and is then logged just as it is for a base table. */
    public boolean logsRenamesOfTemporaryTables() {
        return mariaDb;
    }

    /** Whether information_schema escapes the quotes and backslashes of a generated column's expression once more. */
    public boolean escapesExpressionsTwice() {
        return mySqlSince(80000);
    }

    /** Whether an ALTER to a smaller TEXT or BLOB cuts values off even in strict mode, as 5.7 does. */
    public boolean cutsLargeObjectsInStrictMode() {
        return !mariaDb && version < 80017;
    }

    boolean mySqlSince(int first) {
        return !mariaDb && version >= first;
    }
}
