package io.github.camelcdc.mysql.internal.schema.tracker;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_BAD_TABLE_ERROR;

import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.Move;
import io.github.camelcdc.mysql.internal.schema.Partitioning;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.UnknownDefinitionException;
import io.github.camelcdc.mysql.internal.schema.ddl.CharsetClause;
import io.github.camelcdc.mysql.internal.schema.ddl.Clause;
import io.github.camelcdc.mysql.internal.schema.ddl.DdlException;
import io.github.camelcdc.mysql.internal.schema.ddl.PartitionBound;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlMode;
import io.github.camelcdc.mysql.internal.schema.ddl.Statement;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What each kind of statement does to the schema. One instance applies one statement. */
final class StatementRules {

    private final SchemaDraft draft;
    private final ServerRules server;
    private final ColumnRules columns;
    private final LoggedStatement logged;
    private final TemporaryTableRules temporary;

    StatementRules(SchemaDraft draft, ServerRules server, ColumnRules columns, LoggedStatement logged) {
        this.draft = draft;
        this.server = server;
        this.columns = columns;
        this.logged = logged;
        this.temporary = new TemporaryTableRules(draft, logged.execution());
    }

    void apply(Statement statement) {
        if (statement instanceof Statement.CreateTable create) {
            create(draft.name(create.table()), create.ifNotExists(), () -> define(create));
        } else if (statement instanceof Statement.CreateLike create) {
            TableId table = draft.name(create.table());
            TableId model = draft.name(create.model());
            draft.report(new Move(model, table, Map.of()));
            create(table, create.ifNotExists(), () -> copyOf(model));
        } else if (statement instanceof Statement.CreateFromQuery create) {
            create(draft.name(create.table()), create.ifNotExists(), () -> known(null));
        } else if (statement instanceof Statement.CreateTemporary create) {
            temporary.create(draft.name(create.table()));
        } else if (statement instanceof Statement.DropTemporary drop) {
            drop.tables().forEach(table -> temporary.drop(draft.name(table)));
        } else if (statement instanceof Statement.AlterTable alter) {
            alter(alter);
        } else if (statement instanceof Statement.MovePartition move) {
            movePartition(move);
        } else if (statement instanceof Statement.RenameTables rename) {
            rename(rename);
        } else if (statement instanceof Statement.DropTables drop) {
            drop.tables().forEach(table -> drop(draft.name(table)));
        } else if (statement instanceof Statement.Truncate truncate) {
            truncate(draft.name(truncate.table()));
        } else if (statement instanceof Statement.DeleteAll delete) {
            deleteAll(draft.name(delete.table()));
        } else if (statement instanceof Statement.RepairTables repair) {
            repair.tables().forEach(table -> repair(draft.name(table)));
        } else if (statement instanceof Statement.CreateTrigger create) {
            new MigrationMarks(draft).onCreateTrigger(create.name(), draft.name(create.table()), logged.sql());
        } else if (statement instanceof Statement.DropTrigger drop) {
            new MigrationMarks(draft).onDropTrigger(drop.name());
        } else if (statement instanceof Statement.Write write) {
            write.targets().forEach(this::write);
        } else if (statement instanceof Statement.CreateDatabase create) {
            createDatabase(draft.databaseName(create.name()), create);
        } else if (statement instanceof Statement.AlterDatabase alter) {
            String database = draft.databaseName(alter.name());
            setCollation(database, alter.charset(), () -> known(draft.collationOf(database)));
        } else if (statement instanceof Statement.DropDatabase drop) {
            dropDatabase(draft.databaseName(drop.name()));
        } else if (statement instanceof Statement.Unreadable unreadable) {
            unreadable.mentioned().stream()
                    .map(draft::name)
                    .filter(draft.tables()::contains)
                    .forEach(table -> draft.report(new Effect.NotUnderstood(table, unreadable.reason())));
        }
        new HalfSwaps(draft).reportAbandoned();
    }

    private void create(TableId table, boolean ifNotExists, Supplier<TableDefinition> definition) {
        if (!draft.tracks(table)) {
            return;
        }
        if (ifNotExists && draft.definition(table) != null) {
            if (new HalfSwaps(draft).mayBeHalfSwapped(table)) {
                doubt(table);
            }
            return;
        }
        draft.drop(table);
        attempt(table, () -> {
            draft.define(table, definition.get());
            draft.report(new Effect.Created(table));
        });
    }

