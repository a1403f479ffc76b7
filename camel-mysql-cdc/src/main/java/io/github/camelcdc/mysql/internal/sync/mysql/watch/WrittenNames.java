package io.github.camelcdc.mysql.internal.sync.mysql.watch;

import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.TableText;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the tables that a logged statement may have changed. In doubt a word counts as a table's name. Pure. */
final class WrittenNames {
    private static final String NAME = "(`(?:[^`]++|``)++`|\"(?:[^\"]++|\"\")++\"|[\\w$\\x{80}-\\x{FFFF}]++)";
    private static final Pattern QUALIFIED = Pattern.compile(NAME + "(?:\\s*\\.\\s*" + NAME + ")?");
    private static final Pattern LEADING_COMMENTS =
            Pattern.compile("(?s)^(?:\\s++|/\\*(?!M?!).*?\\*/|(?:--|#)[^\\n]*+)*+");
    private static final Pattern HARMLESS =
            Pattern.compile("(?:analyze|optimize|flush|grant|revoke|savepoint|create\\s+table|alter\\s+database)\\b");

    /** The rest of such a statement names columns, whose names may be those of other tables. */
    private static final Pattern ALTER =
            Pattern.compile("(?s)alter\\s+table\\s+(?:if\\s+exists\\s+)?(?!.*\\bwith\\s+table\\b)" + QUALIFIED);

    /** A cut-over tries definers out on such objects, and creating one writes no row. */
    private static final Pattern STORED_OBJECT =
            Pattern.compile("(?:create|drop)\\b[^(]*?\\s(?:view|procedure|function|event)\\s");

    /** The cut-over adds and removes these itself. */
    private static final Pattern WATCH_TRIGGER =
            Pattern.compile("(?:create|drop)\\b[^(]*?\\strigger\\s+(?:if\\s+exists\\s+)?(?:" + NAME + "\\s*\\.\\s*)?`?"
                    + StoredObjects.WATCH_PREFIX);

    private WrittenNames() {}

    /** The names are in lower case. */
    static Set<TableId> in(String statement, String defaultDatabase) {
        String sql =
                LEADING_COMMENTS.matcher(statement.toLowerCase(Locale.ROOT)).replaceFirst("");
        if (Stream.of(HARMLESS, STORED_OBJECT, WATCH_TRIGGER)
                .anyMatch(kind -> kind.matcher(sql).lookingAt())) {
            return Set.of();
        }
        String database = defaultDatabase.toLowerCase(Locale.ROOT);
        Matcher alter = ALTER.matcher(sql);
        return (alter.lookingAt()
                        ? Stream.of(alter.toMatchResult())
                        : QUALIFIED.matcher(sql).results())
                .map(name -> name.group(2) == null
                        ? new TableId(database, TableText.unquote(name.group(1)))
                        : new TableId(TableText.unquote(name.group(1)), TableText.unquote(name.group(2))))
                .collect(Collectors.toSet());
    }
}
