package io.github.camelcdc.mysql.internal.table;

import io.github.camelcdc.mysql.internal.CaptureException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which tables are captured: the options {@code tables} and {@code excludeTables}. Immutable. */
public final class TableFilter {
    private static final Logger LOG = LoggerFactory.getLogger(TableFilter.class);
    private static final Set<String> SYSTEM_SCHEMAS = Set.of(
            "mysql", "sys", "information_schema", "performance_schema", "mysql_innodb_cluster_metadata", "ndbinfo");

    private final Patterns included;
    private final Patterns excluded;
    private final Set<TableId> neverCaptured;
    private final boolean ignoreCase;

    /** The facts about the server that are needed to explain why an entry matches no table. */
    public interface Host {
        String address();

        /** Every table that the account can see, in any database. */
        List<TableId> tables();

        List<TableId> views();

        /** Returns the GRANT statement that lets the account read {@code on}, which is a quoted name or {@code *.*}. */
        String grantSelect(String on);
    }

    /**
     * The entries of one option. Those without a wildcard are kept in a set for quick lookup, as there may be
     * thousands.
     */
    private record Patterns(
            List<NamePattern> all, Set<TableId> literals, List<NamePattern> wildcards, boolean ignoreCase) {
        static Patterns of(List<NamePattern> all, boolean ignoreCase) {
            Set<TableId> literals = new HashSet<>();
            List<NamePattern> wildcards = new ArrayList<>();
            for (NamePattern pattern : all) {
                if (!pattern.hasWildcard()) {
                    literals.add(fold(pattern.asTable(), ignoreCase));
                } else {
                    wildcards.add(pattern);
                }
            }
            return new Patterns(all, literals, wildcards, ignoreCase);
        }

        boolean match(TableId table) {
            if (literals.contains(fold(table, ignoreCase))) {
                return true;
            }
            for (NamePattern pattern : wildcards) {
                if (covers(pattern, table, ignoreCase)) {
                    return true;
                }
            }
            return false;
        }

        List<NamePattern> matchingNoneOf(Collection<TableId> tables) {
            Set<TableId> names =
                    tables.stream().map(table -> fold(table, ignoreCase)).collect(Collectors.toSet());
            return all.stream()
                    .filter(pattern -> !names.contains(fold(pattern.asTable(), ignoreCase)))
                    .filter(pattern -> tables.stream().noneMatch(table -> covers(pattern, table, ignoreCase)))
                    .toList();
        }
    }

    private TableFilter(
            List<NamePattern> included, List<NamePattern> excluded, Set<TableId> neverCaptured, boolean ignoreCase) {
        this.included = Patterns.of(included, ignoreCase);
        this.excluded = Patterns.of(excluded, ignoreCase);
        this.neverCaptured =
                neverCaptured.stream().map(table -> fold(table, ignoreCase)).collect(Collectors.toSet());
        this.ignoreCase = ignoreCase;
    }

    public static TableFilter parse(String tables, @Nullable String excludeTables) {
        List<NamePattern> included = NameList.tables("tables", tables);
        if (included.isEmpty()) {
            throw new CaptureException("tables is empty; list the tables to capture, as in shop.orders,crm.*");
        }
        return new TableFilter(included, NameList.tables("excludeTables", excludeTables), Set.of(), false);
    }

    /**
     * Returns a copy that ignores the case of names if {@code ignore} is true, as a server does whose
     * lower_case_table_names is not 0.
     */
    public TableFilter ignoringCase(boolean ignore) {
        return new TableFilter(included.all(), excluded.all(), neverCaptured, ignore);
    }

    public TableFilter without(TableId table) {
        Set<TableId> more = new HashSet<>(neverCaptured);
        more.add(table);
        return new TableFilter(included.all(), excluded.all(), more, ignoreCase);
    }

    List<NamePattern> included() {
        return included.all();
    }

    List<NamePattern> excluded() {
        return excluded.all();
    }

    public boolean matches(TableId table) {
        return included.match(table) && !excluded.match(table) && !neverCaptured.contains(fold(table, ignoreCase));
    }

