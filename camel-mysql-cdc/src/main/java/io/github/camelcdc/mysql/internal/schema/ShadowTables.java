package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that gh-ost and pt-online-schema-change give to their working tables. */
public final class ShadowTables {
    private static final Pattern GH_OST = Pattern.compile("_(.+?)_(?:gho|ghc|ghk|(?:\\d{14}_)?del)", Pattern.DOTALL);
    // The tool adds underscores in front until it finds a free name.
    private static final Pattern PERCONA = Pattern.compile("_+(.+)_(?:new|old)", Pattern.DOTALL);

    private static final int LONGEST_NAME = 64;

    private ShadowTables() {}

    /** The table that this one is a working table of, going by its name; else null. */
    public static @Nullable TableId originalOf(TableId table) {
        if (!table.table().startsWith("_")) {
            return null;
        }
        Matcher name = GH_OST.matcher(table.table());
        if (!name.matches()) {
            name = PERCONA.matcher(table.table());
        }
        return name.matches() ? new TableId(table.database(), name.group(1)) : null;
    }

    /** Every table that this one may be a working table of, since an original's name can start with underscores too. */
    public static List<TableId> possibleOriginalsOf(TableId table) {
        if (originalOf(table) == null) {
            return List.of();
        }
        String stem = table.table().replaceFirst("_(?:gho|new|old|(?:\\d{14}_)?del)$", "");
        return IntStream.iterate(1, start -> start < stem.length() && stem.charAt(start - 1) == '_', start -> start + 1)
                .mapToObj(start -> new TableId(table.database(), stem.substring(start)))
                .toList();
    }

    /** Whether the table has the name of the copy that a migration fills and then puts in the original's place. */
    public static boolean replaces(TableId table, TableId original) {
        return table.database().equals(original.database())
                && table.table().matches("_+" + Pattern.quote(original.table()) + "_(?:gho|new)");
    }

    /** Every name for which {@link #replaces} holds. */
    public static Stream<TableId> replacementsOf(TableId original) {
        return IntStream.range(1, LONGEST_NAME - original.table().length())
                .mapToObj(count -> "_".repeat(count) + original.table())
                .flatMap(stem -> Stream.of(stem + "_gho", stem + "_new"))
                .map(name -> new TableId(original.database(), name));
    }

    /** Whether the table has the name that a migration gives to the original when it moves it aside. */
    public static boolean retires(TableId table, TableId original) {
        return table.database().equals(original.database())
                && table.table().matches("_+" + Pattern.quote(original.table()) + "_(?:old|(?:\\d{14}_)?del)");
    }
}
