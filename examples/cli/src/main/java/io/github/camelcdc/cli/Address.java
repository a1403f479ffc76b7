package io.github.camelcdc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * A server as people write it: {@code mysql://user@host:port} or {@code postgresql://user@host:port/database}. No error
 * message quotes the text, which may hold a password.
 *
 * @param host the host name or address, without the brackets of an IPv6 address
 * @param database empty if none is named
 * @param query the driver's properties as they were typed, or empty
 */
record Address(
        Kind kind,
        @Nullable String user,
        @Nullable String password,
        String host,
        int port,
        String database,
        String query) {

    enum Kind {
        MYSQL("mysql", 3306),
        POSTGRESQL("postgresql", 5432);

        private final String scheme;
        private final int defaultPort;

        Kind(String scheme, int defaultPort) {
            this.scheme = scheme;
            this.defaultPort = defaultPort;
        }
    }

    /**
     * Parses an address. java.net.URI will not do: it finds no host if the name has an underscore, or the user has an
     * at sign.
     */
    private static final Pattern FORM = Pattern.compile("(?s)(?:(?:jdbc:)?(?<scheme>[A-Za-z][\\w+]*)://)?"
            + "(?:(?<user>[^:/?]*)(?::(?<password>(?:(?!\\?\\w+=).)*))?@)?"
            + "(?<host>\\[[^\\]]*]|[^:/?@\\[\\]]*)(?::(?<port>[^/?]*))?"
            + "(?:/(?<database>[^?]*))?(?:\\?(?<query>.*))?");

    private static final String EXPECTED = "write it as mysql://user@host:port or postgresql://user@host:port/database";

    static Address parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new TypeConversionException(EXPECTED);
        }
        Kind kind = kindOf(parts.group("scheme"));
        int port = portOf(parts.group("port"), kind);
        String host = decoded(parts.group("host").replaceAll("^\\[|]$", ""));
        if (!host.matches("[\\p{L}\\p{N}._:%-]+")) {
            throw new TypeConversionException("it names no host; " + EXPECTED);
        }
        String user = parts.group("user");
        String password = parts.group("password");
        return new Address(
                kind,
                user == null || user.isEmpty() ? null : decoded(user),
                password == null ? null : decoded(password),
                host,
                port,
                decoded(Objects.requireNonNullElse(parts.group("database"), "").replaceFirst("/$", "")),
                Objects.requireNonNullElse(parts.group("query"), ""));
    }

    /** The JDBC URL, without the user and the password. */
    String jdbcUrl() {
        return "jdbc:" + kind.scheme + "://" + hostAndPort() + '/'
                + URLEncoder.encode(database, UTF_8).replace("+", "%20") + (query.isEmpty() ? "" : '?' + query);
    }

    /** The address for messages, without the password and the properties. */
    @Override
    public String toString() {
        return (user == null ? "" : user + '@') + hostAndPort() + (database.isEmpty() ? "" : '/' + database);
    }

    /** The address as an argument. */
    String withoutPassword() {
        String properties = Stream.of(query.split("&", -1))
                .filter(property -> !isSecret(property))
                .collect(Collectors.joining("&"));
        return kind.scheme + "://" + this + (properties.isEmpty() ? "" : '?' + properties);
    }

    /** Whether an option, written as name=value, may hold a secret. One that only names a variable does not. */
    static boolean isSecret(String option) {
        return option.matches("(?is)[^=]*(password|secret).*|.*((password|secret)\\w*\\s*=|://.*@).*")
                && !option.matches("[^=]*=\\{\\{env:\\w+}}");
    }

    private String hostAndPort() {
        return (host.contains(":") ? '[' + host + ']' : host) + ':' + port;
    }

    private static Kind kindOf(@Nullable String scheme) {
        return switch (scheme == null ? "mysql" : scheme.toLowerCase(Locale.ROOT)) {
            case "mysql", "mariadb" -> Kind.MYSQL;
            case "postgresql", "postgres" -> Kind.POSTGRESQL;
            default ->
                throw new TypeConversionException(
                        scheme + ":// is not known; it must be mysql://, mariadb://, postgresql:// or postgres://");
        };
    }

    private static int portOf(@Nullable String text, Kind kind) {
        if (text == null || text.isEmpty()) {
            return kind.defaultPort;
        }
        if (text.contains(":")) {
            throw new TypeConversionException("an IPv6 address goes in brackets, as in mysql://user@[::1]:3306");
        }
        int port = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > 65_535) {
            throw new TypeConversionException("its port must be a number from 1 to 65535; " + EXPECTED);
        }
        return port;
    }

    /** Decodes percent escapes. A plus stands for itself, and so does a percent sign that starts no escape. */
    private static String decoded(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    static final class Converter implements ITypeConverter<Address> {
        @Override
        public Address convert(String text) {
            return parse(text);
        }
    }
}
