package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.source.MultiStatements;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The text of SHOW CREATE TABLE, cut into its parts. The parts stay SQL as the server wrote it, without the marks of
 * versioned comments.
 *
 * @param columns the words after each column's name, by that name in any letter case
 * @param indexes by name, in the server's order
 * @param checks those of the table, and those that MariaDB keeps with a column
 * @param others the remaining entries of the list, such as foreign keys and periods
 * @param options each table option's value by its name
 * @param partitions the words of the PARTITION BY clause
 */
public record TableText(
        Map<String, List<String>> columns,
        Map<String, Key> indexes,
        List<Check> checks,
        List<String> others,
        Map<String, String> options,
        List<String> partitions) {
    private static final int TABLES_PER_MESSAGE = 500;
    private static final Pattern COMMENT_MARK = Pattern.compile("/\\*M?!\\d*|\\*/");
    private static final Set<String> BEFORE_INDEXES =
            Set.of("PRIMARY", "UNIQUE", "FULLTEXT", "SPATIAL", "VECTOR", "KEY", "INDEX");

    /**
     * An index.
     *
     * @param head its definition up to the end of its columns
     * @param options the words that follow, apart from the one that hides it
     */
    public record Key(String head, List<String> options, boolean invisible) {}

    /** A CHECK constraint, whose expression is in parentheses. One that belongs to a column has that column's name. */
    public record Check(String name, String expression, boolean enforced, boolean ofColumn) {}

    /** Returns an empty text if there is no such table. */
    public static String read(Connection connection, TableId table) throws SQLException {
        try {
            return Sql.one(connection, "SHOW CREATE TABLE " + table.quoted(), TableText::withoutCounter);
        } catch (SQLException e) {
            if (e.getErrorCode() == 1146 || e.getErrorCode() == 1049) {
                return "";
            }
            throw e;
        }
    }

    /** The texts of many tables, in few round trips. Some may be left out, as when a table is gone, and must be read singly. */
    public static Map<TableId, String> readMany(Connection connection, List<TableId> tables) throws SQLException {
        Map<TableId, String> texts = new HashMap<>();
        try {
            MultiStatements.run(connection, driver -> {
                for (List<TableId> batch : Batches.of(tables, TABLES_PER_MESSAGE)) {
                    readBatch(driver, batch, texts);
                }
            });
        } catch (SQLException e) {
            if (connection.isClosed()) {
                throw e;
            }
        }
        return texts;
    }

    private static void readBatch(Connection connection, List<TableId> tables, Map<TableId, String> texts)
            throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(tables.stream()
                    .map(table -> "SHOW CREATE TABLE " + table.quoted())
                    .collect(Collectors.joining(";")));
            for (TableId table : tables) {
                ResultSet row = statement.getResultSet();
                if (row != null && row.next()) {
                    texts.put(table, withoutCounter(row));
                }
                statement.getMoreResults();
            }
        }
    }

    private static String withoutCounter(ResultSet row) throws SQLException {
        return row.getString(2).replaceFirst("(?m)^(\\).*? ENGINE=\\w+) AUTO_INCREMENT=\\d+", "$1");
    }

    public static TableText parse(String sql) {
        TableText text = new TableText(
                new TreeMap<>(String.CASE_INSENSITIVE_ORDER),
                new LinkedHashMap<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new LinkedHashMap<>(),
                new ArrayList<>());
        List<String> words = words(sql);
        int list = firstGroup(words);
        if (list < 0) {
            return text;
        }
        items(words.get(list)).forEach(item -> text.add(words(item)));
        int partitions = words.contains("PARTITION") ? words.indexOf("PARTITION") : words.size();
        for (int at = list + 1; at < partitions; at++) {
            String[] option = words.get(at).split("=", 2);
            if (option[0].equals("DIRECTORY")) {
                text.options.put(words.get(at - 1) + " DIRECTORY", option[1]);
            } else if (option.length == 2) {
                text.options.put(option[0], option[1]);
            } else if (option[0].equals("TABLESPACE") || option[0].equals("SYSTEM")) {
                text.options.put(option[0], words.get(at + 1));
            }
        }
        text.partitions.addAll(words.subList(partitions, words.size()));
        return text;
    }

    /** Whether it is an InnoDB table without comments, checks, periods, options or partitions. */
    public boolean isPlain() {
        return checks.isEmpty()
                && partitions.isEmpty()
                && "InnoDB".equals(options.get("ENGINE"))
                && MySqlOptions.OWN.containsAll(options.keySet())
                && others.stream().noneMatch(other -> other.startsWith("PERIOD"))
                && columns.values().stream().noneMatch(words -> words.contains("COMMENT"))
                && indexes.values().stream().allMatch(key -> key.options().isEmpty() && !key.invisible());
    }

    /** A keyword of a column's definition and the word after it, such as {@code COMMENT 'x'}, with a space in front; or empty. */
    public String attribute(String column, String keyword) {
        return attribute(columns.getOrDefault(column, List.of()), keyword);
    }

    public static String attribute(List<String> words, String keyword) {
        int at = words.indexOf(keyword);
        return at < 0 || at + 1 == words.size() ? "" : ' ' + keyword + ' ' + words.get(at + 1);
    }

    /** Cuts SQL at the spaces that are outside quotes and parentheses. */
    public static List<String> words(String sql) {
        return split(sql, Character::isWhitespace);
    }

    /** The entries of a list in parentheses. */
    static List<String> items(String group) {
        return split(group.substring(1, group.length() - 1), next -> next == ',');
    }

    /** The place of the first word that is in parentheses, or -1. */
    public static int firstGroup(List<String> words) {
        return IntStream.range(0, words.size())
                .filter(at -> words.get(at).startsWith("("))
                .findFirst()
                .orElse(-1);
    }

    /** The text from an opening parenthesis to the one that closes it. */
    static String groupAt(String sql, int start) {
        int at = start;
        int depth = 0;
        do {
            char next = sql.charAt(at);
            depth += next == '(' ? 1 : next == ')' ? -1 : 0;
            at = next == '\'' || next == '`' ? endOfQuoted(sql, at) : at + 1;
        } while (depth > 0 && at < sql.length());
        return sql.substring(start, at);
    }

    /** A name without its backticks or double quotes, if it has any. */
    public static String unquote(String name) {
        String quote = name.substring(0, 1);
        return quote.equals("`") || quote.equals("\"")
                ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
                : name;
    }

    private void add(List<String> words) {
        String first = words.get(0);
        int group = firstGroup(words);
        if (BEFORE_INDEXES.contains(first)) {
            List<String> rest = new ArrayList<>(words.subList(group + 1, words.size()));
            boolean invisible = rest.removeAll(Set.of("INVISIBLE", "IGNORED"));
            indexes.put(
                    first.equals(Index.PRIMARY) ? first : unquote(words.get(group - 1)),
                    new Key(String.join(" ", words.subList(0, group + 1)), rest, invisible));
        } else if (first.equals("CONSTRAINT") && words.get(2).equals("CHECK")) {
            checks.add(new Check(unquote(words.get(1)), words.get(3), !words.contains("ENFORCED"), false));
        } else if (first.equals("CONSTRAINT") || first.equals("PERIOD")) {
            others.add(String.join(" ", words));
        } else {
            columns.put(unquote(first), words.subList(1, words.size()));
            if (words.contains("CHECK")) {
                checks.add(new Check(unquote(first), words.get(words.indexOf("CHECK") + 1), true, true));
            }
        }
    }

    private static List<String> split(String sql, IntPredicate separator) {
        List<String> pieces = new ArrayList<>();
        StringBuilder piece = new StringBuilder();
        Matcher mark = COMMENT_MARK.matcher(sql);
        int depth = 0;
        for (int at = 0; at < sql.length(); ) {
            char next = sql.charAt(at);
            int end = next == '\'' || next == '`' || next == '"' ? endOfQuoted(sql, at) : at + 1;
            depth += next == '(' ? 1 : next == ')' ? -1 : 0;
            if ((next == '/' || next == '*') && mark.region(at, sql.length()).lookingAt()) {
                end = mark.end();
            } else if (depth == 0 && separator.test(next)) {
                pieces.add(piece.toString());
                piece.setLength(0);
            } else {
                piece.append(sql, at, end);
            }
            at = end;
        }
        pieces.add(piece.toString());
        return pieces.stream()
                .map(String::strip)
                .filter(each -> !each.isEmpty())
                .toList();
    }

    /** A doubled quote reads as the end of one quoted text and the start of the next, which comes to the same. */
    private static int endOfQuoted(String sql, int start) {
        char quote = sql.charAt(start);
        int at = start + 1;
        while (at < sql.length() && sql.charAt(at) != quote) {
            at += quote == '\'' && sql.charAt(at) == '\\' ? 2 : 1;
        }
        return Math.min(at + 1, sql.length());
    }
}
