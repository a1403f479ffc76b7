package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a target still lacks of the source: the steps that add it at the cut-over, and the losses and differences that
 * remain. It is found by comparing the two servers, so a second cut-over plans only what the first left undone.
 * {@code check}, {@code schema} and {@code cutover} all use it. One thread fills it.
 */
public final class HandoverPlan {
    /** When a step runs. Counters are set before all of these. */
    public enum Stage {
        /** What belongs to a table or a database: defaults, checks, comments. */
        TABLES,
        FOREIGN_KEYS,
        /** Sequences, routines and views. */
        OBJECTS,
        /** Triggers and events, which act as soon as they exist. */
        LOGIC,
        /** Checks of the old rows. They block no writer, and so run while the application uses the target. */
        VALIDATION
    }

    /**
     * Statements that run in order on one connection, and are then committed. They must leave the session's settings as
     * they found them. Where DDL is transactional, a step that could leave a loss is first tried alone and rolled back.
     *
     * @param kind what it adds, such as {@code view}
     * @param name the source's name for that
     * @param ifRefused the loss that remains if the target refuses a statement, or null if that is only a difference
     * @param afterwards statements that restore settings, and so run even if one of the others was refused
     * @param instead the steps that take its place if the target refuses it
     * @param table the target's table that it changes, if it may run beside the same stage's steps for other tables
     */
    public record Step(
            Stage stage,
            String kind,
            String name,
            @Nullable LossKind ifRefused,
            List<String> statements,
            List<String> afterwards,
            List<Step> instead,
            @Nullable TableId table) {

        public Step(
                Stage stage,
                String kind,
                String name,
                @Nullable LossKind ifRefused,
                List<String> statements,
                List<String> afterwards) {
            this(stage, kind, name, ifRefused, statements, afterwards, List.of(), null);
        }

        public Step(Stage stage, String kind, String name, @Nullable LossKind ifRefused, List<String> statements) {
            this(stage, kind, name, ifRefused, statements, List.of());
        }

        public Step on(@Nullable TableId other) {
            return new Step(stage, kind, name, ifRefused, statements, afterwards, instead, other);
        }
    }

    /**
     * A slow change that does not disturb a running sync. A waiting cut-over makes it early, which shortens the pause.
     *
     * @param undo what the sync must run before it follows a schema change of the table
     */
    public record EarlyStep(TableId table, Step step, List<String> undo) {}

    /**
     * A query that must find no row on the target. A waiting cut-over runs it again if its tables have changed.
     *
     * @param tables the source's tables on whose rows it depends
     * @param keptBySource whether the source has the same rule, so that only a write without checks can break it
     * @param loss what a row means, or null if the planner has run the query and relies on its result
     */
    public record Proof(
            Set<TableId> tables,
            String query,
            boolean keptBySource,
            @Nullable Loss loss) {}

    /**
     * A way in which the target differs that is no loss: it is how the product works, or using it gives an error. It does not block the
     * cut-over.
     *
     * @param advice what to do about it. Differences with equal kind and advice are shown as one, so it names no object
     */
    public record Difference(String kind, String name, String advice) {}

    private final boolean ahead;
    private final boolean readsRows;
    private final List<Supplier<Step>> steps = new ArrayList<>();
    private final List<EarlyStep> earlySteps = new ArrayList<>();
    private final List<Proof> proofs = new ArrayList<>();
    private final Set<TableId> rewritten = new LinkedHashSet<>();
    private final Set<Loss> losses = new LinkedHashSet<>();
    private final Set<Difference> differences = new LinkedHashSet<>();
    private final Set<String> missingGrants = new LinkedHashSet<>();

    public HandoverPlan() {
        this(false);
    }

    public HandoverPlan(boolean ahead) {
        this(ahead, true);
    }

    private HandoverPlan(boolean ahead, boolean readsRows) {
        this.ahead = ahead;
        this.readsRows = readsRows;
    }

    /** A plan for which no row is read. It lacks the losses that only rows can show, so no cut-over may use it. */
    public static HandoverPlan ofDefinitions() {
        return new HandoverPlan(false, false);
    }

    public boolean readsRows() {
        return readsRows;
    }

    /** Whether the plan is made while the source is still written, so that rows and counters may change until it is used. */
    public boolean isAhead() {
        return ahead;
    }

    public void add(Step step) {
        steps.add(() -> step);
    }

    /** Adds a step that depends on the source's state, and so is made anew whenever the steps are asked for. */
    public void addCurrent(Supplier<Step> step) {
        steps.add(step);
    }

    public void add(EarlyStep step) {
        earlySteps.add(step);
    }

    public void add(Proof proof) {
        proofs.add(proof);
    }

    /** Notes that a step reads or writes all rows of a table, which is named as on the source. */
    public void rewrites(TableId table) {
        rewritten.add(table);
    }

    public List<EarlyStep> earlySteps() {
        return List.copyOf(earlySteps);
    }

    public List<Proof> proofs() {
        return List.copyOf(proofs);
    }

    public List<TableId> rewritten() {
        return List.copyOf(rewritten);
    }

    public void add(Loss loss) {
        losses.add(loss);
    }

    public void add(Difference difference) {
        differences.add(difference);
    }

    /** Notes a loss in a table that a capture made. In a user's own table it is that user's choice, and so a difference. */
    public void lacks(Migration.Table table, Loss loss) {
        if (table.ours()) {
            add(loss);
        } else {
            String rule = switch (loss.kind()) {
                case UNIQUE_KEYS ->
                    "may take duplicates that this index of the source refuses, such as ones in another letter case";
                case CHECKS -> "may take values that the source refuses here, by a check or by the column's type";
                case DEFAULTS -> "may not fill this column as the source's default or ON UPDATE does";
                case GENERATED_COLUMNS -> "does not generate this column";
                case TRIGGERS -> "has no trigger of this name";
                default -> "lacks it";
            };
            add(new Difference(
                    loss.kind().toString(),
                    loss.name(),
                    "Your own table " + rule + ". Add that if the application relies on it"));
        }
    }

    /** Notes the GRANT statements without which the target's account cannot take a step. */
    public void needs(Collection<String> grants) {
        missingGrants.addAll(grants);
    }

    /** By stage, and within a stage in the order in which they were added. */
    public List<Step> steps() {
        return steps.stream()
                .map(Supplier::get)
                .sorted(Comparator.comparing(Step::stage))
                .toList();
    }

    public List<Loss> losses() {
        return losses.stream().sorted(Comparator.comparing(Loss::kind)).toList();
    }

    public List<Difference> differences() {
        return List.copyOf(differences);
    }

    public List<String> missingGrants() {
        return List.copyOf(missingGrants);
    }
}
