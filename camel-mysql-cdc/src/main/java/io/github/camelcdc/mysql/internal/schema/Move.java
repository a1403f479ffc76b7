package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Map;

/**
 * A statement gave a table's columns a new home or new names: it renamed the table or some of its columns, swapped it
 * in for another, or made a table LIKE it. Options that name a column follow it through these.
 *
 * @param from the table's name before the statement
 * @param to its name afterwards, which is the same if only columns were renamed
 * @param renamedColumns the new name of each column that has one, by its old name
 */
public record Move(TableId from, TableId to, Map<String, String> renamedColumns) {}
