package io.github.camelcdc.mysql.internal.binlog.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.value.Bytes;
import io.github.camelcdc.mysql.testing.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DumpTest {
    @ParameterizedTest
    @CsvSource({"11.4.2-MariaDB, 3", "12.3.1-MariaDB, 3", "10.11.19-MariaDB, 1", "9.6.0, 1", "26.7.0, 1"})
    void annotationsAreAskedForOnlyWhereSizesMustBeAddedUp(String version, short flags) {
        assertThat(Dump.flagsFor(Dialect.of(version), (short) 1)).isEqualTo(flags);
    }

    @Test
    void clashOfServerIdsIsKnownByItsCode() {
        assertThat(explain(4052, "A slave with the same server_id is already connected"))
                .isExactlyInstanceOf(CaptureException.class)
                .hasMessageContaining("its own serverId");
    }

    @Test
    void binlogThatIsNotOpenMayPass() {
        assertThat(explain(1236, "Binary log is not open")).isInstanceOf(UnavailableException.class);
    }

    private static CaptureException explain(int code, String text) {
        byte[] packet = ("" + (char) (code & 0xff) + (char) (code >> 8) + "#HY000" + text).getBytes(ISO_8859_1);
        try (Source source = new Source(TestServer.shared().settings())) {
            return new DumpFaults(source).ofDump(Login.error(new Bytes(packet)), "binlog.000001:4");
        }
    }
}
