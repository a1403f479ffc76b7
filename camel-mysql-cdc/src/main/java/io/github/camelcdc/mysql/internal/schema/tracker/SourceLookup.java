package io.github.camelcdc.mysql.internal.schema.tracker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the questions of {@link ServerLookup} by querying the source. */
record SourceLookup(Source source) implements ServerLookup {

    @Override
    public String convert(String text, String charset) {
        // MySQL refuses to convert a parameter with loss, so the text arrives as hexadecimal digits.
        String digits = HexFormat.of().formatHex(text.getBytes(UTF_8));
        String sql = "SELECT CONVERT(CONVERT(CONVERT(UNHEX(?) USING utf8mb4) USING " + Names.quote(charset)
                + ") USING utf8mb4)";
        return source.query(connection -> Sql.one(connection, sql, row -> new String(row.getBytes(1), UTF_8), digits));
    }

    @Override
    public @Nullable String inUtc(String dateTime, String zone) {
        return inZone(dateTime, zone, "+00:00");
    }

    /** Null if the server does not know one of the zones. */
    @Nullable
    String inZone(String dateTime, String from, String to) {
        String sql = "SELECT COALESCE(CAST(CONVERT_TZ(?, ?, ?) AS CHAR), '')";
        String time = source.query(connection -> Sql.one(connection, sql, row -> row.getString(1), dateTime, from, to));
        return time.isEmpty() ? null : time;
    }

    @Override
    public @Nullable TableDefinition presentDefinition(TableId table) {
        List<TableDefinition> found = source.query(connection ->
                InformationSchema.definitions(connection, source.server().dialect(), List.of(table)));
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public @Nullable String presentCollation(String database) {
        return source.query(connection -> InformationSchema.databaseCollations(connection, database::equals))
                .get(database);
    }
}