    private TableDefinition define(Statement.CreateTable create) {
        if (create.mayOmitCharset() && logged.execution().threadSpecific()) {
            throw new UnknownDefinitionException();
        }
        TableDefinition empty = new TableDefinition(
                draft.name(create.table()),
                List.of(),
                List.of(),
                "",
                server.defaultEngine(),
                Partitioning.NONE,
                List.of(),
                true);
        return edit(empty, create.clauses().get()).after();
    }

    /**
     * The definition that CREATE TABLE LIKE gives. The server derives it again, as it does for an ALTER. It is unknown
     * if the model may be a temporary table.
     */
    private TableDefinition copyOf(TableId model) {
        TableDefinition definition = logged.execution().threadSpecific() ? null : draft.definition(model);
        return edit(known(definition).withForeignKeys(List.of()), List.of(new Clause.Untracked()))
                .after();
    }

    private void alter(Statement.AlterTable alter) {
        TableId table = draft.name(alter.table());
        TableId target = alter.newName() == null ? table : draft.name(alter.newName());
        TableDefinition old = draft.definition(table);
        if (temporary.isTemporary(table)) {
            temporary.rename(table, target);
            return;
        }
        if (alter.ifExists() && old == null && draft.tracks(table)) {
            return;
        }
        draft.report(new Move(table, target, alter.renamedColumns()));
        boolean inDoubt =
                temporary.mayHaveAlteredTemporary() || logged.execution().errorCode() != 0;
        boolean mayLoseForeignKeys = !target.equals(table)
                && columns.definitions().losesForeignKeysInCopyingRename()
                && alter.doesMoreThanRename();
        if (inDoubt) {
            doubt(table);
            if (!target.equals(table)) {
                draft.report(new Effect.Unknown(target));
            }
        } else if (!target.equals(table)) {
            alterAndRename(table, target, alter, mayLoseForeignKeys);
        } else if (draft.tracks(table)) {
            attempt(table, () -> alter(known(old), alter.clauses().get()));
        }
        new ParentRenames(Map.of(table, target), alter.renamedColumns(), !inDoubt && !mayLoseForeignKeys).apply(draft);
    }

    private void alterAndRename(TableId table, TableId target, Statement.AlterTable alter, boolean mayLoseForeignKeys) {
        TableDefinition old = draft.definition(table);
        Renames renames = new Renames(draft, server);
        renames.add(table, target, false);
        if (old == null || !draft.tracks(target)) {
            renames.apply(origin -> null);
            return;
        }
        Function<TableId, @Nullable TableDefinition> altered = origin -> {
            TableDefinition after =
                    edit(old, target.database(), alter.clauses().get()).after();
            return after.certainOnlyIf(
                    !mayLoseForeignKeys || after.relativeForeignKeys().isEmpty());
        };
        if (!attempt(target, () -> renames.apply(altered))) {
            draft.drop(table);
        }
    }

    private void alter(TableDefinition old, List<Clause> clauses) {
        Alteration alteration = edit(old, clauses);
        draft.define(old.id(), alteration.after());
        draft.report(alteration.effectOfStatement(clauses, server, new SqlMode(logged.sqlMode())));
    }

    private void rename(Statement.RenameTables statement) {
        boolean mayBeTemporary = server.dialect().logsRenamesOfTemporaryTables();
        Renames renames = new Renames(draft, server);
        for (Statement.Rename each : statement.renames()) {
            renames.add(draft.name(each.from()), draft.name(each.to()), statement.ifExists());
        }
        renames.reportMoves();
        boolean inDoubt = mayBeTemporary && (temporary.forgetRenamed(statement.renames()) || !renames.isMigration());
        if (inDoubt) {
            renames.applyInDoubt();
        } else {
            renames.apply(draft::definition);
        }
        new ParentRenames(renames.newNames(), Map.of(), !inDoubt).apply(draft);
    }

    /** MySQL 5.7 lists every table of a DROP that failed for some. If the error is only that a table did not exist, the other tables were dropped. */
    private void drop(TableId table) {
        int error = logged.execution().errorCode();
        if (error == 0 || error == ER_BAD_TABLE_ERROR) {
            draft.drop(table);
        } else {
            doubt(table);
        }
    }

    private void truncate(TableId table) {
        if (temporary.isTemporary(table)) {
            return;
        }
        if (draft.definition(table) != null) {
            draft.report(new Effect.Emptied(table));
        }
        if (temporary.mayBeTemporary()) {
            doubt(table);
        } else if (draft.definition(table) == null) {
            draft.report(new Effect.Unknown(table));
        }
    }

    /** REPAIR TABLE discards the rows that it cannot read. It does not apply to InnoDB. */
    private void repair(TableId table) {
        TableDefinition definition = draft.definition(table);
        if (definition != null && !definition.transactional()) {
            draft.report(new Effect.RowsInDoubt(table));
        }
    }

