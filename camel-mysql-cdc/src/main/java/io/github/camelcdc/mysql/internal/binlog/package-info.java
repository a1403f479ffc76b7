/** The binlog connection, its transactions and its positions. Only committed work leaves this package. */
@NullMarked
package io.github.camelcdc.mysql.internal.binlog;

import org.jspecify.annotations.NullMarked;
