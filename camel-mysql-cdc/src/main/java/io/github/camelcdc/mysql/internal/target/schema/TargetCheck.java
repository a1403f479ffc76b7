package io.github.camelcdc.mysql.internal.target.schema;

import io.github.camelcdc.mysql.internal.capture.tables.SourceTables;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.table.TargetNames;
import io.github.camelcdc.mysql.internal.target.sql.TargetConnection;
import io.github.camelcdc.mysql.internal.target.sql.TargetDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lists all that would stop a capture's tables from reaching the target, or is risky there. It changes nothing. */
public final class TargetCheck {
    /**
     * One problem, with its fix.
     *
     * @param refused whether a start would fail because of it
     */
    public record Problem(TableId table, boolean refused, String text) {}

    private final String capture;
    private final TargetDatabase database;
    private final TableId checkpointTable;

    public TargetCheck(String capture, TargetDatabase database, TableId checkpointTable) {
        this.capture = capture;
        this.database = database;
        this.checkpointTable = checkpointTable;
    }

    /** The problems of all captured tables. It is the first start if the capture has no checkpoint. */
    public List<Problem> problemsOf(SourceTables source, boolean firstStart) {
        try (TargetConnection connection = database.connect()) {
            DdlDialect ddl = DdlDialect.of(connection);
            TablePlans plans = new TablePlans(
                    source,
                    database.settings(),
                    TargetNames.parse(database.settings().names()),
                    ddl);
            CatalogueTable catalogue = CatalogueTable.beside(checkpointTable, capture);
            Entries entries = new Entries();
            if (connection.run("look for " + catalogue.name(), jdbc -> ddl.exists(jdbc, catalogue.name()))) {
                entries.apply(new CatalogueUpdate(List.of(), catalogue.entries(connection)));
            }
            TableInspector inspector = new TableInspector(
                    connection, plans, new TableRows(connection, database, ddl, source), catalogue, checkpointTable);
            List<Problem> problems = new ArrayList<>();
            for (TableInspector.Finding finding : inspector.inspect(
                    source.captured().stream()
                            .filter(table -> !table.id().equals(catalogue.name()))
                            .toList(),
                    entries::of,
                    Map.of(),
                    entry -> firstStart || entry.rows() == CatalogueEntry.Rows.FOREIGN)) {
                TableId table = finding.source().id();
                finding.refusals().forEach(text -> problems.add(new Problem(table, true, text)));
                risksOf(finding, plans).forEach(text -> problems.add(new Problem(table, false, text)));
            }
            return problems;
        }
    }

    private static List<String> risksOf(TableInspector.Finding finding, TablePlans plans) {
        TableModel model = plans.modelOf(finding.source(), null);
        List<String> risks = new ArrayList<>();
        List<String> leftOut = plans.ddl().layout(model, "", Set.of()).leftOut();
        if (finding.found() == null && !leftOut.isEmpty()) {
            risks.add("The target's table " + finding.name() + " will lack " + String.join(", ", leftOut)
                    + ". Add what you need at the cut-over");
        }
        if (plans.ddl().hasInvalidDates()) {
            return risks;
        }
        TableId table = finding.source().id();
        List<String> dates = model.columns().stream()
                .filter(column -> TableModel.DATES.contains(column.type())
                        && (!model.nullDates() || model.key().contains(column.name())))
                .map(Column::name)
                .toList();
        if (!dates.isEmpty()) {
            risks.add(
                    "PostgreSQL has no zero date, so one in " + table + " (" + String.join(", ", dates)
                            + ") would stop the capture. Correct such values, or set onUnfitValue=adjust, which makes them NULL outside the key");
        }
        if (PostgresLayouts.mayOverflowIndex(
                model.key().stream().map(model::stored).toList())) {
            risks.add(
                    "The key of " + table
                            + " can be longer than the 2,704 bytes that PostgreSQL indexes. Such a row would stop the capture; shorten it on the source");
        }
        return risks;
    }
}
