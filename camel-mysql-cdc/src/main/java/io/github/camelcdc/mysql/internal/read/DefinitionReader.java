package io.github.camelcdc.mysql.internal.read;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.schema.ForeignKey;
import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads tables' current definitions from information_schema. Thread-safe. */
public record DefinitionReader(Source source) {
    /** The definitions of those of the tables that exist, and that the account can see. */
    public List<TableDefinition> read(Collection<TableId> tables) {
        return tables.isEmpty()
                ? List.of()
                : source.query(connection -> InformationSchema.definitions(
                        connection, source.server().dialect(), tables));
    }

    /**
     * Reads definitions that the capture is going to use, and refuses a table that the account may not read in full.
     * DDL reaches the binlog before information_schema shows it, so the tables are opened first, which waits for any
     * such DDL.
     */
    public List<TableDefinition> readCommitted(Collection<TableId> tables) {
        try {
            Privileges.requireReadable(source, tables);
            return read(tables);
        } catch (UnavailableException e) {
            throw e;
        } catch (CaptureException denied) {
            // Leave out the tables that the account cannot see at all, as a start does.
            List<TableDefinition> visible = read(tables);
            Privileges.requireReadable(
                    source, visible.stream().map(TableDefinition::id).toList());
            return visible;
        }
    }

    /**
     * Reads definitions whose foreign keys are to be compared with the tracked ones. The parent tables are opened too,
     * which waits for any running RENAME: on MySQL 5.7 and MariaDB, a child shows its parent's new name before the
     * rename is in the binlog.
     */
    public List<TableDefinition> readWithSettledParents(Collection<TableId> tables) {
        List<TableDefinition> found = readCommitted(tables);
        List<TableId> unused = Privileges.unreadable(
                source,
                found.stream()
                        .flatMap(table -> table.foreignKeys().stream())
                        .map(ForeignKey::parent)
                        .distinct()
                        .toList());
        return found;
    }

    public Map<TableId, List<ForeignKey>> foreignKeysOf(Set<TableId> tables) {
        return source.query(connection ->
                InformationSchema.foreignKeys(connection, source.server().dialect(), tables));
    }

    public String fingerprintOf(TableId table) {
        return source.query(connection -> InformationSchema.fingerprint(connection, table));
    }

    boolean isViewOrHasTrigger(TableId name) {
        return source.query(connection -> InformationSchema.isViewOrHasTrigger(connection, name));
    }

    boolean exists(TableId table) {
        return source.query(connection -> InformationSchema.exists(connection, table));
    }

    public CaptureException cannotSee(TableId table) {
        return new CaptureException("The binlog has rows of " + table
                + ", which the capture needs but which this account cannot see. Leave it and the tables that it cascades into out of the capture, or set includeCascades=false if it is only their parent and there is no target, or run: "
                + Privileges.grant(source, "SELECT", table.quoted()));
    }
}
