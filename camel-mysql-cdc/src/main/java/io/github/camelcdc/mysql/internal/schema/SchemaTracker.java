package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.internal.schema.ddl.Statement;
import io.github.camelcdc.mysql.internal.schema.ddl.StatementReader;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Derives table definitions from the statements in the binlog. It asks the server nothing after it is made, so it can
 * be any distance behind. Immutable and thread-safe.
 */
public final class SchemaTracker {
    private final ServerRules server;
    private final Predicate<TableId> tracked;
    private final Predicate<String> trackedDatabase;

    SchemaTracker(ServerRules server, Predicate<TableId> tracked, Predicate<String> trackedDatabase) {
        this.server = server;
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
        return new SchemaTracker(server, tracked, trackedDatabase);
    }

    /** A statement that cannot be followed gives {@link Effect.NotUnderstood}, never an exception. */
    public Outcome apply(Schema schema, LoggedStatement logged) {
        SchemaDraft draft = new SchemaDraft(schema, server, tracked, trackedDatabase);
        ColumnRules columns = new ColumnRules(
                server.dialect(),
                server.collations().withUtf8mb4Default(logged.utf8mb4Collation()),
                logged.explicitTimestampDefaults());
        new StatementRules(draft, server, columns, logged.serverCollation()).apply(read(logged));
        return draft.outcome();
    }

    /** Which of the candidates the statement may create, alter, rename or drop. It errs towards yes. */
    public Set<TableId> redefines(LoggedStatement logged, Collection<TableId> candidates) {
        Statement statement = read(logged);
        Set<TableId> named = definedBy(statement)
                .map(table -> server.stored(table, candidates))
                .collect(Collectors.toSet());
        String dropped = statement instanceof Statement.DropDatabase drop
                ? drop.name()
                : statement instanceof Statement.CreateDatabase create && create.replace() ? create.name() : "";
        return candidates.stream()
                .filter(table -> named.contains(table)
                        || table.database().equals(server.stored(dropped, List.of(table.database()))))
                .collect(Collectors.toCollection(LinkedHashSet::new));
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
