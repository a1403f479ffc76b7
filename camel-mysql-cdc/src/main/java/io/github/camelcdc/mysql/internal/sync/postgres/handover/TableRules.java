package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnExtras;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.ExistingTable;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresNames;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.StoredValues;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.TextCollation;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Translator;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.UntranslatableException;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the {@link PostgresRules} of one table. A user's own table gets nothing, and what it lacks is only reported. */
final class TableRules {

    private static final Pattern VOLATILE = Pattern.compile("(statement_timestamp|random|gen_random_uuid)\\(\\)");

    /** MariaDB prints a question mark for an emoji in a definition. */
    private static final Pattern QUESTION_MARKS = Pattern.compile("(?s)(?!.* regexp ).*'[^']*\\?.*");

    private final Migration.Table table;
    private final SourceRules source;
    private final ExistingRules existing;
    private final Proofs proofs;
    private final HandoverPlan plan;
    private final Translator translator;

    /** An old row may have been written in a session that let a division by zero pass. */
    private final Translator ofStoredRows;

    private final RowTrigger trigger;
    private final List<String> limits = new ArrayList<>();
    private final DefaultRules defaults;

    TableRules(Migration.Table table, SourceRules source, ExistingRules existing, Proofs proofs, HandoverPlan plan) {
        this.table = table;
        this.source = source;
        this.existing = existing;
        this.proofs = proofs;
        this.plan = plan;
        this.translator = new Translator(table.model(), table.layout().columns(), source.behavior());
        this.ofStoredRows = new Translator(
                table.model(), table.layout().columns(), source.behavior().allowingDivisionByZero());
        this.trigger = new RowTrigger(table.name(), source.behavior());
        this.defaults = new DefaultRules(table, source, existing, proofs, plan, translator, trigger, new ArrayList<>());
    }

    void plan() throws SQLException {
        for (ColumnSpec laidOut : table.layout().columns()) {
            String name = laidOut.source().name();
            if (!table.model().isMasked(name)) {
                // The layout may date from before a change that was not logged.
                ColumnSpec column = laidOut.withSource(table.model().stored(name));
                if (table.ours()) {
                    planColumn(column);
                } else {
                    reportColumn(column);
                }
            }
        }
        planChecks();
        if (table.ours()) {
            alter("type limits", table.id().toString(), LossKind.CHECKS, limits);
            alter("defaults", table.id().toString(), LossKind.DEFAULTS, defaults.clauses());
            planTrigger();
            planComments();
        }
    }

    private void planColumn(ColumnSpec column) throws SQLException {
        Column stored = column.source();
        String limit = limitOf(column);
        String limitName = PostgresNames.hashed(column.name() + "_fits_type");
        if (limit != null && !existing.hasCheck(limitName)) {
            limits.add(addCheck(limitName, limit));
        }
        if (source.limits().takesMoreThanSource(column)) {
            plan.add(
                    new HandoverPlan.Difference(
                            "character set",
                            table.nameOf(stored.name()),
                            "The target refuses emoji, but takes other characters that this East Asian character set lacks. Add a CHECK if that matters"));
        }
        if (stored.autoIncrement() && StoredValues.hasUsualType(column)) {
            planCounter(column);
        }
        String generation = stored.extras().generationSql();
        if (generation != null) {
            planGeneration(column, generation);
        }
        if (stored.members().stream()
                .noneMatch(
                        label -> label.contains("\0") || (label.contains("?") && "utf8mb4".equals(stored.charset())))) {
            trigger.adjust(column);
        } else if (!existing.restricts(column.name())) {
            lose(
                    LossKind.CHECKS,
                    stored.name(),
                    "The labels of " + table.nameOf(stored.name())
                            + " are not certain, since information_schema shows an emoji"
                            + " as a question mark. Add a CHECK on that column to " + table.name());
        }
        if (generation == null && !stored.autoIncrement()) {
            defaults.plan(column);
        }
        if (stored.extras().onUpdate() != null) {
            trigger.setOnUpdate(column, now(column));
        }
        if (generation == null
                && stored.type() == ColumnType.TIMESTAMP
                && !stored.nullable()
                && source.nullMeansNow()
                && !DefaultRules.hasNullForDefault(table.model(), stored.name())) {
            trigger.replaceNull(column, now(column), false);
        }
    }

