package io.github.camelcdc.mysql.internal.sync.tables;

import io.github.camelcdc.mysql.internal.schema.Definitions;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.Move;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a statement on the source did to the captured tables.
 * @param copiesAgain the tables that are copied again, unless the target can repeat the statement
 */
public record SourceStatement(
        Map<TableId, List<Effect>> effects,
        List<Move> moves,
        Definitions before,
        Definitions after,
        LoggedStatement logged,
        Set<TableId> copiesAgain) {
    private static final Pattern IGNORE = Pattern.compile("(?i)\\bIGNORE\\b");

    /** Whether it may be an ALTER IGNORE, which deletes the rows that break a new unique key. */
    boolean mayDropRows() {
        return IGNORE.matcher(logged.sql()).find();
    }

    public boolean did(TableId table, Class<? extends Effect> kind) {
        return effects.getOrDefault(table, List.of()).stream().anyMatch(kind::isInstance);
    }
}
