package io.github.camelcdc.mysql.model;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import io.github.camelcdc.mysql.model.CaptureStatus.TableBehind;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatusJsonTest {
    @Test
    void statusReadsBackFromItsJson() {
        CaptureStatus status = new CaptureStatus(
                "größe",
                Phase.SNAPSHOT,
                true,
                false,
                "bin.1:4",
                1,
                null,
                2,
                null,
                3,
                List.of(new TableProgress("shop", "a\"b", 4, 5, 6, 7, false, 8, 9)),
                Map.of("READ", 4L),
                10,
                11,
                12,
                "two\nlines",
                Long.MAX_VALUE,
                List.of(new FailingEvent("7", "INSERT", "shop", "a", null)),
                List.of("shop.a"),
                13,
                List.of(new TableBehind("shop.a", "skipped", 14)));

        assertEquals(status, CaptureStatus.fromJson(status.toJson()));
        assertTrue(
                status.toJson().startsWith("{\"name\":\"gr\\u00F6\\u00DFe\",\"phase\":\"SNAPSHOT\",\"ready\":true,"));
        assertTrue(status.toJson().contains("\"checkpointPosition\":null"));
    }

    @Test
    void jsonOfAnotherReleaseMayLackOrAddFields() {
        CaptureStatus status = CaptureStatus.fromJson("{\"name\":\"a\",\"later\":{\"x\":[1]},\"phase\":\"FAILED\"}");

        assertEquals(Phase.FAILED, status.phase());
        assertEquals(List.of(), status.behind());
        assertThrows(IllegalArgumentException.class, () -> CaptureStatus.fromJson("{}"));
    }
}
