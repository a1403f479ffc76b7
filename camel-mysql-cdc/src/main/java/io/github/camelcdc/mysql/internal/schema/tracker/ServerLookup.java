package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import org.jspecify.annotations.Nullable;

/** The few questions that a statement's text leaves for the server to answer. */
interface ServerLookup {
    /** What is left of a text after the server has converted it to this character set. */
    String convert(String text, String charset);

    /** A date and time of this time zone in UTC, or null if the server does not know the zone. */
    @Nullable
    String inUtc(String dateTime, String zone);

    /** The table as information_schema shows it now, or null if it is gone. */
    @Nullable
    TableDefinition presentDefinition(TableId table);

    /** The database's default collation now, or null if it is gone. */
    @Nullable
    String presentCollation(String database);
}
