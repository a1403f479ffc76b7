package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.source.PropertyNames;
import io.github.camelcdc.mysql.internal.table.Names;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.TypeConversionException;
import org.apache.camel.spi.UriParam;
import org.apache.camel.util.PropertiesHelper;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a URI's options as people type them, and says what is wrong with them before Camel's binding would. */
final class UriOptions {
    private static final Map<String, Field> OPTIONS = Stream.of(MySqlCdcConfiguration.class.getDeclaredFields())
            .filter(field -> field.isAnnotationPresent(UriParam.class))
            .collect(Collectors.toMap(field -> plain(field.getName()), field -> field));

    private static final Pattern SECRETS = Pattern.compile(
            "(?is)([?&](maskKey|jdbcProperties|target[-_]?url|target[-_]?password)=)(RAW\\(.*?\\)(?=&|$)|RAW(?:\\{|%7B).*?(?:}|%7D)(?=&|$)|[^&]*)");
    private static final Pattern URL_WITH_SECRET = Pattern.compile("(?i)password|@|%40");

    private static final Logger LOG = LoggerFactory.getLogger(UriOptions.class);

    private UriOptions() {}

    /**
     * The URI with its secrets hidden. Camel logs an endpoint's URI, and hides only the secrets whose names it knows.
     */
    static String withoutSecrets(String uri) {
        return SECRETS.matcher(uri)
                .replaceAll(option -> plain(option.group(2)).equals("targeturl")
                                && !URL_WITH_SECRET.matcher(option.group(3)).find()
                        ? "$0"
                        : "$1xxxxxx");
    }

    /**
     * Converts the values of enum, number and duration options from text, and moves {@code jdbcProperties} into the
     * configuration.
     */
    static void prepare(CamelContext context, MySqlCdcConfiguration configuration, Map<String, Object> parameters) {
        KameletOptions.resolve(context, parameters, configuration);
        if (parameters.get("jdbcProperties") instanceof String list && !list.startsWith("#")) {
            parameters.remove("jdbcProperties");
            addJdbcProperties(list, configuration);
        }
        configuration.getJdbcProperties().putAll(PropertiesHelper.extractProperties(parameters, "jdbcProperties."));
        parameters.replaceAll((name, value) -> {
            Field option = OPTIONS.get(plain(name));
            if (option != null && value instanceof Collection<?>) {
                throw new IllegalArgumentException(name + " is given more than once; give it once"
                        + (option.getName().matches(".*(ables|Columns)") ? ", as a list with commas" : ""));
            }
            return option != null && value instanceof String text && !text.startsWith("#")
                    ? convert(context, option, text)
                    : value;
        });
    }

    /** Reads the form {@code a=1;b=2}, which a Kamelet needs because its properties have fixed names. */
    private static void addJdbcProperties(String list, MySqlCdcConfiguration configuration) {
        for (String entry : list.split(";", -1)) {
            String[] parts = entry.split("=", 2);
            if (parts.length == 2 && !parts[0].isBlank()) {
                configuration.getJdbcProperties().put(parts[0].strip(), parts[1].strip());
            } else if (!entry.isBlank()) {
                throw new IllegalArgumentException(
                        "jdbcProperties has an entry that is not name=value. Write it as connectTimeout=20000;tcpKeepAlive=true");
            }
        }
    }

    /**
     * Keeps the value of {@code maskKey}, a wrong name for {@code maskSecret}, out of the log. For an unknown option,
     * Camel would print the URI with that value. So if the start will fail anyway for lack of {@code maskSecret}, the
     * option is dropped and only its name is logged.
     */
    static void dropMaskKeyIfStartWillFail(
            String uri, MySqlCdcConfiguration configuration, Map<String, Object> parameters) {
        if (uri.contains("maskKey=")
                && Settings.isSet(configuration.getMaskColumns())
                && !Settings.isSet(configuration.getMaskSecret())
                && parameters.remove("maskKey") != null) {
            LOG.error(describeMaskKey("maskKey"));
        }
    }

    private static String describeMaskKey(String typed) {
        return "The option " + typed + " is called maskSecret. Rename it and keep its value";
    }

    /**
     * Throws if there is an unknown option. The error shows only its name, because the value of a misspelt option may
     * be a password.
     */
    static void refuseUnknown(Set<String> names) {
        if (!names.isEmpty()) {
            String name = names.iterator().next();
            if (plain(name).equals("maskkey")) {
                throw new IllegalArgumentException(describeMaskKey(name));
            }
            List<String> known =
                    OPTIONS.values().stream().map(Field::getName).sorted().toList();
            String near = Names.nearest(name, known);
            throw new IllegalArgumentException("Unknown option " + name
                    + (near != null
                            ? ". Did you mean " + near + '?'
                            : PropertyNames.concernsTls(name)
                                    ? ". For TLS, set sslMode to REQUIRED, VERIFY_CA or VERIFY_IDENTITY, and sslCaFile to your authority's PEM file"
                                    : ". The options are " + String.join(", ", known)));
        }
    }

    private static Object convert(CamelContext context, Field option, String text) {
        Class<?> type = option.getType();
        if (type.isEnum()) {
            String listed = option.getAnnotation(UriParam.class).enums();
            return Stream.of(type.getEnumConstants())
                    .filter(constant -> plain(constant.toString()).equals(plain(text)))
                    .findFirst()
                    .orElseThrow(() -> invalid(
                            option,
                            text,
                            "one of "
                                    + (listed.isEmpty()
                                            ? Arrays.toString(type.getEnumConstants())
                                            : listed.replace(",", ", "))));
        }
        if (type == boolean.class) {
            if (!plain(text).matches("true|false")) {
                throw invalid(option, text, "true or false");
            }
            return plain(text).equals("true");
        }
        if (type != Duration.class && !type.isPrimitive() && !Number.class.isAssignableFrom(type)) {
            return text;
        }
        String expected = type == Duration.class
                ? "a duration such as 500 (milliseconds) or 5s"
                : "a whole number within its range";
        try {
            return Optional.ofNullable(
                            text.isBlank() ? null : context.getTypeConverter().convertTo(type, text.strip()))
                    .orElseThrow(() -> invalid(option, text, expected));
        } catch (TypeConversionException e) {
            throw invalid(option, text, expected);
        }
    }

    private static IllegalArgumentException invalid(Field option, String text, String expected) {
        return new IllegalArgumentException(option.getName() + " is '" + text + "'; it must be " + expected);
    }

    private static String plain(String text) {
        return text.replaceAll("[-_\\s]", "").toLowerCase(Locale.ROOT);
    }
}
