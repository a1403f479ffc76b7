package io.github.camelcdc.mysql.internal.inspect;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.binlog.Retention;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.wire.Dump;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpFaults;
import io.github.camelcdc.mysql.internal.binlog.wire.DumpSlot;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.source.StartupChecks;
import java.time.Duration;

/** Checks the source's settings, and the grants that its binlog needs. */
final class ServerInspection {
    /** A capture that stops on a Friday should still find its position on Monday. */
    private static final Duration SAFE_RETENTION = Duration.ofDays(3);

    private static final Duration ADVISED_RETENTION = Duration.ofDays(7);

    private final Source source;
    private final Dialect dialect;
    private final Findings findings;

    ServerInspection(Source source, Findings findings) {
        this.source = source;
        this.dialect = source.server().dialect();
        this.findings = findings;
    }

    /** Returns whether the account may see the binlog's status. */
    boolean run() {
        boolean maySeeStatus = findings.passes(() -> new DumpFaults(source)
                .status(connection -> Sql.list(connection, dialect.binlogStatusQuery(), row -> true)));
        StartupChecks.ServerReport report = StartupChecks.report(source, maySeeStatus);
        checkReadingTheBinlog(report.faults().isEmpty());
        report.faults().forEach(findings::problem);
        report.warnings().forEach(findings::risk);
        checkRetention();
        checkDurability();
        if (!source.server().gtids()) {
            findings.note("gtid_mode is not ON, so a capture cannot follow a promoted replica after a failover");
        }
        return maySeeStatus;
    }

    /** Asks for the first event of the oldest file. The server checks the grant before it looks for a binlog. */
    private void checkReadingTheBinlog(boolean serverIsFit) {
        try (DumpSlot dumps = new DumpSlot(source)) {
            Dump dump = dumps.next();
            dump.scan(new Offset("", Dump.FIRST_OFFSET));
            dump.next();
        } catch (CaptureException e) {
            String message = String.valueOf(e.getMessage());
            // Any other refusal by an unfit server only repeats what its settings say.
            if (serverIsFit || message.contains("REPLICATION SLAVE")) {
                findings.problem(message);
            }
        }
    }

    private void checkRetention() {
        Retention retention = Retention.of(source);
        Duration kept = Duration.ofMillis(retention.millis());
        if (retention.isUnlimited()) {
            findings.note("Binlog retention is unlimited: the server purges no file by age."
                    + " A managed service may still purge them by a setting of its own");
        } else if (retention.isUnknown()) {
            findings.risk(
                    "Binlog retention is unknown, because the account may not read the setting '" + retention.variable()
                            + "'. By default this service keeps next to no binlog. Run: "
                            + Privileges.grant(source, "EXECUTE", "PROCEDURE mysql.rds_show_configuration"));
        } else if (kept.isZero()) {
            findings.risk("Binlog retention is next to none (" + retention.variable()
                    + "): the service purges each file as soon as it can."
                    + " After any stop or reconnect a capture may have to copy its tables again. "
                    + howToRaise(retention));
        } else {
            String found = "Binlog retention is " + inWords(kept) + " (" + retention.variable()
                    + "). A capture that is stopped or behind for longer must copy its tables again";
            if (kept.compareTo(SAFE_RETENTION) >= 0) {
                findings.note(found);
            } else {
                findings.risk(found + ". " + howToRaise(retention));
            }
        }
    }

    private String howToRaise(Retention retention) {
        String variable = retention.variable();
        long advised = variable.endsWith("days") ? ADVISED_RETENTION.toDays() : ADVISED_RETENTION.toSeconds();
        return switch (source.managedService()) {
            case AMAZON ->
                "Run: CALL mysql.rds_set_configuration('" + variable + "', " + ADVISED_RETENTION.toHours() + ')';
            case AZURE -> "Set the server parameter " + variable + " to " + advised + " in Azure";
            case NONE -> dialect.howToSet(variable, String.valueOf(advised));
        };
    }

    private void checkDurability() {
        long syncBinlog =
                source.query(connection -> Sql.one(connection, "SELECT @@global.sync_binlog", row -> row.getLong(1)));
        if (syncBinlog != 1) {
            findings.risk("sync_binlog is " + syncBinlog
                    + ", so a power cut can take changes out of the binlog that have already been delivered. "
                    + dialect.howToSet("sync_binlog", "1"));
        }
    }

    private static String inWords(Duration time) {
        if (time.toDays() > 1) {
            return time.toDays() + " days";
        }
        if (time.toHours() > 1) {
            return time.toHours() + " hours";
        }
        return time.toMinutes() > 1 ? time.toMinutes() + " minutes" : time.toSeconds() + " s";
    }
}
