package io.github.camelcdc.mysql.internal.inspect;

import io.github.camelcdc.mysql.internal.capture.CaptureSettings;
import io.github.camelcdc.mysql.internal.capture.SelectionChecks;
import io.github.camelcdc.mysql.internal.capture.stream.DefinitionWarnings;
import io.github.camelcdc.mysql.internal.cutover.SourceLosses;
import io.github.camelcdc.mysql.internal.read.CascadeGraph;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.SelectionSettings;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.read.TableSelection;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.SourceHost;
import io.github.camelcdc.mysql.internal.source.StartupChecks;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import io.github.camelcdc.mysql.model.SnapshotLocking;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Checks the selected tables of the source: that they are there, may be read, and can be copied and followed. */
final class TableInspection {
    private final CaptureSettings settings;
    private final Source source;
    private final Findings findings;
    private final SelectionSettings options;
    private final TableSelection selection;
    private final SelectionChecks checks;

    TableInspection(CaptureSettings settings, Source source, Findings findings) {
        this.settings = settings;
        this.source = source;
        this.findings = findings;
        this.options = settings.selection().on(source.server(), List.of());
        this.selection = new TableSelection(options.tables(), options.cascades());
        this.checks = new SelectionChecks(settings.name(), source, options, selection, new Charsets(source), true);
    }

    /** Returns the captured tables that the account can read. */
    SourceTables run(boolean maySeeBinlogStatus, boolean withTarget) {
        Set<TableId> visible = new LinkedHashSet<>(
                source.query(connection -> InformationSchema.tables(connection, selection::mayMatchIn)));
        List<TableId> captured = visible.stream()
                .filter(table -> selection.matches(table) && !selection.isShadow(table, visible::contains))
                .toList();
        visible.stream()
                .filter(table -> selection.matches(table) && selection.isShadow(table, visible::contains))
                .forEach(table -> findings.risk(TableSelection.describeShadow(table)));
        List<String> mismatches = options.tables().mismatches(visible, new SourceHost(source));
        mismatches.forEach(findings::problem);
        if (maySeeBinlogStatus) {
            findings.passes(() -> StartupChecks.logged(source, captured, findings::risk));
        }
        List<TableId> denied = Privileges.unreadable(source, captured);
        findings.passes(() -> Privileges.refuseUnreadable(source, denied));
        if (denied.isEmpty()) {
            checkHiddenTables(captured);
        }
        List<TableId> readable = new ArrayList<>(captured);
        readable.removeAll(Set.copyOf(denied));
        Schema schema = Schema.EMPTY.with(definitionsOf(readable));
        // A filter or a column list may name a table that is out of sight, which has been reported already.
        if (mismatches.isEmpty() && denied.isEmpty()) {
            findings.passes(() -> options.rows().filters().requireMatches(captured));
            findings.passes(() -> checks.checkColumns(schema, readable, Map.of()));
        }
        List<TableDefinition> tables = readable.stream()
                .map(schema.tables()::get)
                .filter(Objects::nonNull)
                .toList();
        Definitions definitions = new Definitions(schema, Set.of(), Map.of());
        checkDefinitions(tables, definitions);
        if (withTarget) {
            SourceLosses.unseen(source, options.tables(), readable).forEach(findings::loss);
        }
        return new SourceTables(
                source, options, () -> definitions, settings.stream().policy().copiesAutomatically());
    }

    /** One table that cannot be captured must not hide the others, so after a refusal each half is read on its own. */
    private List<TableDefinition> definitionsOf(List<TableId> tables) {
        List<TableDefinition> read = new ArrayList<>();
        Findings refusals = tables.size() == 1 ? findings : new Findings(findings.side());
        if (refusals.passes(() -> read.addAll(new DefinitionReader(source).read(tables))) || tables.size() == 1) {
            return read;
        }
        int middle = tables.size() / 2;
        return Stream.of(tables.subList(0, middle), tables.subList(middle, tables.size()))
                .flatMap(half -> definitionsOf(half).stream())
                .toList();
    }

    private void checkHiddenTables(List<TableId> captured) {
        captured.stream()
                .map(TableId::database)
                .distinct()
                .filter(options.tables()::hasWildcardIn)
                .filter(database -> !Privileges.mayReadAllOf(source, database))
                .forEach(database -> findings.risk("The account may read only some tables of " + database
                        + ", so a wildcard passes over the others and over those made later. Run: "
                        + Privileges.grant(source, "SELECT", Names.quote(database) + ".*")));
    }

    private void checkDefinitions(List<TableDefinition> tables, Definitions definitions) {
        selection.trackParentsIn(definitions.schema());
        findings.passes(() -> checks.checkParents(definitions.schema()));
        DefinitionWarnings warnings = new DefinitionWarnings(settings.name(), source.server(), options, selection);
        for (TableDefinition table : tables) {
            findings.passes(() -> checks.checkUsable(definitions, List.of(table.id())));
            checkKeyAndLocks(table);
            warnings.risksOf(table.id(), definitions).forEach(findings::risk);
        }
        noteCascades(tables.stream()
                .flatMap(table -> CascadeGraph.actingKeysOf(table).stream().map(key -> table.id() + "." + key.name()))
                .toList());
        checks.mergeRisks(tables).forEach(findings::risk);
    }

    private void checkKeyAndLocks(TableDefinition table) {
        TableId id = table.id();
        SnapshotLocking locking = settings.copy().locking().mode();
        String grant = Privileges.grantToLock(source, id);
        if (table.key() == null) {
            String column = table.indexOf("id") < 0 ? "id" : "row_id";
            findings.risk(id + " has no key, so one worker copies it, under a short lock if it never stands still."
                    + " To give it a primary key, run: ALTER TABLE " + id.quoted() + " ADD " + Names.quote(column)
                    + " BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY");
        }
        if (locking == SnapshotLocking.TABLES && !Privileges.mayLock(source, id)) {
            findings.problem("snapshotLocking=tables needs LOCK TABLES on " + id.database() + ". Run: " + grant);
        } else if (locking == SnapshotLocking.AUTO && table.key() == null && !Privileges.mayLock(source, id)) {
            findings.risk("The account lacks LOCK TABLES on " + id.database()
                    + ", so the copy of a table without a key fails if that table is written all the time. Run: "
                    + grant);
        }
    }

    /** A cascade that nothing would follow is among the risks of the table's definition. */
    private void noteCascades(List<String> keys) {
        String found = "These foreign keys cascade: " + Names.some(keys);
        if (keys.isEmpty()) {
            return;
        } else if (source.server().logsCascades()) {
            findings.note(found + ". This server logs the rows that they change");
        } else if (options.cascades()) {
            findings.note(found + ". The server does not log the rows that they change, so CASCADE events describe"
                    + " them, and a target carries those out");
        }
    }
}