    private void deleteAll(TableId table) {
        TableDefinition definition = draft.definition(table);
        if (definition != null && definition.engine().equals("memory")) {
            truncate(table);
        } else {
            write(new Statement.Target(table, null));
        }
    }

    /**
     * Has a known table read from information_schema and copied again, because the statement's effect on it is unknown.
     */
    private void doubt(TableId table) {
        if (draft.definition(table) != null) {
            draft.report(new Effect.Unknown(table));
        }
    }

    private void movePartition(Statement.MovePartition move) {
        TableId table = draft.name(move.table());
        TableId other = draft.name(move.other());
        TableDefinition definition = draft.definition(table);
        List<String> partition = List.of(move.partition());
        String reason = (move.direction() == Statement.Direction.EXCHANGE ? "EXCHANGE PARTITION" : "CONVERT")
                + " moves rows between " + table + " and " + other + " without logging them";
        draft.report(new Effect.Unlogged(table, reason));
        if (move.direction() == Statement.Direction.FROM_TABLE) {
            changePartitions(
                    definition,
                    new Clause.ChangePartitions(List.of(), List.of(new PartitionBound(move.partition(), "")), false));
            draft.report(new Move(other, table, Map.of()));
            draft.drop(other);
            return;
        }
        if (move.direction() == Statement.Direction.TO_TABLE) {
            changePartitions(definition, new Clause.DropPartitions(partition, false));
            draft.report(new Move(table, other, Map.of()));
            Clause unpartitioned = new Clause.PartitionBy("", "", List.of());
            draft.define(
                    other,
                    definition == null
                            ? null
                            : edit(definition, List.of(unpartitioned)).after());
        }
        draft.report(new Effect.Unlogged(other, reason));
    }

    private void changePartitions(@Nullable TableDefinition definition, Clause change) {
        if (definition != null) {
            draft.define(definition.id(), edit(definition, List.of(change)).after());
        }
    }

    private void write(Statement.Target target) {
        TableDefinition table = draft.definition(draft.name(target.table()));
        if (table == null
                || temporary.isTemporary(table.id())
                || (target.column() != null && table.indexOf(target.column()) < 0)) {
            return;
        }
        draft.report(
                temporary.mayBeTemporary()
                        ? new Effect.Unknown(table.id())
                        : new Effect.Unlogged(table.id(), "a session wrote to it with binlog_format other than ROW"));
    }

    private void createDatabase(String database, Statement.CreateDatabase create) {
        if (create.replace()) {
            dropDatabase(database);
        }
        if (!create.ifNotExists() || draft.collationOf(database) == null) {
            setCollation(database, create.charset(), this::serverCollation);
        }
    }

    private void dropDatabase(String database) {
        draft.tables().stream()
                .filter(table -> table.database().equals(database))
                .forEach(draft::drop);
        draft.setCollation(database, null);
    }

    private void setCollation(String database, CharsetClause charset, Supplier<String> current) {
        try {
            draft.setCollation(database, columns.collations().resolve(charset, current, this::serverCollation));
        } catch (DdlException | UnknownDefinitionException e) {
            // An unknown collation is harmless until a table inherits it, and that table's definition is then unknown.
            draft.setCollation(database, null);
        }
    }

    private String serverCollation() {
        return known(server.collations().byId().get(logged.serverCollation()));
    }

    private Alteration edit(TableDefinition old, List<Clause> clauses) {
        return edit(old, old.id().database(), clauses);
    }

    /** @param database where the table is after the statement */
    private Alteration edit(TableDefinition old, String database, List<Clause> clauses) {
        Supplier<String> inherited = () -> known(draft.collationOf(old.id().database()));
        return new TableEditor(server, columns, old, clauses, inherited)
                .edit(new ForeignKeyEditor(draft, columns.definitions(), database));
    }

    /** Derives a table's definition. If that fails, it reports the table as unknown or not understood, and returns false. */
    private boolean attempt(TableId table, Runnable work) {
        try {
            work.run();
            return true;
        } catch (UnknownDefinitionException e) {
            draft.report(new Effect.Unknown(table));
        } catch (DdlException e) {
            draft.report(new Effect.NotUnderstood(table, String.valueOf(e.getMessage())));
        } catch (IllegalArgumentException e) {
            draft.report(new Effect.NotUnderstood(table, "a number or a literal is malformed: " + e.getMessage()));
        }
        return false;
    }

    private static <T> T known(@Nullable T value) {
        if (value == null) {
            throw new UnknownDefinitionException();
        }
        return value;
    }
}
