package io.github.camelcdc.mysql.internal.table;

import static io.github.camelcdc.mysql.internal.table.NameList.BLANK;

import io.github.camelcdc.mysql.internal.CaptureException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code targetTypes}, such as {@code TINYINT(1) AS boolean, shop.users.email AS citext}. The target's type names are kept as text, and are checked elsewhere. Immutable.
 */
public final class TargetTypes {
    private static final String OPTION = "targetTypes";
    private static final String EXAMPLE = "TINYINT(1) AS boolean or shop.users.email AS citext";

    /** Commas inside backticks or parentheses do not end an entry. */
    private static final Pattern ENTRY = Pattern.compile("(?:`[^`]*`|\\([^()]*\\)|[^,\\r\\n])+");

    private static final Pattern SIDES = Pattern.compile("(?is)(.+)" + BLANK + "AS" + BLANK + "([^`]+)");
    private static final Pattern SOURCE_TYPE =
            Pattern.compile("([a-z0-9]+) ?(\\( ?\\d+ ?(?:, ?\\d+ ?)?\\))?(?: ?(unsigned))?");
    private static final List<String> TYPES =
            List.of(("tinyint smallint mediumint int bigint decimal float double bit year date datetime"
                            + " timestamp time char varchar tinytext text mediumtext longtext enum set json binary varbinary tinyblob"
                            + " blob mediumblob longblob geometry point uuid inet4 inet6")
                    .split(" "));
    private static final Map<String, String> SYNONYMS =
            Map.of("integer", "int", "numeric", "decimal", "bool", "tinyint(1)", "boolean", "tinyint(1)");

    /**
     * One entry.
     *
     * @param column the columns that it is for, or null if it is for a type of the source
     * @param sourceType matches that type as information_schema prints it
     * @param detail how specific the entry is. More specific entries are tried first
     * @param type the target's type, as it was typed
     */
    public record Rule(
            String text,
            @Nullable NamePattern column,
            @Nullable Pattern sourceType,
            int detail,
            String type) {
        public boolean matches(TableId table, String name, String printedType, boolean ignoreCase) {
            return column != null
                    ? column.matches(table, ignoreCase) && column.column().matches(name, true)
                    : Objects.requireNonNull(sourceType).matcher(printedType).matches();
        }
    }

    private final List<Rule> rules;

    private TargetTypes(List<Rule> rules) {
        this.rules = rules;
    }

    /** Throws if an entry is malformed. */
    public static TargetTypes parse(@Nullable String list) {
        return new TargetTypes(ENTRY.matcher(Objects.requireNonNullElse(list, ""))
                .results()
                .map(entry -> NameList.trim(entry.group()))
                .filter(entry -> !entry.isEmpty())
                .map(TargetTypes::rule)
                .sorted(Comparator.comparing(Rule::detail).reversed())
                .toList());
    }

    /** In the order in which they are tried: columns, columns with a wildcard, types with a size or a sign, and other types. */
    public List<Rule> rules() {
        return rules;
    }

    private static Rule rule(String entry) {
        Matcher sides = SIDES.matcher(entry);
        if (!sides.matches()) {
            throw malformed(entry, "needs AS between a type or column and the target's type, as in " + EXAMPLE);
        }
        String from = NameList.trim(sides.group(1));
        String type = NameList.trim(sides.group(2));
        if (from.contains(".") || from.contains("`")) {
            NamePattern column = NameList.columns(OPTION, from).get(0);
            return new Rule(entry, column, null, column.hasWildcard() ? 3 : 4, type);
        }
        String written = from.replaceAll(BLANK + '+', " ").toLowerCase(Locale.ROOT);
        String firstWord = written.replaceFirst("[ (].*", "");
        Matcher parts = SOURCE_TYPE.matcher(
                SYNONYMS.getOrDefault(firstWord, firstWord) + written.substring(firstWord.length()));
        if (!parts.matches() || !TYPES.contains(parts.group(1))) {
            String near = Names.nearest(firstWord, TYPES);
            throw malformed(
                    entry,
                    "starts with neither a type of MySQL nor database.table.column, as in " + EXAMPLE
                            + (near == null || near.equals(firstWord)
                                    ? ""
                                    : ". Did you mean " + near.toUpperCase(Locale.ROOT) + '?'));
        }
        String size = parts.group(2) == null
                ? "(\\(.*\\))?"
                : Pattern.quote(parts.group(2).replace(" ", ""));
        String sign = parts.group(3) == null ? "( .*)?" : " unsigned.*";
        int detail = (parts.group(2) == null ? 0 : 1) + (parts.group(3) == null ? 0 : 1);
        return new Rule(entry, null, Pattern.compile("(?s)" + parts.group(1) + size + sign), detail, type);
    }

    public static CaptureException malformed(String entry, String fault) {
        return NameList.malformed(OPTION, entry, fault);
    }
}
