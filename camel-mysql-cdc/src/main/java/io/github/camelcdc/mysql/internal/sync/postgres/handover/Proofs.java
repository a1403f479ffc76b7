package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Translator;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tests translated expressions against a sample of the copied rows. It only reads. */
final class Proofs implements AutoCloseable {
    private static final int ROWS = 1000;
    private static final int ROWS_ASKED_OF_SOURCE = 5;

    /** The classes of SQLSTATE for bad data, an unsupported feature, a bad statement and one that is too complex. */
    private static final Set<String> FAULTS_OF_A_QUERY = Set.of("22", "0A", "42", "54");

    private final Connection connection;
    private final Source source;
    private final boolean readsRows;
    private final Savepoint outside;
    private final Savepoint start;

    /** The connection must be in a transaction. Until this is closed, it has the time zone in which the rows were read. */
    Proofs(Connection connection, Source source, boolean readsRows) throws SQLException {
        this.readsRows = readsRows;
        this.connection = connection;
        this.source = source;
        this.outside = connection.setSavepoint();
        Sql.execute(connection, "SET LOCAL TIME ZONE 'UTC'");
        this.start = connection.setSavepoint();
    }

    /** Why the expression does not give the values that the source computed for a column, or null if it does. */
    @Nullable
    String disproveValue(Migration.Table table, ColumnSpec column, Translator.Translation translation)
            throws SQLException {
        if (!readsRows || !hasColumns(table, translation.inputs()) || !hasColumns(table, List.of(column))) {
            return null;
        }
        String differs = "(" + translation.sql() + ") IS DISTINCT FROM " + Quoting.name(column.name());
        try {
            return Sql.one(
                            connection,
                            "SELECT EXISTS (SELECT FROM " + sample(table) + " WHERE " + differs + ')',
                            row -> row.getBoolean(1))
                    ? "PostgreSQL computes other values than the source for some of the copied rows"
                    : null;
        } catch (SQLException e) {
            return failure(e);
        }
    }

    /**
     * Why the translation of a check refuses a row that the source's check takes, or null if it does not. An old row may
     * break the check on the source too.
     */
    @Nullable
    String disproveCheck(Migration.Table table, String original, Translator.Translation translation)
            throws SQLException {
        if (!readsRows || !hasColumns(table, translation.inputs())) {
            return null;
        }
        List<ColumnSpec> key = table.layout().columns().stream()
                .filter(column -> table.model().key().contains(column.source().name())
                        && !table.model().isMasked(column.source().name()))
                .filter(column ->
                        column.type().matches("smallint|integer|bigint|numeric.*|varchar.*|text|date|timestamp"))
                .toList();
        String values = key.stream()
                .map(column -> Quoting.name(column.name()))
                .map(name -> name + "::text")
                .collect(Collectors.joining(", "));
        List<List<String>> refused;
        try {
            refused = Sql.list(
                    connection,
                    "SELECT ARRAY[" + values + "]::text[] FROM " + sample(table) + " WHERE NOT " + translation.sql()
                            + " LIMIT " + (key.isEmpty() ? 1 : ROWS_ASKED_OF_SOURCE),
                    row -> List.of((String[]) row.getArray(1).getArray()));
        } catch (SQLException e) {
            String failure = failure(e);
            // JSON_VALID is translated to a cast, which fails on an old row that is no JSON.
            return "22P02".equals(e.getSQLState()) && original.startsWith("json_valid(") ? null : failure;
        }
        for (List<String> row : refused) {
            String query = "SELECT 1 FROM " + table.id().quoted() + " WHERE NOT (" + original + ')'
                    + key.stream()
                            .map(column -> " AND " + Names.quote(column.source().name()) + " = ?")
                            .collect(Collectors.joining())
                    + " LIMIT 1";
            if (source.query(jdbc -> Sql.list(jdbc, query, found -> true, row.toArray()))
                    .isEmpty()) {
                return "PostgreSQL would refuse some of the copied rows, which the source takes";
            }
        }
        return null;
    }

    /** Whether two constants give a column the same value. */
    boolean areEqual(String one, String other, String type) throws SQLException {
        try {
            return Sql.one(
                    connection,
                    "SELECT (%s)::%s::text IS NOT DISTINCT FROM (%s)::%2$s::text"
                            .formatted(one, type.startsWith("varchar") ? "text" : type, other),
                    row -> row.getBoolean(1));
        } catch (SQLException e) {
            recover(e);
            return false;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.rollback(outside);
    }

    /** False before the first sync, and while the capture has yet to follow a change of the columns. */
    private static boolean hasColumns(Migration.Table table, List<ColumnSpec> columns) {
        ExistingTable existing = table.existing();
        return existing != null && columns.stream().allMatch(column -> existing.column(column.name()) != null);
    }

    private static String sample(Migration.Table table) {
        return "(SELECT * FROM " + Quoting.table(table.name()) + " LIMIT " + ROWS + ") AS sample";
    }

    /** The server's message may quote a row's value, so only its code is shown. */
    private String failure(SQLException fault) throws SQLException {
        recover(fault);
        return "Its translation fails on the copied rows, with SQLSTATE " + fault.getSQLState();
    }

    private void recover(SQLException fault) throws SQLException {
        String state = String.valueOf(fault.getSQLState());
        if (FAULTS_OF_A_QUERY.stream().noneMatch(state::startsWith)) {
            throw fault;
        }
        connection.rollback(start);
    }
}
