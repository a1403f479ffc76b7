package io.github.camelcdc.mysql.internal.table;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.table.NamePattern.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses a list of tables or columns, as people type and paste it. Commas or line breaks separate the entries,
 * whitespace around names is ignored, and text in backticks is taken literally.
 */
public final class NameList {
    /** Includes no-break spaces, and invisible characters such as a byte order mark. */
    static final String BLANK = "[\\s\\p{Z}\\p{Cf}]";

    private static final Pattern QUOTED = Pattern.compile("`(?:[^`]++|``)*+`");
    private static final Pattern EDGES = Pattern.compile("^" + BLANK + "+|" + BLANK + "+$");
    private static final Pattern REGEX = Pattern.compile("[\\\\^|?+()\\[\\]{}]");
    private static final Pattern STRAY = Pattern.compile("[;'\"\\p{Pi}\\p{Pf}]|" + BLANK);

    private final String option;
    private final List<String> form;

    private NameList(String option, List<String> form) {
        this.option = option;
        this.form = form;
    }

    public static List<NamePattern> tables(String option, @Nullable String list) {
        return new NameList(option, List.of("database", "table")).parse(list);
    }

    static List<NamePattern> columns(String option, @Nullable String list) {
        return new NameList(option, List.of("database", "table", "column")).parse(list);
    }

    /** Splits a list into its entries, without parsing them. */
    static List<String> entries(@Nullable String list) {
        return split(Objects.requireNonNullElse(list, ""), ",\r\n").stream()
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    private List<NamePattern> parse(@Nullable String list) {
        return entries(list).stream().map(this::entry).toList();
    }

    private NamePattern entry(String entry) {
        String unquoted = QUOTED.matcher(entry).replaceAll("");
        if (unquoted.contains("`")) {
            throw malformed(entry, "has a backtick that is never closed");
        }
        if (REGEX.matcher(unquoted).find()) {
            throw malformed(
                    entry,
                    "looks like a regular expression. The only wildcard is *, as in "
                            + (form.size() == 2 ? "shop.*" : "shop.*.secret")
                            + "; put a name with such characters in backticks");
        }
        List<String> names = split(entry, ".");
        List<Part> parts = names.stream().map(name -> part(entry, name)).toList();
        if (names.size() < form.size()) {
            throw malformed(entry, "is incomplete. Write " + String.join(".", form) + ", with * for any name");
        }
        if (names.size() > form.size()) {
            throw malformed(
                    entry,
                    "has too many dots. Write " + String.join(".", form)
                            + ", with * (not .*) for any text and backticks round a name that holds a dot");
        }
        if (parts.stream().anyMatch(part -> part.toString().isEmpty())) {
            throw malformed(entry, "has an empty name. Write " + String.join(".", form) + ", with * for any name");
        }
        return new NamePattern(entry, parts);
    }

    private Part part(String entry, String name) {
        if (STRAY.matcher(QUOTED.matcher(name).replaceAll("")).find()) {
            throw malformed(
                    entry,
                    "has a space, a quote or a semicolon in a name. Put commas between entries,"
                            + " and backticks round a name that holds such characters");
        }
        return new Part(split(name, "*").stream()
                .map(piece -> QUOTED.matcher(piece)
                        .replaceAll(quoted -> Matcher.quoteReplacement(Names.unquote(quoted.group()))))
                .toList());
    }

    /** Splits at the separators that are outside backticks, and trims the pieces. */
    private static List<String> split(String text, String separators) {
        List<String> pieces = new ArrayList<>();
        boolean quoted = false;
        int from = 0;
        for (int i = 0; i <= text.length(); i++) {
            if (i == text.length() || (!quoted && separators.indexOf(text.charAt(i)) >= 0)) {
                pieces.add(trim(text.substring(from, i)));
                from = i + 1;
            } else if (text.charAt(i) == '`') {
                quoted = !quoted;
            }
        }
        return pieces;
    }

    static String trim(String text) {
        return EDGES.matcher(text).replaceAll("");
    }

    private CaptureException malformed(String entry, String fault) {
        return malformed(option, entry, fault);
    }

    static CaptureException malformed(String option, String entry, String fault) {
        return new CaptureException("The entry '" + entry + "' in " + option + ' ' + fault);
    }
}
