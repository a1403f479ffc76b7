package io.github.camelcdc.mysql.internal.table;

import io.github.camelcdc.mysql.internal.CaptureException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The option {@code targetNames}, such as {@code shop.* AS analytics.*, crm.people AS dw.customers}. Immutable. */
public final class TargetNames {
    private static final String OPTION = "targetNames";
    private static final String EXAMPLE = "shop.* AS analytics.* or crm.people AS dw.customers";
    private static final Pattern QUOTED_OR_AS = Pattern.compile(
            "`(?:[^`]++|``)*+`|(?<![^\\s\\p{Z}`*])(?<!\\.)(AS)(?![^\\s\\p{Z}`])", Pattern.CASE_INSENSITIVE);

    private record Rule(NamePattern from, NamePattern to) {}

    private final List<Rule> rules;

    private final boolean reverse;

    private TargetNames(List<Rule> rules, boolean reverse) {
        this.rules = rules;
        this.reverse = reverse;
    }

    /** Parses the rules of the way back. In them, a name after AS that is just {@code *} stands for what the wildcard before AS matched, and not for the whole name. So {@code old_* AS *} removes a prefix. */
    public static TargetNames parseReverse(@Nullable String list) {
        return new TargetNames(parse(list).rules, true);
    }

    /** The patterns before AS, in the order in which they are tried. */
    List<NamePattern> sources() {
        return rules.stream().map(Rule::from).toList();
    }

    /**
     * Parses the option, and throws if an entry is malformed. Entries without a wildcard are tried first, and the
     * others in the order given.
     */
    public static TargetNames parse(@Nullable String list) {
        List<Rule> rules = NameList.entries(list).stream()
                .map(TargetNames::rule)
                .sorted(Comparator.comparing(rule -> rule.from().hasWildcard()))
                .toList();
        Map<String, Rule> bySource = new HashMap<>();
        for (Rule rule : rules) {
            Rule other = bySource.putIfAbsent(rule.from().plain(), rule);
            if (other != null && !other.to().plain().equals(rule.to().plain())) {
                throw new CaptureException(OPTION + " gives " + rule.from().plain() + " two names, "
                        + other.to().plain() + " and " + rule.to().plain() + ". Keep one");
            }
        }
        return new TargetNames(rules, false);
    }

    /** Returns a table's name on the target, which is the same as on the source unless an entry matches. */
    public TableId nameOf(TableId source, boolean ignoreCase) {
        return rules.stream()
                .filter(rule -> rule.from().matches(source, ignoreCase))
                .findFirst()
                .map(rule -> new TableId(
                        fill(rule.to().database(), rule.from().database(), source.database(), ignoreCase),
                        fill(rule.to().table(), rule.from().table(), source.table(), ignoreCase)))
                .orElse(source);
    }

    /** Returns the source patterns that match none of these tables, which may be typing mistakes. */
    public List<String> unused(Collection<TableId> tables, boolean ignoreCase) {
        return rules.stream()
                .map(Rule::from)
                .filter(from -> tables.stream().noneMatch(table -> from.matches(table, ignoreCase)))
                .map(NamePattern::plain)
                .toList();
    }

    private static Rule rule(String entry) {
        List<MatchResult> keywords = QUOTED_OR_AS
                .matcher(entry)
                .results()
                .filter(match -> match.group(1) != null)
                .toList();
        if (keywords.size() != 1) {
            throw malformed(entry, "needs one AS between two names, as in " + EXAMPLE + ". Put commas between entries");
        }
        List<NamePattern> from =
                NameList.tables(OPTION, entry.substring(0, keywords.get(0).start()));
        List<NamePattern> to =
                NameList.tables(OPTION, entry.substring(keywords.get(0).end()));
        if (from.isEmpty() || to.isEmpty()) {
            throw malformed(entry, "needs a name on each side of AS, as in " + EXAMPLE);
        }
        for (int place = 0; place < 2; place++) {
            int offered = from.get(0).parts().get(place).pieces().size() - 1;
            int wanted = to.get(0).parts().get(place).pieces().size() - 1;
            if (wanted > 1 && wanted != offered) {
                throw malformed(
                        entry,
                        "has " + wanted + " wildcards in a name after AS, and " + offered
                                + " in that name before it. Write as many on each side");
            }
        }
        return new Rule(from.get(0), to.get(0));
    }

    /**
     * Builds a name from the pattern after AS. Each wildcard is replaced by what the corresponding wildcard before AS
     * matched. A wildcard that is the whole pattern, or that has no counterpart, is replaced by the whole source name.
     */
    private String fill(NamePattern.Part to, NamePattern.Part from, String name, boolean ignoreCase) {
        List<String> pieces = to.pieces();
        Matcher matched = Pattern.compile(
                        from.pieces().stream().map(Pattern::quote).collect(Collectors.joining("(.*?)")),
                        Pattern.DOTALL | (ignoreCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0))
                .matcher(name);
        if ((!reverse && to.toString().equals("*"))
                || pieces.size() != from.pieces().size()
                || !matched.matches()) {
            return String.join(name, pieces);
        }
        StringBuilder filled = new StringBuilder(pieces.get(0));
        for (int place = 1; place < pieces.size(); place++) {
            filled.append(matched.group(place)).append(pieces.get(place));
        }
        return filled.toString();
    }

    private static CaptureException malformed(String entry, String fault) {
        return NameList.malformed(OPTION, entry, fault);
    }
}
