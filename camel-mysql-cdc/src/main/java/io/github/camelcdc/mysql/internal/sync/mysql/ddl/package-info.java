/**
 * Decides how a source's table is defined on MySQL or MariaDB ({@code MySqlLayouts}), and writes the DDL for it
 * ({@code TableSql}). {@code MySqlDdl} offers both to the other packages.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.sync.mysql.ddl;

import org.jspecify.annotations.NullMarked;
