package io.github.camelcdc.mysql.internal.sync.mysql.handover;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.mysql.types.MySqlModes;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import io.github.camelcdc.mysql.internal.sync.records.StoredTable;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects what one table is to get at the cut-over, and plans it as one ALTER TABLE, so that the table is rewritten once at most. */
final class TableAdditions {
    /**
     * Something that the table lacks.
     *
     * @param loss what its absence is, or null if that is only a difference
     * @param doubtful whether the target may refuse it
     * @param clauses those of ALTER TABLE that add it
     */
    record Addition(String kind, String name, @Nullable LossKind loss, boolean doubtful, List<String> clauses) {}

    /** The kinds of addition for which the server does not look at the rows. */
    private static final Set<String> INSTANT = Set.of("comment", "default", "index visibility", "scale");

    private final Connection connection;
    private final TargetDialect dialect;
    private final Migration.Table table;
    private final HandoverPlan plan;
    private final boolean mayTry;
    private final List<Addition> additions = new ArrayList<>();
    private final Map<Addition, String> undoOfEarly = new HashMap<>();

    TableAdditions(
            Connection connection, TargetDialect dialect, Migration.Table table, HandoverPlan plan, boolean mayTry) {
        this.connection = connection;
        this.dialect = dialect;
        this.table = table;
        this.plan = plan;
        this.mayTry = mayTry && table.existing() != null;
    }

    /** Whether {@link #search} looks at every row, as it does in a cut-over. */
    boolean searchesAllRows() {
        return mayTry;
    }

    void add(Addition addition) {
        if (table.ours()) {
            additions.add(addition);
        } else if (addition.loss() != null) {
            lacks(addition.kind(), addition.name(), addition.loss(), "Add it yourself");
        }
    }

    /**
     * Adds something that a waiting cut-over may add beforehand, because it cannot make a sync lose or change a row.
     *
     * @param undo the clause of ALTER TABLE that removes it
     */
    void addEarly(Addition addition, String undo) {
        add(addition);
        undoOfEarly.put(addition, undo);
    }

    /** Notes something that the table will not get. The reason is one or more sentences that name no object. */
    void lacks(String kind, String name, @Nullable LossKind loss, String reason) {
        if (loss != null) {
            plan.lacks(table, new Loss(loss, name, "The target lacks the " + kind + " of " + name + ". " + reason));
        } else if (table.ours()) {
            plan.add(new HandoverPlan.Difference(kind, name, reason));
        }
    }

    void differs(String kind, String name, String advice) {
        lacks(kind, name, null, advice);
    }

    /**
     * Looks for a row of the target's table. Before a cut-over it looks only among the first rows.
     *
     * @param condition what follows the FROM clause
     * @return {@code found} if there is such a row, the server's message if it refuses the query, and else null
     */
    @Nullable
    String search(String condition, String found) throws SQLException {
        if (table.existing() == null || !table.ours() || !plan.readsRows()) {
            return null;
        }
        String columns = table.existing().columns().stream()
                .map(column -> Names.quote(column.name()))
                .collect(Collectors.joining(", "));
        String rows = mayTry
                ? table.name().quoted()
                : "(SELECT " + columns + " FROM " + table.name().quoted() + " LIMIT 10000) sample";
        String query = "SELECT 1 FROM " + rows + ' ' + condition + " LIMIT 1";
        try {
            if (!Sql.list(connection, query, row -> true).isEmpty()) {
                return found;
            }
            plan.add(new HandoverPlan.Proof(Set.of(table.id()), query, false, null));
            return null;
        } catch (SQLException e) {
            // A column is missing if the capture has yet to follow a change.
            return !mayTry && dialect.classify(e) == TargetFault.MISSING ? null : refusal(e);
        }
    }

