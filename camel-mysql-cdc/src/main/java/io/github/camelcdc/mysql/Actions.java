package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.capture.Capture;
import io.github.camelcdc.mysql.internal.capture.StatusReport;
import io.github.camelcdc.mysql.internal.filter.RowSelection;
import io.github.camelcdc.mysql.internal.monitoring.CaptureActions;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.CaptureStatus;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The actions that a producer or JMX can run on the capture of one name in this Camel context. It validates their input. Thread-safe.
 *
 * @param consumer gives the latest consumer of that name, if there has been one
 */
record Actions(String name, Supplier<@Nullable MySqlCdcConsumer> consumer) implements CaptureActions {
    @Override
    public CaptureStatus status() {
        MySqlCdcConsumer latest = consumer.get();
        return latest == null ? StatusReport.standby(name) : latest.status();
    }

    @Override
    public List<String> snapshot(@Nullable String tables) {
        Capture capture = capture();
        return names(capture.request(capture.planRecopy(tablesIn(tables))));
    }

    @Override
    public List<String> refresh(@Nullable String rows) {
        Capture capture = capture();
        return names(capture.request(capture.planRefresh(rowsIn(rows))));
    }

    @Override
    public CaptureStatus.FailingEvent skip(@Nullable String eventId) {
        return capture().skip(idIn(eventId));
    }

    static String tablesIn(@Nullable String body) {
        if (body == null || body.isBlank()) {
            throw new IllegalArgumentException(
                    "action=snapshot needs the tables to copy in the body, such as shop.orders");
        }
        return body;
    }

    static String rowsIn(@Nullable String body) {
        if (body == null
                || RowSelection.parse(body, "the body of action=refresh").isEmpty()) {
            throw new IllegalArgumentException(
                    "action=refresh needs the rows in the body, such as shop.orders WHERE id BETWEEN 5 AND 9, or just tables");
        }
        return body;
    }

    static String idIn(@Nullable String body) {
        if (body == null || body.isBlank()) {
            throw new IllegalArgumentException(
                    "action=skip needs an event's id in the body; the status has it in failingEvents");
        }
        return body.strip();
    }

    private Capture capture() {
        MySqlCdcConsumer latest = consumer.get();
        Capture capture = latest == null ? null : latest.capture();
        if (capture == null) {
            throw new IllegalStateException(
                    "No capture named " + name
                            + " runs in this Camel context; start its route, or ask the machine that leads. To reach a capture through its target, give a producer targetUrl");
        }
        return capture;
    }

    private static List<String> names(List<TableId> tables) {
        return tables.stream().map(TableId::toString).toList();
    }
}
