package io.github.camelcdc.mysql.internal.sync.records;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.checkpoint.CheckpointStore;
import io.github.camelcdc.mysql.internal.checkpoint.CheckpointTable;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the checkpoint in the target, where it can be saved in the same transaction as rows.
 *
 * <p>The first {@code open} takes the checkpoint over from its previous owner. A later one only reads it back, after
 * ending this instance's earlier sessions, which could otherwise still commit. A save needs the owner's token and the
 * last revision, so it also notices a target that has lost commits in a crash.
 */
public final class TargetStore implements CheckpointStore {
    private final ProgressTable table;
    private final TargetDatabase database;
    private @Nullable TargetConnection joined;
    private volatile boolean claimed;
    private long revision;
    /** The parts that may hold a text. */
    private Set<Integer> filledParts = new HashSet<>();

    public TargetStore(ProgressTable table, TargetDatabase database) {
        this.table = table;
        this.database = database;
    }

    /** Whether this instance has taken the checkpoint over. Any thread may ask. */
    public boolean isClaimed() {
        return claimed;
    }

    /** Runs a save inside a connection's open transaction, and commits that transaction. */
    public void join(TargetConnection connection, Runnable save) {
        joined = connection;
        try {
            save.run();
        } finally {
            joined = null;
        }
    }

    @Override
    public @Nullable String open() {
        database.closeIdle();
        try (TargetConnection connection = database.connect()) {
            if (claimed
                    && table.root(connection)
                            .filter(table::isFromBeforeTakeOver)
                            .isEmpty()) {
                database.endSessionsOf(database.owner(), connection);
            } else {
                claim(connection);
            }
            revision = table.lockRoot(connection);
            filledParts = new HashSet<>(table.reading(connection, CheckpointTable::filledParts));
            claimed = true;
            return table.text(connection, table.capture()).orElse(null);
        }
    }

    @Override
    public Map<String, String> peek() {
        try (TargetConnection connection = database.connect()) {
            if (!table.exists(connection)) {
                return Map.of();
            }
            requireNotCutOver(connection);
            return table.reading(connection, CheckpointTable::texts);
        }
    }

    @Override
    public void save(String text) {
        inTransaction(
                connection -> {
                    if (!table.writing(
                            connection,
                            (rows, jdbc) -> rows.saveRoot(jdbc, text, database.owner(), revision, revision + 1))) {
                        table.requireOwner(connection);
                        throw table.lostCommits();
                    }
                },
                true);
        revision++;
    }

    @Override
    public @Nullable String readPart(int number) {
        try (TargetConnection connection = database.connect()) {
            return table.text(connection, table.keyOfPart(number)).orElse(null);
        }
    }

    @Override
    public void savePart(int number, String text) {
        filledParts.add(number);
        inTransaction(connection -> writeParts(connection, List.of(number), text), joined == null);
    }

    @Override
    public void clearPartsExcept(Set<Integer> kept) {
        List<Integer> unused =
                filledParts.stream().filter(part -> !kept.contains(part)).toList();
        if (!unused.isEmpty()) {
            inTransaction(connection -> writeParts(connection, unused, ""), true);
            filledParts.retainAll(kept);
        }
    }

    @Override
    public void verifyOwnership() {
        try (TargetConnection connection = database.connect()) {
            table.requireOwner(connection);
        }
    }

    @Override
    public TableId location() {
        return table.location();
    }

    @Override
    public String describe() {
        return table.describe();
    }

    @Override
    public String howToRemove() {
        return "stop the capture, set onExistingRows=repair for its next start, and run on the target: DELETE FROM "
                + database.dialect().quote(location()) + " WHERE capture = '"
                + table.capture().replace("'", "''") + "'";
    }

    @Override
    public String describePart(int number) {
        return "'" + table.keyOfPart(number) + "'";
    }

    @Override
    public void close() {
        database.close();
    }

    /**
     * Takes the checkpoint over. The former owner's sessions are ended twice: before, because one may hold the root's
     * lock, and after, because the former owner may have opened another meanwhile.
     */
    private void claim(TargetConnection connection) {
        table.create(connection);
        requireNotCutOver(connection);
        String former = table.root(connection).map(CheckpointTable.Root::owner).orElse("");
        database.endSessionsOf(former, connection);
        table.takeOver(connection);
        database.endSessionsOf(former, connection);
    }

    private void requireNotCutOver(TargetConnection connection) {
        if (table.isCutOver(connection)) {
            throw new CaptureException(table.cutOverRefusal());
        }
    }

    /**
     * Writes parts of the checkpoint. The root stays locked until the commit, so no other instance can write a part
     * meanwhile.
     */
    private void writeParts(TargetConnection connection, List<Integer> numbers, String text) {
        table.lockRoot(connection);
        table.writing(connection, (rows, jdbc) -> {
            rows.overwriteParts(jdbc, numbers, text, database.owner());
            return true;
        });
    }

    private void inTransaction(Consumer<TargetConnection> work, boolean commit) {
        TargetConnection shared = joined;
        try (TargetConnection own = shared == null ? database.connect() : null) {
            TargetConnection connection = requireNonNull(shared == null ? own : shared);
            work.accept(connection);
            if (commit) {
                connection.commit();
            }
        }
    }
}
