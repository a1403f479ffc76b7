package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Collations;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlMode;
import io.github.camelcdc.mysql.internal.schema.ddl.Statement;
import io.github.camelcdc.mysql.internal.schema.ddl.StatementReader;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Derives table definitions from the statements in the binlog, and so can be any distance behind. It asks the server only
 * how it converts ENUM labels and TIMESTAMP defaults, and what the name utf8 meant on MariaDB. Immutable and thread-safe.
 */
public final class SchemaTracker {
    private static final Pattern UTF8 = Pattern.compile("(?i)utf8(?!mb)");

    private final ServerRules server;
    private final ServerLookup lookup;
    private final Predicate<TableId> tracked;
    private final Predicate<String> trackedDatabase;

    SchemaTracker(
            ServerRules server, ServerLookup lookup, Predicate<TableId> tracked, Predicate<String> trackedDatabase) {
        this.server = server;
        this.lookup = lookup;
        this.tracked = tracked;
        this.trackedDatabase = trackedDatabase;
    }

    /**
     * Reads the server's collations and engines.
     *
     * @param tracked the names to follow, shadow tables included
     * @param trackedDatabase the databases that such a name can be in
     */
    public static SchemaTracker of(Source source, Predicate<TableId> tracked, Predicate<String> trackedDatabase) {
        ServerRules server = source.query(connection -> ServerRules.read(connection, source.server()));
        return new SchemaTracker(server, new SourceLookup(source), tracked, trackedDatabase);
    }

    /** A statement that cannot be followed gives {@link Effect.NotUnderstood}. Only a failed query throws. */
    public Outcome apply(Schema schema, LoggedStatement logged) {
        if (!server.dialect().mariaDb()) {
            return apply(schema, logged, new SqlMode(logged.sqlMode()).interpretsUtf8AsUtf8mb4());
        }
        boolean usuallyUtf8mb4 = server.collations().utf8().equals("utf8mb4");
        Outcome usual = apply(schema, logged, usuallyUtf8mb4);
        return server.dialect().letsSessionsRedefineUtf8()
                        && UTF8.matcher(logged.sql()).find()
                ? new Utf8Readings(lookup).choose(usual, apply(schema, logged, !usuallyUtf8mb4))
                : usual;
    }

    /**
     * Which of the candidates the statement may create, alter, rename or drop. It errs towards yes. Pass a set if there
     * are many.
     */
    public Set<TableId> redefines(LoggedStatement logged, Collection<TableId> candidates) {
        Statement statement = read(logged);
        String dropped = droppedDatabase(statement);
        Stream<TableId> redefined = dropped != null
                ? candidates.stream()
                        .filter(table -> table.database().equals(server.stored(dropped, List.of(table.database()))))
                : definedBy(statement)
                        .map(table -> server.stored(table, name -> findIgnoringCase(name, candidates)))
                        .filter(candidates::contains);
        return redefined.collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /**
     * The names that the statement may create, alter, rename or drop, tracked or not. It errs towards yes. A database that
     * is dropped or replaced is a name with an empty table. The children of a renamed parent are not among them. Under
     * lower_case_table_names = 2 the names are as written, and have to be compared without regard to case.
     */
    public Set<TableId> namesRedefinedBy(LoggedStatement logged) {
        Statement statement = read(logged);
        String dropped = droppedDatabase(statement);
        return (dropped != null ? Stream.of(new TableId(dropped, "")) : definedBy(statement))
                .map(table -> server.stored(table, name -> null))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The tables or views that a statement writes to in statement format. Each may pass the write on to others. */
    public List<TableId> namesWrittenBy(LoggedStatement logged) {
        Statement statement = read(logged);
        Stream<TableId> names = statement instanceof Statement.Write write
                ? write.targets().stream().map(Statement.Target::table)
                : statement instanceof Statement.DeleteAll delete ? Stream.of(delete.table()) : Stream.empty();
        return names.map(table -> server.stored(table, name -> null)).distinct().toList();
    }

    /** The stored function that has changed rows in statement format, or null if the statement is no such call. */
    public @Nullable TableId functionCalledBy(LoggedStatement logged) {
        return read(logged) instanceof Statement.FunctionCall call
                ? server.stored(call.function(), name -> null)
                : null;
    }

    private static @Nullable String droppedDatabase(Statement statement) {
        if (statement instanceof Statement.CreateDatabase create && create.replace()) {
            return create.name();
        }
        return statement instanceof Statement.DropDatabase drop ? drop.name() : null;
    }

    private Outcome apply(Schema schema, LoggedStatement logged, boolean utf8IsUtf8mb4) {
        SchemaDraft draft = new SchemaDraft(schema, server, tracked, trackedDatabase);
        String connectionCollation = server.collations().byId().get(logged.connectionCollation());
        ColumnRules columns = new ColumnRules(
                server.dialect(),
                server.collations()
                        .withUtf8mb4Default(logged.utf8mb4Collation())
                        .withUtf8AsUtf8mb4(utf8IsUtf8mb4),
                new LabelRules(lookup, connectionCollation == null ? null : Collations.charsetOf(connectionCollation)),
                logged.explicitTimestampDefaults(),
                logged.timeZone());
        new StatementRules(draft, server, columns, logged).apply(read(logged));
        return draft.outcome();
    }

    /** Only a server with lower_case_table_names = 2 needs this search, and only for a name that is not spelt alike. */
    private static @Nullable TableId findIgnoringCase(TableId name, Collection<TableId> candidates) {
        return candidates.contains(name)
                ? name
                : candidates.stream()
                        .filter(table -> Schema.compareIgnoringCase(table, name) == 0)
                        .findFirst()
                        .orElse(null);
    }

    private Statement read(LoggedStatement logged) {
        return StatementReader.read(logged.sql(), logged.database(), logged.sqlMode(), server.dialect());
    }

    private static Stream<TableId> definedBy(Statement statement) {
        if (statement instanceof Statement.CreateTable create) {
            return Stream.of(create.table());
        } else if (statement instanceof Statement.CreateLike create) {
            return Stream.of(create.table());
        } else if (statement instanceof Statement.CreateFromQuery create) {
            return Stream.of(create.table());
        } else if (statement instanceof Statement.AlterTable alter) {
            return Stream.concat(Stream.of(alter.table()), Stream.ofNullable(alter.newName()));
        } else if (statement instanceof Statement.MovePartition move) {
            return Stream.of(move.table(), move.other());
        } else if (statement instanceof Statement.RenameTables rename) {
            return rename.renames().stream().flatMap(each -> Stream.of(each.from(), each.to()));
        } else if (statement instanceof Statement.DropTables drop) {
            return drop.tables().stream();
        } else if (statement instanceof Statement.Unreadable unreadable) {
            return unreadable.mentioned().stream();
        }
        return Stream.empty();
    }
}
