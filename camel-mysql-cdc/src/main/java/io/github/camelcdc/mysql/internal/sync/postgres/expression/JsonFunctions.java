package io.github.camelcdc.mysql.internal.sync.postgres.expression;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates the JSON functions that build a document, or read one value by a plain path. MariaDB keeps a document as text. */
final class JsonFunctions {
    private static final Pattern STEP = Pattern.compile("\\.([A-Za-z_]\\w*)|\\.\"([^\"\\\\]+)\"|\\[(\\d{1,9})]");

    private JsonFunctions() {}

    /** Returns null for an unknown function. */
    static @Nullable Term call(String name, String signature, List<Term> arguments, boolean mariaDb) {
        if (name.equals("json_array") || (name.equals("json_object") && arguments.size() % 2 == 0)) {
            return construct(name.equals("json_object"), arguments, mariaDb);
        }
        return switch (signature) {
            case "json_valid/1" ->
                arguments.get(0).kind() == Kind.JSON
                        ? Term.condition("CASE WHEN " + arguments.get(0).sql() + " IS NOT NULL THEN true END")
                        : Term.of(
                                "(json_typeof("
                                        + Conversions.text(arguments.get(0)).sql() + "::json) <> '')",
                                Kind.ASSERTION);
            case "json_extract/2" ->
                Term.of(extract(arguments.get(0), arguments.get(1).constant()), Kind.JSON);
            case "json_unquote/1" ->
                arguments.get(0).kind() != Kind.JSON
                        ? null
                        : Term.text(
                                unquoted(arguments.get(0).sql()),
                                mariaDb ? TextCollation.UNKNOWN : new TextCollation("utf8mb4_bin", true));
            case "json_value/2" ->
                !mariaDb
                        ? null
                        : Term.text(
                                ("(CASE WHEN jsonb_typeof(%s) IN ('string', 'number') THEN %1$s #>> '{}'"
                                                + " WHEN %1$s = 'true' THEN '1' WHEN %1$s = 'false' THEN '0' END)")
                                        .formatted(extract(
                                                arguments.get(0),
                                                arguments.get(1).constant())),
                                arguments.get(0).collation());
            default -> null;
        };
    }

    static String document(Term term) {
        if (term.kind() != Kind.JSON && term.kind() != Kind.TEXT && term.kind() != Kind.NULL) {
            throw Conversions.refusal(term, "JSON");
        }
        return term.sql() + "::jsonb";
    }

    /** MySQL gives the text {@code null} for JSON's null. */
    static String unquoted(String json) {
        return "COALESCE(%s #>> '{}', %1$s::text)".formatted(json);
    }

    private static String extract(Term document, String path) {
        String sql = document(document);
        Matcher step = STEP.matcher(path);
        for (int at = 1; at < path.length() || !path.startsWith("$"); at = step.end()) {
            if (!path.startsWith("$") || !step.region(at, path.length()).lookingAt()) {
                throw new UntranslatableException("the JSON path " + path);
            }
            // In both products' paths, what is no array counts as an array of one.
            sql = step.group(3) != null
                    ? "jsonb_path_query_first(" + sql + ", 'lax $[" + step.group(3) + "]')"
                    : '(' + sql + " -> " + Quoting.literal(Objects.requireNonNullElse(step.group(1), step.group(2)))
                            + ')';
        }
        return sql;
    }

    private static Term construct(boolean object, List<Term> arguments, boolean mariaDb) {
        List<String> values =
                arguments.stream().map(term -> value(term, mariaDb)).toList();
        if (!mariaDb) {
            return Term.of(
                    (object ? "jsonb_build_object(" : "jsonb_build_array(") + String.join(", ", values) + ')',
                    Kind.JSON);
        }
        StringBuilder sql = new StringBuilder(object ? "('{'" : "('['");
        for (int place = 0; place < values.size(); place++) {
            sql.append(place == 0 ? "" : object && place % 2 == 1 ? " || ': '" : " || ', '")
                    .append(" || COALESCE(to_json(" + values.get(place) + ")::text, 'null')");
        }
        return Term.of(sql + (object ? " || '}')::json" : " || ']')::json"), Kind.JSON);
    }

    private static String value(Term term, boolean mariaDb) {
        if (mariaDb && term.collation() != null && term.collation().name().equals("utf8mb4_bin")) {
            throw new UntranslatableException("a text that MariaDB may nest as a JSON document");
        }
        return switch (term.kind()) {
            case BOOLEAN, INTEGER, UNSIGNED, JSON -> term.sql();
            case DECIMAL -> Conversions.shown(term).sql();
            case NULL, TEXT, LABEL, DATE -> Conversions.text(term).sql();
            default -> throw Conversions.refusal(term, "JSON");
        };
    }
}
