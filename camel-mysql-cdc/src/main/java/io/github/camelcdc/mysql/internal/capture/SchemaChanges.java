package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.Origin;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.Outcome;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.SnapshotMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Acts on a statement in the binlog. It first decides everything, which may stop the capture; then delivers the
 * statement's events; then changes the ledger in one step. A checkpoint thus holds all of a statement or none.
 */
final class SchemaChanges {
    private static final int MAX_QUOTED = 2000;
    private static final Pattern RENAME = Pattern.compile("(?i)\\bRENAME\\b(?!\\s+(COLUMN|INDEX|KEY)\\b)");

    private final Session session;
    private final Ledger ledger;
    private final UnloggedChanges unlogged;

    /** What one statement does to the captured tables. */
    private static final class Plan {
        final Set<TableId> touched = new LinkedHashSet<>();
        final Set<TableId> truncated = new LinkedHashSet<>();
        final List<Runnable> consequences = new ArrayList<>();
        boolean rediscover;
    }

    SchemaChanges(Session session, UnloggedChanges unlogged) {
        this.session = session;
        this.ledger = session.ledger;
        this.unlogged = unlogged;
    }

    /** Returns whether a definition must now be read from the catalogue. */
    boolean apply(Entry.Statement entry, Transaction transaction, TransactionProgress progress) {
        LoggedStatement statement = entry.statement();
        Schema before = ledger.schema();
        Outcome outcome = session.tracker.apply(before, statement);
        Set<TableId> shadows = new HashSet<>(ledger.shadows());
        Plan plan = new Plan();
        for (Effect effect : outcome.effects()) {
            TableId table = effect.table();
            if (!before.tables().containsKey(table) && session.isShadow(table)) {
                shadows.add(table);
            }
            if (!shadows.contains(table) && session.tables.filter.matches(table)) {
                plan(plan, effect, outcome.schema(), statement, transaction);
            }
        }
        shadows.retainAll(outcome.schema().tables().keySet());
        plan.touched.forEach(session::awaitQuiet);
        if (!plan.touched.isEmpty()) {
            // After the statement, a key may take another lane.
            session.outbox.drain();
        }
        deliver(plan, entry, transaction, progress);
        ledger.applyStatement(outcome.schema(), Set.copyOf(shadows), plan.consequences);
        plan.touched.forEach(session.tables::forget);
        return plan.rediscover;
    }

    private void plan(Plan plan, Effect effect, Schema after, LoggedStatement statement, Transaction transaction) {
        TableId table = effect.table();
        TableCopy copy = ledger.copyOf(table);
        boolean copying = copy != null && session.isUnfinished(copy);
        boolean knownBefore = ledger.schema().tables().containsKey(table);
        boolean mayCopy = session.settings.snapshotMode() != SnapshotMode.NO_DATA;
        Runnable restart = () -> ledger.restart(table, transaction.end());
        plan.touched.add(table);
        if (effect instanceof Effect.Created) {
            if (copy != null && !knownBefore && Discovery.mayFindExisting(statement)) {
                plan.consequences.add(() -> ledger.forgetDefinition(table));
                plan.rediscover = true;
            } else {
                plan.consequences.add(() -> ledger.empty(table));
            }
        } else if (effect instanceof Effect.Altered altered) {
            // A table that is swapped in may have other partitions, of which its definition says nothing.
            boolean moved = altered.layoutChanged()
                    || (copy != null
                            && copy.byPartition
                            && RENAME.matcher(statement.sql()).find());
            plan.consequences.add(copying && moved ? restart : () -> ledger.reshape(table, transaction.end()));
        } else if (effect instanceof Effect.Rekeyed) {
            plan.consequences.add(restart);
        } else if (effect instanceof Effect.Renamed renamed) {
            if (session.tables.filter.matches(renamed.from())
                    || (copy != null && !knownBefore)
                    || unlogged.decide(table, transaction, renamed.from() + " was renamed to " + table)
                    || copying) {
                plan.consequences.add(restart);
            }
            plan.rediscover |= !after.tables().containsKey(table);
        } else if (effect instanceof Effect.Emptied) {
            plan.truncated.add(table);
            if (knownBefore) {
                plan.consequences.add(() -> ledger.empty(table));
            }
        } else if (effect instanceof Effect.Dropped) {
            plan.truncated.add(table);
            plan.consequences.add(() -> ledger.cancel(table));
        } else if (effect instanceof Effect.Unlogged change) {
            // A copy that is under way starts again whatever the policy: its partitions may have been renumbered.
            boolean owed = copy != null && !knownBefore;
            if (owed
                    || unlogged.decide(table, transaction, change.reason() + " (" + quote(statement) + ')')
                    || copying) {
                plan.consequences.add(restart);
            }
            plan.rediscover |= !after.tables().containsKey(table);
        } else if (effect instanceof Effect.NotUnderstood failure && knownBefore) {
            unlogged.requireResnapshot(table, transaction, failure.reason() + ", in the statement " + quote(statement));
            plan.consequences.add(restart);
            plan.rediscover = true;
        } else {
            if (mayCopy || copying) {
                plan.consequences.add(knownBefore ? restart : () -> ledger.owe(table));
            }
            plan.rediscover = true;
        }
    }

    private void deliver(Plan plan, Entry.Statement entry, Transaction transaction, TransactionProgress progress) {
        Set<TableId> redefined = session.settings.includeDdl() && !plan.touched.isEmpty()
                ? session.tracker.redefines(entry.statement(), plan.touched)
                : Set.of();
        for (TableId table : plan.touched) {
            if (plan.truncated.contains(table)) {
                deliver(Operation.TRUNCATE, table, entry, transaction, progress);
            }
            if (redefined.contains(table)) {
                deliver(Operation.DDL, table, entry, transaction, progress);
            }
        }
    }

    private void deliver(
            Operation operation,
            TableId table,
            Entry.Statement entry,
            Transaction transaction,
            TransactionProgress progress) {
        // Counted apart from the table's rows, so that a stop between two events of a statement repeats neither.
        String name = table.table() + '/' + operation + '/' + progress.statements;
        TransactionProgress.Counter counter = ledger.counter(new TableId(table.database(), name));
        if (!counter.isDone(0)) {
            String part = table + "/" + operation;
            Origin origin = new Origin(
                    table, entry.offset(), transaction.gtid(), transaction.timestamp(), progress.name, part, null);
            String text = operation == Operation.DDL ? entry.statement().sql() : null;
            session.deliverAlone(Event.withoutRow(operation, origin, progress.statements, text));
            counter.markDone(0);
        }
    }

    /** DML is not quoted, because it holds values, which may be those of excluded columns. */
    private String quote(LoggedStatement statement) {
        String sql = statement.sql().strip();
        if (session.tracker
                .redefines(statement, ledger.schema().tables().keySet())
                .isEmpty()) {
            return "a statement of " + sql.length() + " characters";
        }
        return sql.length() > MAX_QUOTED ? sql.substring(0, MAX_QUOTED) + "..." : sql;
    }
}
