package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.capture.ledger.LedgerView;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;

/** What the work on a target's tables shares for as long as one session of the capture lasts. */
record SchemaSession(
        TargetDatabase database, ProgressTable progress, TablePlans plans, LedgerView ledger, KnownTables known) {
    TableKeeper keeperOn(TargetConnection connection) {
        TableInspector inspector = TableInspector.on(connection, database, progress, plans);
        return TableKeeper.of(
                new DdlRunner(connection, plans.ddl(), inspector.records(), known, progress::requireOwner),
                ledger,
                inspector);
    }
}
