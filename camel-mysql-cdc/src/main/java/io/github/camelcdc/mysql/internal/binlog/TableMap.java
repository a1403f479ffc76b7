package io.github.camelcdc.mysql.internal.binlog;

import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.RowLayout;

/** A wanted table, and how its rows are laid out in the events that follow. */
record TableMap(TableId table, RowLayout layout) {}
