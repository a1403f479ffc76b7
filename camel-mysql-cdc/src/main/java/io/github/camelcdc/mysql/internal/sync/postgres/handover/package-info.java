/**
 * Plans the cut-over to PostgreSQL: the checks, defaults, triggers, sequences and foreign keys that make its tables
 * behave like the source's. It also finds other clients' writes meanwhile. Start at {@code PostgresHandover}.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import org.jspecify.annotations.NullMarked;
