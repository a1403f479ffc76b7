package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObjects.Definition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import java.sql.Connection;
import java.sql.SQLException;

/** Reports the events that would run at other times on the target than on the source, or not at all. */
record EventSchedules(Connection target, Source source, ObjectReport report) {
    /** Checks an event that the cut-over will create. */
    void checkSchedule(StoredObject event, Definition definition) throws SQLException {
        if (event.isEnabled()) {
            checkScheduler(event);
        } else if (!event.isDisabled()) {
            report.plan()
                    .add(new Loss(
                            LossKind.EVENTS,
                            event.id().toString(),
                            "The " + event
                                    + " is disabled because the source is a replica, and stays so on the target. If it runs"
                                    + " on the primary, accept this and enable it after the cut-over"));
        }
        if (definition.timeZone().equals("SYSTEM")
                && !onSource("system_time_zone").equals(variable(target, "system_time_zone"))) {
            report.differs(event, "Its schedule is in the time zone SYSTEM, which is another one on the target");
        }
    }

    /** Checks that an enabled event runs on the target if, and only if, it runs on the source. */
    void checkScheduler(StoredObject event) throws SQLException {
        if (!variable(target, "event_scheduler").equals("ON")) {
            report.differs(
                    event,
                    "No event runs while the target's event scheduler is off. Run: SET GLOBAL event_scheduler = ON");
        } else if (!onSource("event_scheduler").equals("ON")) {
            report.differs(event, "It starts to run at the cut-over, although the source's event scheduler is off");
        }
    }

    private String onSource(String variable) {
        return source.query(jdbc -> variable(jdbc, variable));
    }

    private static String variable(Connection connection, String name) throws SQLException {
        return Sql.one(connection, "SELECT @@global." + name, row -> String.valueOf(row.getString(1)));
    }
}
