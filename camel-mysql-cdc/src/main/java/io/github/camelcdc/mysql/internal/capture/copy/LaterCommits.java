package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;

/**
 * Counts the transactions that the stream passes after the one that it is at when this is made. The count may be too
 * low, and is never too high. One thread uses it.
 */
final class LaterCommits {
    /** The ledger also counts the transaction under way, and the three events that open and close a binlog file. */
    private static final int NOT_LATER_COMMITS = 4;

    private final Ledger ledger;
    private String file;
    private long commitsBefore;

    LaterCommits(Ledger ledger) {
        this.ledger = ledger;
        this.file = ledger.position().offset().file();
        this.commitsBefore = ledger.commits();
    }

    /** The count starts again in each binlog file, so that rotations cannot add up to look like transactions. */
    long atLeast() {
        long commits = ledger.commits();
        String currentFile = ledger.position().offset().file();
        if (!currentFile.equals(file)) {
            file = currentFile;
            commitsBefore = ledger.commits();
        }
        return Math.max(0, commits - commitsBefore - NOT_LATER_COMMITS);
    }
}
