package io.github.camelcdc.mysql.internal.binlog.position;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcdc.mysql.internal.CaptureException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GtidSetTest {
    private static final String LOW = "1e11fa47-71ca-11e1-9e33-c80aa9429562";
    private static final String HIGH = "fe11fa47-71ca-11e1-9e33-c80aa9429562";

    @Test
    void printsAsTheServerDoesAndSurvivesTheBinaryForm() {
        GtidSet set = GtidSet.parse(HIGH.toUpperCase(Locale.ROOT) + ":7,\n" + LOW + ":Tag:3," + LOW + ":5-9:1-4:20");

        assertEquals(LOW + ":1-9:20:tag:3," + HIGH + ":7", set.toString());
        assertEquals(set.toString(), GtidSet.decode(set.encode()).toString());
        assertEquals(
                "0-1-5,2-9-18446744073709551615",
                GtidSet.parse("2-9-18446744073709551615, 0-1-5").toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", LOW, LOW + ":0", LOW + ":5-4", LOW + ":1-", "1-2", "0-1-2'"})
    void malformedTextIsRefused(String text) {
        assertThrows(CaptureException.class, () -> GtidSet.parse(text));
    }

    @Test
    void trailHoldsExactlyWhatWasAddedAndLeavesItsPastAlone() {
        Gtid.Origin origin = new Gtid.Origin(UUID.fromString(LOW), "");
        Random random = new Random(1);
        Set<Long> added = new HashSet<>();
        GtidTrail first = new GtidTrail(GtidSet.EMPTY);
        GtidTrail trail = first;
        for (int i = 0; i < 5000; i++) {
            long number = 1L + random.nextInt(4000);
            added.add(number);
            trail = trail.with(new Gtid.MySql(origin, number));
        }

        GtidSet set = GtidSet.parse(trail.toSet().toString());
        for (long number = 1; number <= 4001; number++) {
            assertEquals(added.contains(number), set.contains(new Gtid.MySql(origin, number)));
        }
        assertEquals(set.toString(), trail.toSet().toString());
        assertTrue(first.toSet().isEmpty());
    }
}