    private @Nullable String limitOf(ColumnSpec column) {
        String ofType = TypeLimits.of(column);
        String ofServer = source.limits().of(column);
        return ofType == null ? ofServer : ofServer == null ? ofType : '(' + ofType + ") AND " + ofServer;
    }

    private void planCounter(ColumnSpec column) {
        List<String> statements =
                CounterTrigger.statements(table.name(), column, source.numbersZero(), existing.triggers());
        if (!statements.isEmpty()) {
            plan.needs(existing.missingGrants(true));
            plan.add(new HandoverPlan.Step(
                    HandoverPlan.Stage.LOGIC,
                    "counter",
                    table.nameOf(column.source().name()),
                    LossKind.COUNTERS,
                    statements));
        }
    }

    private String now(ColumnSpec column) {
        return translator.value("now(" + column.source().scale() + ')', column).sql();
    }

    private void planGeneration(ColumnSpec column, String expression) throws SQLException {
        if (isComputed(column)) {
            return;
        }
        String obstacle;
        try {
            Translator.Translation translation = translator.inTrigger().value(expression, column);
            obstacle = VOLATILE.matcher(translation.sql()).find()
                    ? "Its value changes while the row does not"
                    : proofs.disproveValue(table, column, ofStoredRows.value(expression, column));
            if (obstacle == null) {
                trigger.generate(column, translation);
                return;
            }
        } catch (UntranslatableException e) {
            obstacle = untranslatable(e);
        }
        String name = column.source().name();
        lose(
                LossKind.GENERATED_COLUMNS,
                name,
                "The target would not compute " + table.nameOf(name) + " as " + expression + ". " + obstacle
                        + ". Add a trigger to " + table.name() + " that sets the column");
    }

    private void planChecks() throws SQLException {
        Set<String> taken = new HashSet<>();
        table.model().source().foreignKeys().forEach(key -> taken.add(key.name()));
        for (SourceRules.Check check : source.checks().getOrDefault(table.id(), List.of())) {
            String name = PostgresNames.hashed(check.name());
            while (!taken.add(name) || existing.hasOtherConstraint(name)) {
                name = PostgresNames.hashed(name + "_check");
            }
            String obstacle =
                    existing.hasCheck(name) ? null : table.ours() ? planCheck(check, name) : "The table is your own";
            if (obstacle != null) {
                lose(
                        LossKind.CHECKS,
                        check.name(),
                        "The target lacks the check " + table.nameOf(check.name()) + ", which is " + check.expression()
                                + ". " + obstacle + ". Add a check named " + Quoting.name(name) + " to "
                                + table.name());
            }
        }
    }

    /** Returns why the check cannot be added, or null. */
    private @Nullable String planCheck(SourceRules.Check check, String name) throws SQLException {
        try {
            String obstacle = source.behavior().mariaDb()
                            && QUESTION_MARKS.matcher(check.expression()).matches()
                    ? "A question mark in it may stand for an emoji"
                    : proofs.disproveCheck(table, check.expression(), ofStoredRows.check(check.expression()));
            if (obstacle == null) {
                alter(
                        "check",
                        table.nameOf(check.name()),
                        LossKind.CHECKS,
                        List.of(addCheck(
                                name, translator.check(check.expression()).sql())));
            }
            return obstacle;
        } catch (UntranslatableException e) {
            return untranslatable(e);
        }
    }