    /** Plans a step for the additions so far, and starts a new list. Returns whether there is such a step. */
    boolean plan() throws SQLException {
        List<Addition> taken = new ArrayList<>(additions);
        if (mayTry && additions.stream().anyMatch(Addition::doubtful) && refusalOf(additions) != null) {
            taken.clear();
            for (Addition addition : additions) {
                taken.add(addition);
                String refusal = refusalOf(taken);
                if (refusal != null) {
                    taken.remove(addition);
                    lacks(addition.kind(), addition.name(), addition.loss(), refusal);
                }
            }
        }
        additions.clear();
        if (!taken.isEmpty()) {
            plan.add(step(taken, false, stepsByLoss(taken)).on(table.name()));
        }
        if (taken.stream().anyMatch(addition -> !INSTANT.contains(addition.kind()))) {
            plan.rewrites(table.id());
        }
        List<Addition> early = taken.stream().filter(undoOfEarly::containsKey).toList();
        if (!early.isEmpty()) {
            plan.add(new HandoverPlan.EarlyStep(
                    table.name(),
                    step(early, false, stepsByLoss(early)).on(table.name()),
                    early.stream()
                            .map(each -> "ALTER TABLE " + table.name().quoted() + ' ' + undoOfEarly.get(each))
                            .toList()));
        }
        return !taken.isEmpty();
    }

    /**
     * The steps to try if the target refuses the combined ALTER: one for each kind of loss, so that accepting one kind gives up no other.
     * They run outside strict mode, in which a rewrite fails at a row for which an expression only warns. A change to ENUM or SET stays
     * strict, because it could otherwise change a value.
     */
    private List<HandoverPlan.Step> stepsByLoss(List<Addition> taken) {
        return taken.stream()
                .collect(Collectors.groupingBy(
                        addition -> String.valueOf(addition.loss()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(group -> step(
                        group,
                        group.stream()
                                .flatMap(addition -> addition.clauses().stream())
                                .noneMatch(clause -> clause.contains("` enum(") || clause.contains("` set(")),
                        List.of()))
                .toList();
    }

    private HandoverPlan.Step step(List<Addition> taken, boolean lenient, List<HandoverPlan.Step> instead) {
        String alter = alter(table.name(), taken);
        return new HandoverPlan.Step(
                HandoverPlan.Stage.TABLES,
                taken.stream().map(Addition::kind).distinct().collect(Collectors.joining(", ", "", " of")),
                table.id().toString(),
                taken.stream()
                        .flatMap(addition -> Stream.ofNullable(addition.loss()))
                        .findFirst()
                        .orElse(null),
                lenient ? List.of("SET sql_mode = '" + MySqlModes.LENIENT + "'", alter) : List.of(alter),
                lenient ? List.of("SET sql_mode = '" + MySqlModes.STRICT + "'") : List.of(),
                instead,
                null);
    }

    /** Tries additions on an empty copy of the table, since DDL cannot be rolled back. Returns null unless they are refused. */
    private @Nullable String refusalOf(List<Addition> tried) throws SQLException {
        TableId trial =
                StoredTable.spareName(table.name(), Digests.sha256(table.name().quoted(), 8));
        String drop = "DROP TABLE IF EXISTS " + trial.quoted();
        try {
            Sql.execute(connection, drop);
            Sql.execute(
                    connection,
                    "CREATE TABLE " + trial.quoted() + " LIKE " + table.name().quoted());
        } catch (SQLException e) {
            // An account that may only alter the table learns of a refusal in the step itself.
            return dialect.classify(e) == TargetFault.GRANT ? null : refusal(e);
        }
        try {
            Sql.execute(connection, alter(trial, tried));
            return null;
        } catch (SQLException e) {
            return refusal(e);
        } finally {
            Sql.execute(connection, drop);
        }
    }

    private String refusal(SQLException fault) throws SQLException {
        return switch (dialect.classify(fault)) {
            // MySQL takes an unknown function for a stored one, which the account may lack the right to run.
            case OTHER, VALUE, DUPLICATE, MISSING, GRANT ->
                "The target refuses it: "
                        + String.valueOf(fault.getMessage()).lines().findFirst().orElse("");
            default -> throw fault;
        };
    }

    /** The clause about partitions comes last, and without a comma. */
    private static String alter(TableId name, List<Addition> additions) {
        Map<Boolean, List<String>> clauses = additions.stream()
                .flatMap(addition -> addition.clauses().stream())
                .distinct()
                .collect(Collectors.partitioningBy(
                        clause -> clause.startsWith("PARTITION BY") || clause.equals("REMOVE PARTITIONING")));
        return ("ALTER TABLE " + name.quoted() + ' ' + String.join(", ", requireNonNull(clauses.get(false))) + ' '
                        + String.join("", requireNonNull(clauses.get(true))))
                .strip();
    }
}
