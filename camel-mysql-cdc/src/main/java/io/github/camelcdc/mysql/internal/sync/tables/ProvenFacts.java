package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashSet;
import java.util.Set;

/** What a session has found out about the target, and so need not ask again for each DDL statement. The stream's thread uses it. */
final class ProvenFacts {
    /** The target's databases in which the account could read and write a table that it had created. */
    final Set<String> writableDatabases = new HashSet<>();

    /**
     * The source tables whose {@code EarlyAdditions} have been removed for the statement that is being followed. A cut-over adds none
     * until the target has that statement.
     */
    final Set<TableId> withoutEarlyAdditions = new HashSet<>();

    /** Whether the target is known to be neither the source's own server, nor its primary or replica. */
    boolean apartFromSource;
}
