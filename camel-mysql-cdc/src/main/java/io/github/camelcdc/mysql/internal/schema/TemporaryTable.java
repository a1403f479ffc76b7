package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.table.TableId;

/** A temporary table that hides a tracked table of the same name from the session with this thread id. */
public record TemporaryTable(long threadId, TableId name) {}
