package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Says whether another MySQL or MariaDB server computes an expression alike, and respells it for that server. */
public final class MySqlExpressions {
    private static final String QUOTED = "'(?:[^'\\\\]++|\\\\.)*+'|`[^`]*+`";
    private static final Pattern QUOTED_TEXT = Pattern.compile(QUOTED, Pattern.DOTALL);
    private static final Pattern PARTICULAR = Pattern.compile(
            QUOTED + "|(\\bregexp_like(?=\\())|\\bcollate (\\w+)|(\\b_(?:utf8\\w*|latin1|ascii)(?='))",
            Pattern.DOTALL | Pattern.CASE_INSENSITIVE);
    private static final Pattern WORD = Pattern.compile("\\b[a-z]\\w*|->");

    private static final Pattern SEQUENCE_CALL =
            Pattern.compile("(?i)\\b(?:(?:next|last)val\\s*\\(|(?:next|previous)\\s+value\\s+for\\b)");

    /** The functions whose results depend on the moment, the session or the server's settings. */
    private static final Pattern UNREPEATABLE = Pattern.compile(
            "(?i)\\b(current_\\w+|cur(date|time)|local(time|timestamp)|utc_\\w+)\\b"
                    + "|\\b(now|sysdate|rand|uuid\\w*|user|database|version|connection_id|unix_timestamp|from_unixtime|convert_tz|week|dayname|monthname|date_format|aes_\\w+)\\s*\\(");

    /** The words that mean the same on every version of both products. */
    private static final Set<String> UNIVERSAL =
            Set.of(("and or not is null true false in between case when then else end if ifnull isnull nullif coalesce"
                            + " div mod abs concat concat_ws lower upper lcase ucase left right substr substring trim ltrim rtrim"
                            + " length octet_length char_length md5 sha sha1")
                    .split(" "));

    private MySqlExpressions() {}

    /** Whether a column's default uses one of MariaDB's sequences. */
    public static boolean defaultsToSequence(Column column) {
        DefaultValue value = column.extras().defaultValue();
        return value != null
                && value.kind() == DefaultValue.Kind.EXPRESSION
                && SEQUENCE_CALL.matcher(value.text()).find();
    }

    static boolean isRepeatable(String expression) {
        return !UNREPEATABLE.matcher(expression).find();
    }

    /** Whether an expression has only operators, functions and columns that every server computes alike. */
    static boolean isUniversal(String expression, TableModel model) {
        return WORD.matcher(QUOTED_TEXT.matcher(expression).replaceAll(" ").toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .allMatch(word -> UNIVERSAL.contains(word)
                        || (model.source().indexOf(word) >= 0
                                && !expression.toLowerCase(Locale.ROOT).contains(word + '(')));
    }

    /** The expression with the target's collations, and with the REGEXP operator where the target lacks REGEXP_LIKE. */
    static String translate(String expression, Dialect server, TargetCollations collations) {
        StringBuilder sql = new StringBuilder();
        Matcher found = PARTICULAR.matcher(expression);
        int done = 0;
        for (int at = 0; found.find(at); at = Math.max(done, found.end())) {
            if (found.group(2) != null) {
                sql.append(expression, done, found.start())
                        .append(collations.nearestClause(found.group(2)).strip());
                done = found.end();
            } else if (found.group(3) != null && server.mariaDb()) {
                // MariaDB stores a literal with a character set without escaping its quotes, and then cannot read it.
                sql.append(expression, done, found.start());
                done = found.end();
            } else if (found.group(1) != null && (server.mariaDb() || server.version() < 80000)) {
                String group = TableText.groupAt(expression, found.end());
                List<String> arguments = TableText.items(group);
                if (arguments.size() == 2) {
                    sql.append(expression, done, found.start())
                            .append(arguments.stream()
                                    .map(argument -> '(' + translate(argument, server, collations) + ')')
                                    .collect(Collectors.joining(" REGEXP ", "(", ")")));
                    done = found.end() + group.length();
                }
            }
        }
        return sql.append(expression, done, expression.length()).toString();
    }
}
