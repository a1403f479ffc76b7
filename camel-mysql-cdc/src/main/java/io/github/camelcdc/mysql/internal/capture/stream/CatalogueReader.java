package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.schema.Catalogue;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.StartupChecks;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.List;

/** Reads definitions from the catalogue as it is now. Thread-safe. */
public record CatalogueReader(Source source) {
    /** The definitions of those of the tables that exist, and that the account can see. */
    public List<TableDefinition> read(Collection<TableId> tables) {
        return tables.isEmpty()
                ? List.of()
                : source.query(connection ->
                        Catalogue.definitions(connection, source.server().dialect(), tables));
    }

    /**
     * Reads definitions that the capture is going to use, and refuses a table that the account may not read in full.
     * DDL reaches the binlog before the catalogue shows it, so the tables are opened first, which waits for any such DDL.
     */
    List<TableDefinition> readCommitted(Collection<TableId> tables) {
        try {
            StartupChecks.readable(source, tables);
            return read(tables);
        } catch (UnavailableException e) {
            throw e;
        } catch (CaptureException denied) {
            // A table that the account cannot even see is left out, as it is at a start.
            List<TableDefinition> visible = read(tables);
            StartupChecks.readable(
                    source, visible.stream().map(TableDefinition::id).toList());
            return visible;
        }
    }

    boolean exists(TableId table) {
        return source.query(connection -> Catalogue.exists(connection, table));
    }

    CaptureException cannotSee(TableId table) {
        return new CaptureException("The binlog has rows of " + table
                + ", which the capture needs but which this account cannot see. Leave it and the tables that it cascades into out of the capture, or run: "
                + StartupChecks.grant(source, "SELECT", table.quoted()));
    }
}
