/** Table definitions, read from the catalogue once and from then on derived from the DDL in the binlog. */
@NullMarked
package io.github.camelcdc.mysql.internal.schema;

import org.jspecify.annotations.NullMarked;
