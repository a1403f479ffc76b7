package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.schema.ddl.CharsetClause;
import io.github.camelcdc.mysql.internal.schema.ddl.Clause;
import io.github.camelcdc.mysql.internal.schema.ddl.DdlException;
import io.github.camelcdc.mysql.internal.schema.ddl.Statement;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What each kind of statement does to the schema. One instance applies one statement. */
final class StatementRules {
    private final SchemaDraft draft;
    private final ServerRules server;
    private final ColumnRules columns;
    private final int serverCollation;

    StatementRules(SchemaDraft draft, ServerRules server, ColumnRules columns, int serverCollation) {
        this.draft = draft;
        this.server = server;
        this.columns = columns;
        this.serverCollation = serverCollation;
    }

    void apply(Statement statement) {
        if (statement instanceof Statement.CreateTable create) {
            TableId table = draft.name(create.table());
            TableDefinition empty = new TableDefinition(table, List.of(), List.of(), "", server.defaultEngine());
            create(
                    table,
                    create.ifNotExists(),
                    () -> edit(empty, create.clauses().get()).table());
        } else if (statement instanceof Statement.CreateLike create) {
            create(draft.name(create.table()), create.ifNotExists(), () -> copyOf(draft.name(create.model())));
        } else if (statement instanceof Statement.CreateFromQuery create) {
            create(draft.name(create.table()), create.ifNotExists(), () -> known(null));
        } else if (statement instanceof Statement.AlterTable alter) {
            alter(alter);
        } else if (statement instanceof Statement.MovePartition move) {
            movePartition(draft.name(move.table()), draft.name(move.other()), move.direction());
        } else if (statement instanceof Statement.RenameTables rename) {
            Renames renames = new Renames(draft);
            rename.renames()
                    .forEach(each -> renames.add(draft.name(each.from()), draft.name(each.to()), rename.ifExists()));
            renames.apply(draft::definition);
        } else if (statement instanceof Statement.DropTables drop) {
            drop.tables().forEach(table -> draft.drop(draft.name(table)));
        } else if (statement instanceof Statement.Truncate truncate) {
            TableId table = draft.name(truncate.table());
            draft.report(draft.definition(table) == null ? new Effect.Unknown(table) : new Effect.Emptied(table));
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
    }

    private void create(TableId table, boolean ifNotExists, Supplier<TableDefinition> definition) {
        if (!draft.tracks(table) || (ifNotExists && draft.definition(table) != null)) {
            return;
        }
        draft.drop(table);
        attempt(table, () -> {
            draft.define(table, definition.get());
            draft.report(new Effect.Created(table));
        });
    }

    /** The server works a copy out afresh, as it does an altered table. */
    private TableDefinition copyOf(TableId model) {
        return edit(known(draft.definition(model)), List.of(new Clause.Untracked()))
                .table();
    }

    private void alter(Statement.AlterTable alter) {
        TableId table = draft.name(alter.table());
        TableId target = alter.newName() == null ? table : draft.name(alter.newName());
        TableDefinition old = draft.definition(table);
        if (alter.ifExists() && old == null && draft.tracks(table)) {
            return;
        }
        if (!target.equals(table)) {
            Renames renames = new Renames(draft);
            renames.add(table, target, false);
            if (old == null || !draft.tracks(target)) {
                renames.apply(origin -> null);
            } else if (!attempt(
                    target,
                    () -> renames.apply(
                            origin -> edit(old, alter.clauses().get()).table()))) {
                draft.drop(table);
            }
        } else if (draft.tracks(table)) {
            attempt(table, () -> alter(known(old), alter.clauses().get()));
        }
    }

    private void alter(TableDefinition old, List<Clause> clauses) {
        TableEditor.Edit edit = edit(old, clauses);
        draft.define(old.id(), edit.table());
        List<String> losses = new ArrayList<>();
        TableEditor.only(Clause.ChangeRows.class, clauses).forEach(change -> losses.add(change.operation()));
        if (edit.table().engine().equals("blackhole") && !old.engine().equals("blackhole")) {
            losses.add("ENGINE = BLACKHOLE");
        }
        draft.report(
                losses.isEmpty()
                        ? new Effect.Altered(old.id(), edit.layoutChanged())
                        : new Effect.Unlogged(old.id(), losses.get(0) + " changes rows without logging them"));
    }

    private void movePartition(TableId table, TableId other, Statement.Direction direction) {
        String reason = (direction == Statement.Direction.EXCHANGE ? "EXCHANGE PARTITION" : "CONVERT")
                + " moves rows between " + table + " and " + other + " without logging them";
        draft.report(new Effect.Unlogged(table, reason));
        if (direction == Statement.Direction.FROM_TABLE) {
            draft.drop(other);
            return;
        }
        if (direction == Statement.Direction.TO_TABLE) {
            draft.define(other, draft.definition(table));
        }
        draft.report(new Effect.Unlogged(other, reason));
    }

    private void write(Statement.Target target) {
        TableDefinition table = draft.definition(draft.name(target.table()));
        if (table != null && (target.column() == null || table.indexOf(target.column()) >= 0)) {
            draft.report(new Effect.Unlogged(table.id(), "a session wrote to it with binlog_format other than ROW"));
        }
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
            // Harmless until a table inherits it, and then that table is unknown.
            draft.setCollation(database, null);
        }
    }

    private String serverCollation() {
        return known(server.collations().byId().get(serverCollation));
    }

    private TableEditor.Edit edit(TableDefinition old, List<Clause> clauses) {
        Supplier<String> inherited = () -> known(draft.collationOf(old.id().database()));
        return new TableEditor(server, columns, old, clauses, inherited).edit();
    }

    /** Runs work on a table, and reports it if that fails. */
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
