package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Set;

/** The foreign keys that a target has, read once for all captured tables, and the steps that add more. */
public interface TargetForeignKeys {
    /**
     * A foreign key on the target.
     *
     * @param columns in lower case
     * @param awaitsValidation whether its old rows have not been checked, and the account may have them checked
     */
    record Key(String name, Set<String> columns, TableId parent, boolean awaitsValidation) {}

    List<Key> between(TableId child, TableId parent);

    /** Whether a new foreign key of this table cannot have a name, which is given in lower case. */
    boolean isTaken(TableId child, String name);

    /** Whether the server reads all rows of a table to add a foreign key to it. */
    default boolean scansRowsOf(TableId child) {
        return false;
    }

    /**
     * The steps that add a foreign key. It must hold for new rows even if old ones have no parent, as on the source.
     *
     * @param toUniqueColumn whether it is known to refer to one column that is unique
     * @param shown the source's name for it, with its table
     */
    List<HandoverPlan.Step> add(TableId child, String name, String definition, boolean toUniqueColumn, String shown);

    /** The steps that check the old rows against a key. They block no writer. */
    List<HandoverPlan.Step> validate(TableId child, String name, String shown);
}
