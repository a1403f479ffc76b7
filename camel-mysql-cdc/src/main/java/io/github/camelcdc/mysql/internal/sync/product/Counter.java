package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/** A column of a target's table whose next generated id must be at least {@code next}. */
public record Counter(TableId table, String column, BigInteger next) {
    /** The steps that raise some counters, and the next id that each of the target's tables then has. */
    public record Raise(List<HandoverPlan.Step> steps, Map<TableId, BigInteger> next) {}

    public HandoverPlan.Step step(List<String> statements) {
        return new HandoverPlan.Step(
                        HandoverPlan.Stage.TABLES, "counter of", table.toString(), LossKind.COUNTERS, statements)
                .on(table);
    }
}
