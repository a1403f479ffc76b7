package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;

/**
 * A foreign key of a table.
 *
 * @param parent the table that it refers to, which need not be tracked and need not exist
 */
public record ForeignKey(
        String name,
        List<String> columns,
        TableId parent,
        List<String> parentColumns,
        Action onDelete,
        Action onUpdate) {

    /** NO ACTION is {@link #RESTRICT}. Checkpoints store these names. */
    public enum Action {
        RESTRICT,
        CASCADE,
        SET_NULL,
        SET_DEFAULT;

        /** The action for SQL's words in upper case, such as {@code SET NULL}. */
        public static Action of(String words) {
            return words.equals("NO ACTION") ? RESTRICT : valueOf(words.replace(' ', '_'));
        }
    }

    /** What the server puts between a table's name and a number to name a foreign key. */
    public static final String GENERATED_INFIX = "_ibfk_";

    ForeignKey withName(String newName) {
        return new ForeignKey(newName, columns, parent, parentColumns, onDelete, onUpdate);
    }

    public ForeignKey withColumns(List<String> newColumns) {
        return new ForeignKey(name, newColumns, parent, parentColumns, onDelete, onUpdate);
    }

    public ForeignKey withParent(TableId newParent, List<String> newParentColumns) {
        return new ForeignKey(name, columns, newParent, newParentColumns, onDelete, onUpdate);
    }
}
