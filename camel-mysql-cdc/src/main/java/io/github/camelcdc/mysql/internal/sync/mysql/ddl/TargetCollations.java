package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.layout.CollationTraits;
import io.github.camelcdc.mysql.internal.table.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The collations of a MySQL or MariaDB target, and the substitutes for those that it lacks.
 *
 * @param spellings the server's own name for each collation, by its {@linkplain #normalized normalized} name
 */
public record TargetCollations(Map<String, String> spellings) {
    private static final String UTF8 = "utf8mb4";
    private static final Pattern STRENGTH = Pattern.compile("_a[is]_c[is]");

    /** MariaDB's name for each language, by MySQL's. */
    private static final Map<String, String> LANGUAGES = Stream.of(
                    ("cs:czech da:danish de_pb:german2 eo:esperanto es:spanish es_trad:spanish2 et:estonian hr:croatian"
                                    + " hu:hungarian is:icelandic la:roman lt:lithuanian lv:latvian nb:danish nn:danish pl:polish ro:romanian"
                                    + " sk:slovak sl:slovenian sv:swedish tr:turkish vi:vietnamese")
                            .split(" "))
            .map(pair -> pair.split(":", 2))
            .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));

    public static TargetCollations read(Connection connection, Dialect server) throws SQLException {
        Map<String, String> spellings = new HashMap<>();
        for (String name : Sql.list(connection, server.collationNamesQuery(), row -> row.getString(2))) {
            spellings.put(normalized(name), name);
        }
        return new TargetCollations(spellings);
    }

    /** A collation's name as definitions have it, with utf8 spelt utf8mb3. */
    public static String normalized(String collation) {
        return collation.replaceFirst("^utf8_", "utf8mb3_");
    }

    /** The server's own name for a collation, or for the nearest one that it has. */
    public String nearestName(String collation) {
        String chosen = choose(normalized(collation), false);
        return spellings.getOrDefault(chosen, chosen);
    }

    /** The COLLATE clause for {@link #nearestName}, with a space in front. */
    public String nearestClause(String collation) {
        return " COLLATE " + Names.quote(nearestName(collation));
    }

    /** Whether values that differ under one collation also differ under another. */
    static boolean keepsApart(String source, String target) {
        return source.equals(target)
                || (CollationTraits.isBinary(target)
                        && (CollationTraits.pads(source) || !CollationTraits.pads(target)));
    }

    /**
     * The collation itself if the target has it, or else a substitute. On MySQL 5.7 no substitute tells trailing spaces apart.
     *
     * @param distinct whether values that differ must stay different, even if they then sort in another order
     */
    public String choose(String collation, boolean distinct) {
        Stream<String> alike = distinct || CollationTraits.isBinary(collation) ? Stream.of() : nearest(collation);
        Stream<String> binary = CollationTraits.pads(collation)
                ? Stream.of(collation.replaceFirst("_.*", "_bin"))
                : Stream.of(UTF8 + "_0900_bin", UTF8 + "_nopad_bin");
        return Stream.concat(Stream.of(collation), Stream.concat(alike, binary))
                .filter(spellings::containsKey)
                .findFirst()
                .orElse(UTF8 + "_bin");
    }

    /** Whether one collation takes some texts for different that another takes for equal. */
    public static boolean isFiner(String target, String source, boolean hasTrailingSpaces) {
        return (source.endsWith("_ci") && !target.endsWith("_ci"))
                || (hasTrailingSpaces && CollationTraits.pads(source) && !CollationTraits.pads(target));
    }

    /** The Unicode collations that treat case and accents alike. Those that also agree on language and trailing spaces come first. */
    private static Stream<String> nearest(String collation) {
        Matcher stated = STRENGTH.matcher(collation);
        String strength = stated.find() ? stated.group() : collation.endsWith("_ci") ? "_ai_ci" : "_as_cs";
        boolean pads = CollationTraits.pads(collation);
        Stream<String> ofLanguage = LANGUAGES.entrySet().stream()
                .flatMap(language -> {
                    String mySql = UTF8 + '_' + language.getKey() + "_0900";
                    String mariaDb = "_uca1400_" + language.getValue() + '_';
                    if (collation.startsWith(mySql)) {
                        return Stream.of(UTF8 + mariaDb + "nopad" + strength);
                    }
                    return collation.contains(mariaDb)
                            ? Stream.of(
                                    pads && strength.equals("_ai_ci")
                                            ? UTF8 + '_' + language.getValue() + "_ci"
                                            : mySql + strength)
                            : Stream.<String>empty();
                })
                .sorted();
        Stream<String> padding = pads && strength.equals("_ai_ci") ? Stream.of(UTF8 + "_unicode_520_ci") : Stream.of();
        Stream<String> general = Stream.of(UTF8 + "_0900" + strength, UTF8 + "_uca1400_nopad" + strength);
        Stream<String> older = strength.endsWith("_ci")
                ? Stream.of(UTF8 + "_unicode_520_nopad_ci", UTF8 + "_unicode_520_ci")
                : Stream.of();
        return Stream.of(ofLanguage, padding, general, older).flatMap(names -> names);
    }

    public String clause(String collation) {
        return " COLLATE " + Names.quote(spellings.getOrDefault(collation, collation));
    }
}