    private void planTrigger() {
        for (ForeignKey key : table.model().source().foreignKeys()) {
            if (key.onUpdate() != ForeignKey.Action.RESTRICT || key.onDelete() == ForeignKey.Action.SET_NULL) {
                key.columns().stream()
                        .flatMap(name -> Stream.ofNullable(table.layout().column(name)))
                        .forEach(trigger::ignoreCascadesIn);
            }
        }
        List<String> statements = new ArrayList<>(trigger.statements(existing.triggers()));
        if (statements.stream().anyMatch(statement -> statement.contains(TextCollation.UNICODE))) {
            // A function's body is not resolved until it runs, so this is what fails on a server without ICU.
            statements.add("DO 'BEGIN PERFORM '''' COLLATE " + Quoting.name(TextCollation.UNICODE) + "; END'");
        }
        if (!statements.isEmpty()) {
            plan.needs(existing.missingGrants(true));
            plan.add(new HandoverPlan.Step(
                    HandoverPlan.Stage.LOGIC, "column rules", table.id().toString(), trigger.lossKind(), statements));
        }
    }

    private void planComments() {
        Map<String, String> comments = source.comments().getOrDefault(table.id(), Map.of());
        List<String> statements = new ArrayList<>();
        BiConsumer<String, String> add = (sourceName, name) -> {
            String comment = comments.get(sourceName);
            if (comment != null && !existing.hasComment(name)) {
                String object = name.isEmpty()
                        ? "TABLE " + Quoting.table(table.name())
                        : "COLUMN " + Quoting.table(table.name()) + '.' + Quoting.name(name);
                statements.add("COMMENT ON " + object + " IS " + Quoting.literal(comment.replace("\0", "")));
            }
        };
        add.accept("", "");
        table.layout().columns().forEach(column -> add.accept(column.source().name(), column.name()));
        if (!statements.isEmpty()) {
            plan.needs(existing.missingGrants(false));
            // As one text they take one round trip.
            plan.add(new HandoverPlan.Step(
                    HandoverPlan.Stage.TABLES,
                    "comments",
                    table.id().toString(),
                    null,
                    List.of(String.join(";\n", statements))));
        }
    }

    private void reportColumn(ColumnSpec column) {
        Column stored = column.source();
        ColumnExtras extras = stored.extras();
        String name = stored.name();
        if ((limitOf(column) != null || !stored.members().isEmpty()) && !existing.restricts(column.name())) {
            lose(LossKind.CHECKS, name, "The target lacks the limits of the type of " + table.nameOf(name));
        }
        if (isComputed(column)) {
            return;
        }
        boolean hasDefault = extras.defaultValue() != null || (stored.type() == ColumnType.ENUM && !stored.nullable());
        if (extras.generationSql() != null) {
            lose(LossKind.GENERATED_COLUMNS, name, "The target does not compute " + table.nameOf(name));
        } else if (extras.onUpdate() != null || (hasDefault && existing.defaultOf(column.name()) == null)) {
            lose(LossKind.DEFAULTS, name, "The target does not fill " + table.nameOf(name));
        }
    }

    /** Whether the user has made the target compute the column. */
    private boolean isComputed(ColumnSpec column) {
        ExistingTable.Field field = table.field(column.name());
        return (field != null && field.generated()) || existing.fillsByTrigger(column.name());
    }

    private static String addCheck(String name, String condition) {
        return "ADD CONSTRAINT " + Quoting.name(name) + " CHECK (" + condition + ") NOT VALID";
    }

    private void alter(String kind, String name, LossKind ifRefused, List<String> clauses) {
        if (!clauses.isEmpty()) {
            plan.needs(existing.missingGrants(false));
            plan.add(new HandoverPlan.Step(
                    HandoverPlan.Stage.TABLES,
                    kind,
                    name,
                    ifRefused,
                    List.of("ALTER TABLE " + Quoting.table(table.name()) + "\n  " + String.join(",\n  ", clauses))));
        }
    }

    static String untranslatable(UntranslatableException fault) {
        return "There is no faithful translation of " + fault.getMessage();
    }

    private void lose(LossKind kind, String part, String reason) {
        plan.lacks(table, new Loss(kind, table.nameOf(part), reason));
    }
}
