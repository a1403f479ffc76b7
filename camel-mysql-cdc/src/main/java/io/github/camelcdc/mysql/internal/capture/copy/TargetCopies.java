package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.capture.ledger.CopyStatus;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.ledger.TableAction;
import io.github.camelcdc.mysql.internal.capture.tables.TargetStructure;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Begins and ends copies on a target, on the stream's thread.
 *
 * <p>A cascade that the target cannot follow has its table copied again. If that copy started over at each further one, it
 * might never end. So it goes on, is taken in although some rows are out of date, and is then followed by another.
 */
public final class TargetCopies {
    private final TargetStructure target;
    private final Ledger ledger;
    private final Runnable storeCheckpoint;
    private final Set<TableId> cascadesExpected = new HashSet<>();
    private final Set<TableId> outdated = new HashSet<>();

    public TargetCopies(TargetStructure target, Ledger ledger, Runnable storeCheckpoint) {
        this.target = target;
        this.ledger = ledger;
        this.storeCheckpoint = storeCheckpoint;
        // An earlier session may have let any of these go on.
        ledger.copyProgress().stream()
                .map(CopyStatus::table)
                .filter(target::toleratesStaleRows)
                .forEach(outdated::add);
    }

    /**
     * Notes a cascade that the target cannot follow. Returns false if the table's copy must start again at once.
     *
     * @param changesKey whether it may have moved rows into a range that is yet to be copied
     */
    public boolean defer(TableId table, boolean changesKey) {
        cascadesExpected.add(table);
        boolean goesOn = !changesKey && target.toleratesStaleRows(table);
        if (goesOn) {
            outdated.add(table);
        }
        return goesOn;
    }

    public boolean isOutdated(TableId table) {
        return outdated.contains(table);
    }

    void begin(TableDefinition table) {
        boolean followsOutdated = outdated.remove(table.id());
        target.beginCopy(table, cascadesExpected.remove(table.id()) || followsOutdated);
    }

    /** Returns false if another copy of the table has been scheduled. */
    boolean end(TableId table) {
        boolean again = outdated.contains(table);
        if (again) {
            ledger.apply(List.of(new TableAction.Recopy(table)), ledger.position());
        }
        if (again || target.isStaged(table)) {
            storeCheckpoint.run();
        }
        target.endCopy(table, again);
        return !again;
    }
}
