/**
 * Says which values fit a column on MySQL or MariaDB, and how they are written and read back unchanged.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.sync.mysql.types;

import org.jspecify.annotations.NullMarked;
