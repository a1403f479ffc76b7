package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.connection.Refusals;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect;
import io.github.camelcdc.mysql.internal.sync.records.EarlyAdditions;
import io.github.camelcdc.mysql.internal.sync.records.PendingDdl;
import io.github.camelcdc.mysql.internal.sync.records.RecordUpdate;
import io.github.camelcdc.mysql.internal.sync.records.TableRecord;
import io.github.camelcdc.mysql.internal.sync.records.TableRecords;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Changes tables and their records atomically, on one connection.
 *
 * <p>On PostgreSQL that is a transaction. MySQL's DDL commits implicitly, so a {@link PendingDdl} is committed first.
 * The server may continue a statement after its client has died, so the session holds a lock meanwhile, which {@link
 * #recover} waits for.
 */
final class DdlRunner {
    private static final Logger LOG = LoggerFactory.getLogger(DdlRunner.class);

    private final TargetConnection connection;
    private final DdlDialect ddl;
    private final TableRecords records;
    private final KnownTables known;
    private final Consumer<TargetConnection> requireOwner;

    DdlRunner(
            TargetConnection connection,
            DdlDialect ddl,
            TableRecords records,
            KnownTables known,
            Consumer<TargetConnection> requireOwner) {
        this.connection = connection;
        this.ddl = ddl;
        this.records = records;
        this.known = known;
        this.requireOwner = requireOwner;
    }

    TargetConnection connection() {
        return connection;
    }

    DdlDialect ddl() {
        return ddl;
    }

    KnownTables known() {
        return known;
    }

    TableRecords records() {
        return records;
    }

    /** Loads the records, and resolves any DDL that an earlier session left unfinished. */
    void recover() {
        if (!exists(records.name())) {
            createRecordsTable();
        }
        holding(ownLock(), () -> {
            known.apply(new RecordUpdate(List.of(), records.entries(connection)));
            PendingDdl intent = records.intent(connection);
            if (intent != null) {
                RecordUpdate happened = outcomeOf(intent);
                records.writeIntent(connection, null);
                save(happened);
            }
        });
        known.all().forEach(this::dropLeftovers);
        connection.commit();
    }

    private RecordUpdate outcomeOf(PendingDdl intent) {
        if (intent.isOfCreations()) {
            Set<TableId> created = existing(intent.update().stored());
            return RecordUpdate.of(intent.update().stored().stream()
                    .filter(record -> created.contains(record.table().name()))
                    .toList());
        }
        return fingerprint(intent.witness()).equals(intent.fingerprint())
                ? RecordUpdate.of(List.of())
                : intent.update();
    }

    /** The names of those records' tables that exist. */
    Set<TableId> existing(List<TableRecord> tables) {
        return new TableLookup(connection, ddl)
                .existing(tables.stream().map(record -> record.table().name()).toList());
    }

    /**
     * Creates tables and stores their records, as {@link #change} does for one. Any that the target refuses, and those after it, get no
     * record.
     */
    void createMany(List<TableRecord> tables) {
        Runnable creation = () -> {
            if (!ddl.isTransactional()) {
                requireOwner.accept(connection);
                records.writeIntent(connection, PendingDdl.ofCreations(tables));
                connection.commit();
            }
            List<List<String>> statements = tables.stream()
                    .map(record ->
                            ddl.create(record.table().name(), record.table().layout(ddl)))
                    .toList();
            int created = connection.runWithoutTimeLimit("create tables", jdbc -> ddl.runMany(jdbc, statements));
            if (!ddl.isTransactional()) {
                records.writeIntent(connection, null);
            }
            save(RecordUpdate.of(tables.subList(0, created)));
        };
        if (ddl.isTransactional()) {
            creation.run();
        } else {
            holding(ownLock(), creation);
        }
    }

    boolean exists(TableId table) {
        return new TableLookup(connection, ddl).exists(table);
    }

    /** As {@link DdlDialect#prepareTypes}. It commits. */
    void prepareTypes(TableModel model, @Nullable TableModel before) {
        List<String> statements = ddl.prepareTypes(model, before);
        if (!statements.isEmpty()) {
            execute("prepare the column types for " + model.source().id(), statements);
            connection.commit();
        }
    }

    /** Makes a table what its record says again, if a waiting cut-over has {@linkplain EarlyAdditions added} to it. */
    void undoEarlyAdditions(TableRecord record) {
        new EarlyAdditions(records).undo(connection, record.table().name());
    }

    boolean hasDependents(TableId table) {
        return connection.run("look for what depends on " + table, jdbc -> ddl.hasDependents(jdbc, table));
    }

    ExistingTable inspect(TableId table) {
        ExistingTable found = new TableLookup(connection, ddl).definition(table);
        if (found == null) {
            throw new UnavailableException(
                    "The target's table " + table + " has gone. It will be made and copied again", null);
        }
        return found;
    }

    /** Commits an update, together with whatever the open transaction has written. */
    void save(RecordUpdate update) {
        saveStatement(null, update);
    }

    /** As {@link #save}, and records the position of the statement that is being followed, if one is given. */
    void saveStatement(@Nullable String position, RecordUpdate update) {
        requireOwner.accept(connection);
        records.write(connection, update, position);
        connection.commit();
        known.apply(update);
    }

    void save(TableRecord record) {
        if (!record.equals(known.of(record.source()))) {
            save(RecordUpdate.of(record));
        }
    }

    /**
     * Runs DDL and updates the records, so that after any crash both have happened or neither.
     *
     * @param witness a table whose existence or definition the DDL changes
     * @throws RefusedException with nothing changed
     */
    void change(String doing, List<String> statements, TableId witness, RecordUpdate update) {
        if (ddl.isTransactional() || statements.isEmpty()) {
            execute(doing, statements);
            save(update);
        } else {
            holding(ownLock(), () -> {
                requireOwner.accept(connection);
                records.writeIntent(connection, new PendingDdl(witness, fingerprint(witness), update));
                connection.commit();
                try {
                    execute(doing, statements);
                } catch (RefusedException e) {
                    records.writeIntent(connection, null);
                    connection.commit();
                    throw e;
                }
                records.writeIntent(connection, null);
                save(update);
            });
        }
    }

    /** Runs statements that may take hours, and commits nothing. A refusal rolls the transaction back. */
    void execute(String doing, List<String> statements) {
        try {
            connection.runWithoutTimeLimit(doing, jdbc -> {
                for (String statement : ddl.isTransactional() && statements.size() > 1
                        ? List.of(String.join(";", statements))
                        : statements) {
                    Sql.execute(jdbc, statement);
                }
                return true;
            });
        } catch (CaptureException e) {
            if (Refusals.isRefusal(ddl.sql, e)) {
                connection.rollback();
                throw new RefusedException(e);
            }
            throw e;
        }
    }

    /**
     * Creates a table's database or schema if it is missing. If it exists, the account needs no privilege to create it.
     */
    void requireDatabase(TableId table, String collation) {
        String name = table.database();
        TargetConnection.Work<Boolean> exists = jdbc -> ddl.hasDatabase(jdbc, name);
        if (!connection.run("look for " + name, exists)) {
            createUnlessRaced("create the database or schema " + name, ddl.createDatabase(name, collation), exists);
        }
    }

    void dropLeftovers(TableRecord record) {
        if (!record.leftovers().isEmpty()) {
            record.leftovers()
                    .forEach(
                            table -> execute("drop " + table, List.of("DROP TABLE IF EXISTS " + ddl.sql.quote(table))));
            save(record.withLeftovers(List.of()));
        }
    }

    /** Runs work that other captures must not do to the same table at the same time. */
    void holdingTable(TableId table, Runnable work) {
        holding("mysql-cdc-table:" + Digests.sha256(table.quoted(), 16), work);
    }

    private void createRecordsTable() {
        TableId name = records.name();
        createUnlessRaced(
                "create the records table " + name, ddl.createRecordsTable(name), jdbc -> ddl.exists(jdbc, name));
    }

    private void createUnlessRaced(String doing, String statement, TargetConnection.Work<Boolean> exists) {
        try {
            execute(doing, List.of(statement));
            connection.commit();
        } catch (RefusedException e) {
            if (!connection.run(doing, exists)) {
                throw e;
            }
        }
    }

    private String fingerprint(TableId table) {
        return connection.run("read the definition of " + table, jdbc -> ddl.fingerprint(jdbc, table));
    }

    private String ownLock() {
        return "mysql-cdc-ddl:" + Digests.sha256(records.name().quoted() + records.capture(), 16);
    }

    private void holding(String lock, Runnable work) {
        while (!connection.run("wait for another session's DDL", jdbc -> ddl.lock(jdbc, lock))) {
            LOG.info("Capture {}: waiting for DDL that another session is running on the target", records.capture());
        }
        try {
            work.run();
        } catch (RuntimeException e) {
            try {
                connection.rollback();
                unlock(lock);
            } catch (RuntimeException broken) {
                // The lock ends with the session.
                e.addSuppressed(broken);
            }
            throw e;
        }
        unlock(lock);
    }

    private void unlock(String lock) {
        connection.run("release a lock", jdbc -> {
            ddl.unlock(jdbc, lock);
            return true;
        });
    }
}
