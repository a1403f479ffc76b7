package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.write.Digest;
import io.github.camelcdc.mysql.model.Verification;
import java.util.HashSet;
import java.util.Set;

/**
 * The first pass over a table without a key: it reads each side once, and compares them as multisets of rows. One
 * worker uses it.
 */
final class KeylessScan {
    /** The batch size of a recheck. It is large, because each recheck reads both tables again. */
    private static final int DIGESTS_PER_RECHECK = 25_000;

    private final TableComparison table;
    private final SourceAndTarget sides;
    private final boolean repair;
    private long rows;

    /**
     * The rows that may have changed between the reads of the two sides; all of them are rechecked. Such a change can
     * mask a missing or an extra copy of a row without fixing it, whereas in a table with a key a change overwrites the
     * wrong row.
     */
    private final Set<Digest> changed = new HashSet<>();

    KeylessScan(TableComparison table, SourceAndTarget sides, boolean repair) {
        this.table = table;
        this.sides = sides;
        this.repair = repair;
    }

    void run(SourceRows source) {
        source.awaitTurn();
        try (DigestBalance balance = table.attempt(pair -> weigh(pair, source))) {
            Set<Digest> suspects = new HashSet<>(changed);
            boolean more = true;
            while (more) {
                Set<Digest> unbalanced = balance.nextUnbalanced();
                more = !unbalanced.isEmpty();
                unbalanced.stream().filter(digest -> !changed.contains(digest)).forEach(suspects::add);
                if (!more || suspects.size() >= DIGESTS_PER_RECHECK) {
                    new KeylessRecheck(table, sides, source, repair, suspects).run();
                    suspects.clear();
                }
            }
        }
    }

    private DigestBalance weigh(TablePair pair, SourceRows source) {
        RowForm form = pair.form();
        DigestBalance balance = new DigestBalance();
        table.tally().addRows(-rows);
        rows = 0;
        changed.clear();
        try (ChangeLog.Pin unused = sides.log().pin()) {
            Offset from = sides.log().neededFrom();
            source.scan(pair, true, () -> {}, row -> {
                if (form.identityOf(row) instanceof Digest digest) {
                    rows++;
                    table.tally().addRows(1);
                    if (pair.lacking().isEmpty()) {
                        balance.add(digest, 1);
                    }
                }
            });
            sides.pausePoints().reached(PausePoints.Point.SOURCE_READ);
            if (!pair.lacking().isEmpty()) {
                table.tally()
                        .add(pair.lacksTable() ? Verification.Kind.MISSING : Verification.Kind.DIFFERENT, rows, false);
                return balance;
            }
            try (TargetConnection connection = sides.database().connect()) {
                new TargetRows(connection, pair).all(row -> {
                    if (pair.owns(row)) {
                        balance.add(form.digestOf(row), -1);
                    }
                });
            }
            sides.log().identities(pair.id(), from, sides.binlog().fence()).stream()
                    .filter(Digest.class::isInstance)
                    .map(Digest.class::cast)
                    .forEach(changed::add);
            return balance;
        } catch (RuntimeException e) {
            balance.close();
            throw e;
        }
    }
}
