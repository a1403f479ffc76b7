package io.github.camelcdc.cli.http;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code --http}.
 *
 * @param host as a URL has it, so with the brackets of an IPv6 address
 */
public record ListenAddress(String host, InetSocketAddress socket) {
    private static final Pattern FORM =
            Pattern.compile("(?i)(?:http://)?(?:(?<host>\\[[\\p{XDigit}:.]+]|[\\w.-]*):)?(?<port>[0-9]{1,5})/?");
    private static final Set<String> LOOPBACK_NAMES = Set.of("localhost", "127.0.0.1", "[::1]");

    public static ListenAddress parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group("port")) > 65_535) {
            throw new IllegalArgumentException("--http takes a port up to 65535, or a host and a port, as in 8080,"
                    + " 0.0.0.0:8080 or [::1]:8080; it is '" + text + "'");
        }
        String given = parts.group("host");
        String host = given == null || given.isEmpty() ? "127.0.0.1" : given.toLowerCase(Locale.ROOT);
        try {
            return new ListenAddress(
                    host, new InetSocketAddress(InetAddress.getByName(host), Integer.parseInt(parts.group("port"))));
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(
                    "--http names the unknown host " + host + ". Give an address of this machine, or only a port", e);
        }
    }

    /**
     * Whether a request with this {@code Host} header is answered. On loopback a foreign name is refused, because a web
     * site could point its own name at 127.0.0.1 and then read the status through its visitor's browser.
     */
    boolean answersTo(@Nullable String hostHeader) {
        if (hostHeader == null || !socket.getAddress().isLoopbackAddress()) {
            return true;
        }
        String name = hostHeader.strip().toLowerCase(Locale.ROOT).replaceFirst(":[0-9]*$", "");
        return LOOPBACK_NAMES.contains(name) || name.equals(host);
    }
}
