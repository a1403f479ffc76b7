package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import java.util.Map;

/**
 * One read of the source. It saw the source at some moment between its two offsets.
 *
 * @param visible readers saw every transaction up to here before the read began
 * @param fence where the binlog ended after the read
 * @param rows what it found for each identity that it looked for
 */
record Reading<T>(Offset visible, Offset fence, Map<?, T> rows) {}
