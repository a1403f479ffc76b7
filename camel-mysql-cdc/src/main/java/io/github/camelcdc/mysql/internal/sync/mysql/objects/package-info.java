/**
 * Plans how a cut-over creates the source's views, routines, triggers, events and sequences on MySQL or MariaDB. Start
 * at {@code MySqlObjects}.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import org.jspecify.annotations.NullMarked;
