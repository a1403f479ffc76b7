package io.github.camelcdc.mysql.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

/** Finds the programs of Prometheus. */
public final class Prometheus {
    /** Takes an installed program, or else unpacks it from Debian's package, which takes no root. */
    private static final String FIND = """
            set -eu
            cache=${MYSQL_CDC_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/camel-mysql-cdc}/$1
            PATH=$PATH:$cache/usr/bin
            if ! command -v "$1"; then
              mkdir -p "$cache"
              (cd "$cache" &&
                { apt-get download -qq "$1" || apt-get download -qq prometheus; } &&
                dpkg-deb --fsys-tarfile prom*.deb | tar -x "./usr/bin/$1" &&
                rm prom*.deb) || { echo "Install $1, or on Debian run apt-get update"; exit 1; }
              echo "$cache/usr/bin/$1"
            fi
            """;

    private Prometheus() {}

    /** The path of {@code prometheus} or {@code promtool}. */
    public static String program(String name) throws IOException, InterruptedException {
        Process find = new ProcessBuilder("sh", "-c", FIND, "find", name)
                .redirectErrorStream(true)
                .start();
        String output = new String(find.getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(find.waitFor()).as(output).isZero();
        return output.substring(output.lastIndexOf('\n') + 1);
    }
}
