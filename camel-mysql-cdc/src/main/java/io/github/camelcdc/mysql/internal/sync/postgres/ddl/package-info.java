/**
 * Decides how a source's table is defined on PostgreSQL ({@code PostgresLayouts}), and writes the DDL for it.
 * {@code PostgresDdl} offers both to the other packages.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import org.jspecify.annotations.NullMarked;