    /** Whether a table is captured by an entry that spells its name out, with no wildcard in it. */
    public boolean names(TableId table) {
        return matches(table)
                && included.all().stream()
                        .anyMatch(pattern -> pattern.table().isLiteral() && covers(pattern, table, ignoreCase));
    }

    /** Whether a table of this database could match, now or once it is created. */
    public boolean mayMatchIn(String database) {
        return included.all().stream().anyMatch(pattern -> covers(pattern, database, ignoreCase));
    }

    /** Whether {@code tables} has a wildcard, so that it may match tables that are created later. */
    public boolean hasWildcards() {
        return !included.wildcards().isEmpty();
    }

    /**
     * Returns the entries of {@code tables} whose database has no wildcard. Their table names may still contain
     * {@code *}.
     */
    public List<TableId> entriesWithNamedDatabase() {
        return included.all().stream()
                .filter(pattern -> pattern.database().isLiteral())
                .map(NamePattern::asTable)
                .toList();
    }

    /** Whether an entry that covers this database has a wildcard in its table name. */
    public boolean hasWildcardIn(String database) {
        return included.wildcards().stream()
                .anyMatch(pattern -> !pattern.table().isLiteral() && covers(pattern, database, ignoreCase));
    }

    /**
     * Throws if an entry of {@code tables} matches no table, or if no table is left to capture. An entry of
     * {@code excludeTables} that matches nothing may be meant for a future table, so it is refused only if it would
     * match in another letter case.
     */
    public void requireMatches(Collection<TableId> visibleTables, Host host) {
        List<String> faults = mismatches(visibleTables, host);
        if (!faults.isEmpty()) {
            String message = String.join(".\n", faults);
            throw included.matchingNoneOf(visibleTables).isEmpty()
                    ? new CaptureException(message)
                    : new MissingTableException(message);
        }
    }

    /** Returns a message, with its fix, for each problem that {@link #requireMatches} would refuse. */
    public List<String> mismatches(Collection<TableId> visibleTables, Host host) {
        String address = host.address();
        List<String> faults = new ArrayList<>();
        for (NamePattern pattern : included.matchingNoneOf(visibleTables)) {
            faults.add("The entry '" + pattern.text() + "' in tables matches no table on " + address + ". "
                    + MissingTables.advice(pattern, host));
        }
        for (NamePattern pattern : excluded.matchingNoneOf(visibleTables)) {
            List<TableId> captured =
                    visibleTables.stream().filter(this::matches).toList();
            String fault = "The entry '" + pattern.text() + "' in excludeTables matches no table on " + address;
            String otherCase = pattern.adviceOnCase(captured);
            if (otherCase != null) {
                faults.add(fault + ". " + otherCase);
                continue;
            }
            String near = Names.nearest(
                    pattern.plain(), captured.stream().map(TableId::toString).toList());
            if (near != null) {
                LOG.warn("{}, while {} is captured", fault, near);
            }
        }
        if (faults.isEmpty() && visibleTables.stream().noneMatch(this::matches)) {
            faults.add("Every table that tables matches on " + address
                    + " is in excludeTables or holds the checkpoint. Widen tables, or narrow excludeTables");
        }
        return faults;
    }

    /** Throws if an entry matches none of the tables of a running capture. */
    public void requireCaptured(List<TableId> captured, String capture) {
        for (NamePattern pattern : included.matchingNoneOf(captured)) {
            throw new CaptureException("'" + pattern.text() + "' matches no table of the capture " + capture
                    + ". Its tables are " + Names.some(captured));
        }
    }

    private static boolean covers(NamePattern pattern, TableId table, boolean ignoreCase) {
        return pattern.table().matches(table.table(), ignoreCase) && covers(pattern, table.database(), ignoreCase);
    }

    private static boolean covers(NamePattern pattern, String database, boolean ignoreCase) {
        return pattern.database().matches(database, ignoreCase)
                && (pattern.database().isLiteral() || !isSystem(database));
    }

    static boolean isSystem(String database) {
        return SYSTEM_SCHEMAS.contains(database.toLowerCase(Locale.ROOT));
    }

    private static TableId fold(TableId table, boolean ignoreCase) {
        return ignoreCase
                ? new TableId(
                        table.database().toLowerCase(Locale.ROOT), table.table().toLowerCase(Locale.ROOT))
                : table;
    }
}
