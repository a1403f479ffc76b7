package io.github.camelcdc.mysql.internal.inspect;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.capture.CaptureSettings;
import io.github.camelcdc.mysql.internal.checkpoint.Checkpoint;
import io.github.camelcdc.mysql.internal.cutover.NoWayBack;
import io.github.camelcdc.mysql.internal.cutover.OldServerChecks;
import io.github.camelcdc.mysql.internal.cutover.WayBack;
import io.github.camelcdc.mysql.internal.cutover.WayBackRecorder;
import io.github.camelcdc.mysql.internal.read.DefinitionReader;
import io.github.camelcdc.mysql.internal.read.SourceTables;
import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.source.GrantList;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.sync.Products;
import io.github.camelcdc.mysql.internal.sync.connection.TargetConnection;
import io.github.camelcdc.mysql.internal.sync.connection.TargetDatabase;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.ProgressTable;
import io.github.camelcdc.mysql.internal.sync.records.WayBackNotes;
import io.github.camelcdc.mysql.internal.sync.records.WayBackNotes.Mirror;
import io.github.camelcdc.mysql.internal.sync.tables.Migrations;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.model.Finding;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the way back, before or after the cut-over, and even before the first sync. The findings keep the sides of the
 * forward capture: the source is the old server.
 */
public final class ReverseInspection {
    private final Findings ofOld = new Findings(Finding.Side.SOURCE);
    private final Findings ofNew = new Findings(Finding.Side.TARGET);
    private final CaptureSettings settings;
    private final WayBack.Direction forward;
    private final Function<Mirror, WayBack> exchange;

    /** The forward migration as it stands. */
    private record Standing(Migration migration, Mirror mirror, boolean cutOver) {}

    private ReverseInspection(CaptureSettings settings, TargetSettings target, Function<Mirror, WayBack> exchange) {
        this.settings = settings;
        this.forward = new WayBack.Direction(settings.reading(), target);
        this.exchange = exchange;
    }

    /** The first two parameters are those of the forward capture. */
    public static List<Finding> of(
            CaptureSettings settings, TargetSettings target, Function<Mirror, WayBack> exchange) {
        ReverseInspection inspection = new ReverseInspection(settings, target, exchange);
        inspection.run();
        return Stream.concat(inspection.ofOld.list().stream(), inspection.ofNew.list().stream())
                .toList();
    }

    private void run() {
        try (Source old = new Source(settings.source())) {
            SourceTables tables =
                    new TableInspection(settings, old, new Findings(Finding.Side.SOURCE)).run(false, false);
            try {
                Standing standing = forward.onTarget((progress, connection) -> standing(progress, connection, tables));
                if (standing != null) {
                    checkBothServers(standing, exchange.apply(standing.mirror()));
                }
            } catch (CaptureException e) {
                ofNew.unreachable(e);
            }
        } catch (CaptureException e) {
            ofOld.unreachable(e);
        }
    }

    /** Reads the forward migration from the target. Returns null if no grant or setting can open a way back. */
    private @Nullable Standing standing(ProgressTable progress, TargetConnection connection, SourceTables tables) {
        String reason = NoWayBack.ofCapture(connection, progress, tables.options());
        if (reason != null) {
            ofNew.problem(NoWayBack.PREFIX + reason);
            return null;
        }
        Migration migration = Migrations.of(connection, forward.target(), progress, tables, false);
        boolean cutOver = progress.exists(connection) && progress.isCutOver(connection);
        Mirror mirror = cutOver ? new WayBackNotes(progress, connection).mirror() : null;
        if (mirror == null) {
            Optional.ofNullable(NoWayBack.reason(connection, progress, tables.options(), migration))
                    .ifPresent(why -> ofNew.problem(NoWayBack.PREFIX + why));
        }
        boolean recorded = cutOver && ofNew.passes(() -> WayBack.recordedBy(forward));
        return new Standing(
                migration,
                mirror != null
                        ? mirror
                        : WayBackRecorder.mirrorOf(
                                connection, progress, tables.options().tables(), forward.target(), migration),
                recorded);
    }

    private void checkBothServers(Standing standing, WayBack wayBack) {
        try (Source current = new Source(wayBack.back().reading().source())) {
            new ServerInspection(current, ofNew).run();
            checkReading(current, WayBackRecorder.databasesOnTarget(standing.migration()));
            boolean readable =
                    ofNew.list().stream().noneMatch(finding -> finding.severity() == Finding.Severity.PROBLEM);
            // Once the way back has begun, the old server's tables may be some schema changes behind.
            boolean begun = standing.cutOver() && wayBack.hasBegun();
            checkOldServer(
                    standing,
                    wayBack,
                    tablesOn(
                            current,
                            wayBack,
                            begun ? List.of() : standing.migration().tables()));
            if (standing.cutOver() && readable) {
                ofOld.passes(wayBack::requireOpen);
            }
        }
    }

    /** The new server's tables as the cut-over recorded them or, before that, as they are. */
    private static SourceTables tablesOn(Source current, WayBack wayBack, List<Migration.Table> tables) {
        Checkpoint start = wayBack.forward()
                .onTarget((progress, connection) -> {
                    WayBackNotes notes = new WayBackNotes(progress, connection);
                    return !tables.isEmpty() && notes.exist()
                            ? Optional.ofNullable(notes.start())
                            : Optional.<Checkpoint>empty();
                })
                .orElse(null);
        Schema schema = start != null
                ? start.schema()
                : Schema.EMPTY.with(new DefinitionReader(current)
                        .read(tables.stream()
                                .filter(table -> table.existing() != null)
                                .map(Migration.Table::name)
                                .toList()));
        return new SourceTables(
                current,
                wayBack.back().reading().selection().on(current.server(), List.of()),
                () -> new Definitions(schema, Set.of(), Map.of()),
                false);
    }

    private void checkReading(Source current, List<String> databases) {
        GrantList grants = current.query(GrantList::read);
        for (String database : databases) {
            String lacking = Stream.of("SELECT", "TRIGGER", "EVENT", "EXECUTE", "SHOW VIEW")
                    .filter(privilege -> !grants.allows(privilege, database, null))
                    .collect(Collectors.joining(", "));
            if (!lacking.isEmpty()) {
                ofNew.problem("The account may not read all that the way back will. Run: "
                        + Privileges.grant(current, lacking, Names.quote(database) + ".*"));
            }
        }
    }

    private void checkOldServer(Standing standing, WayBack wayBack, SourceTables current) {
        try (TargetDatabase database = Products.database(wayBack.back().target())) {
            // This comes first, since a server under super_read_only takes no GRANT.
            try (TargetConnection connection = database.connect()) {
                String readOnly = standing.cutOver()
                        ? OldServerChecks.readOnly(connection, settings.source().address())
                                .orElse(null)
                        : null;
                if (readOnly != null) {
                    ofOld.problem(readOnly);
                } else {
                    connection
                            .run("check the grants", OldServerChecks::grantPastReadOnly)
                            .ifPresent(grant -> ofOld.risk(
                                    "The account cannot write while read_only is on, and without read_only nothing keeps the application off this server during the way back. Run: "
                                            + grant));
                }
            }
            ofOld.passes(() -> new OldServerChecks(new ProgressTable(settings.name(), database), database)
                    .of(current, standing.migration().databases())
                    .forEach(ofOld::add));
        }
        standing.migration().tables().stream()
                .filter(table ->
                        current.captured().isEmpty() && !table.model().source().transactional())
                .forEach(table -> ofOld.problem("The way back writes only to InnoDB tables. Run: ALTER TABLE "
                        + table.id().quoted() + " ENGINE = InnoDB"));
    }
}
