package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.ShadowTables;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Distinguishes an online migration's copy from a table that only has such a name. A migration's copy holds all rows of
 * the original, so a sink needs none of them again. Any other, such as one filled by a purge, may hold different rows.
 *
 * <p>gh-ost keeps a changelog table beside its copy. pt-online-schema-change fills its copy through triggers, which an
 * account with only SELECT cannot list, so the schema remembers them. One instance serves one statement.
 */
record MigrationMarks(SchemaDraft draft) {
    private static final String TRIGGER_PREFIX = "pt_osc_";

    /** The tool cuts a trigger's name here, before it adds _ins, _upd or _del. */
    private static final int LONGEST_TRIGGER_STEM = 60;

    void onCreateTrigger(String name, TableId table, String sql) {
        if (name.startsWith(TRIGGER_PREFIX)) {
            ShadowTables.replacementsOf(table)
                    .filter(copy -> draft.definition(copy) != null && mentions(sql, copy))
                    .forEach(copy -> draft.setTriggeredCopy(copy, true));
        }
    }

    /** A copy whose triggers are dropped before the swap misses the original's later changes. */
    void onDropTrigger(String name) {
        for (TableId copy : draft.triggeredCopies()) {
            if (ShadowTables.possibleOriginalsOf(copy).stream().anyMatch(table -> isTriggerOf(name, table))) {
                draft.setTriggeredCopy(copy, false);
            }
        }
    }

    /** Whether, before the statement, a table with the name of a migration's copy had its tool's other marks. */
    boolean isMigrationsCopy(TableId copy) {
        if (!copy.table().endsWith("_gho")) {
            return draft.triggeredCopies().contains(copy);
        }
        return draft.definition(new TableId(copy.database(), copy.table().replaceFirst("_gho$", "_ghc"))) != null;
    }

    boolean isBeingMigrated(TableId original) {
        return ShadowTables.replacementsOf(original).anyMatch(this::isMigrationsCopy);
    }

    private static boolean isTriggerOf(String trigger, TableId table) {
        String stem = lettersAndDigits(TRIGGER_PREFIX + table.database() + '_' + table.table());
        String name = lettersAndDigits(trigger.replaceFirst("_(ins|upd|del)$", ""));
        return trigger.length() > LONGEST_TRIGGER_STEM ? stem.startsWith(name) : stem.equals(name);
    }

    /** The tool replaces other characters, and the server may have changed the case of the table's name. */
    private static String lettersAndDigits(String name) {
        return name.replaceAll("[^A-Za-z0-9]", "").toLowerCase(Locale.ROOT);
    }

    private static boolean mentions(String sql, TableId table) {
        return Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(table.table()) + "(?!\\w)")
                .matcher(sql)
                .find();
    }
}
