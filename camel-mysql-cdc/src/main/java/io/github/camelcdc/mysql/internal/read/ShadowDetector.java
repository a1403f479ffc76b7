package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Says whether a table that is new to the stream is the shadow table of an online migration, such as gh-ost's {@code _orders_gho}. */
public final class ShadowDetector {
    private final TableSelection selection;
    private final Predicate<TableId> known;
    private final DefinitionReader informationSchema;
    private final Map<TableId, Boolean> untrackedExists = new HashMap<>();

    /**
     * @param known says whether a tracked table exists at the stream's position
     */
    public ShadowDetector(TableSelection selection, Predicate<TableId> known, DefinitionReader informationSchema) {
        this.selection = selection;
        this.known = known;
        this.informationSchema = informationSchema;
    }

    public boolean isShadow(TableId table) {
        return selection.isShadow(table, this::exists);
    }

    private boolean exists(TableId original) {
        return selection.tracks(original)
                ? known.test(original)
                : untrackedExists.computeIfAbsent(original, informationSchema::exists);
    }
}
