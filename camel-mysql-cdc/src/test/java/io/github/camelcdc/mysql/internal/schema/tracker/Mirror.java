package io.github.camelcdc.mysql.internal.schema.tracker;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.read.DefinitionDifference;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.PublicDefinitions;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.ddl.PartitionBound;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs statements in one session, feeds what the server logged to a tracker, and holds it against information_schema. */
final class Mirror implements AutoCloseable {
    private static final Pattern USE = Pattern.compile("use `((?:[^`]|``)*)`; (?:set \\w+=[^;]*; )?");
    private static final Map<String, Integer> MODE_BITS = Map.of(
            "REAL_AS_FLOAT",
            0,
            "ANSI_QUOTES",
            2,
            "ORACLE",
            9,
            "NO_AUTO_VALUE_ON_ZERO",
            19,
            "NO_BACKSLASH_ESCAPES",
            20,
            "STRICT_TRANS_TABLES",
            21,
            "NO_ZERO_IN_DATE",
            23,
            "ALLOW_INVALID_DATES",
            25,
            "INTERPRET_UTF8_AS_UTF8MB4",
            33);

    private record Event(String type, long end, String info) {}

    private final Source source;
    private final Connection session;
    private final Connection catalogue;
    private final SchemaTracker tracker;
    private final Predicate<String> databases;
    private final String file;
    private long offset;
    private Schema schema;
    private final Set<String> leftIncomplete = new LinkedHashSet<>();

    /** Tracks a new database, and those named like it with a suffix that starts with an underscore. */
    Mirror(TestServer server) throws SQLException {
        String database = server.newDatabase();
        databases = name -> name.equals(database) || name.startsWith(database + '_');
        source = new Source(server.settings());
        session = server.connect(database);
        catalogue = source.connect();
        tracker = SchemaTracker.of(source, table -> databases.test(table.database()), databases);
        var end = Sql.one(catalogue, dialect().binlogStatusQuery(), row -> Map.entry(row.getString(1), row.getLong(2)));
        file = end.getKey();
        offset = end.getValue();
        schema = actual();
    }

    String database() throws SQLException {
        return session.getCatalog();
    }

    Schema schema() {
        return schema;
    }

    /** The statements after which a definition was incomplete, and so was only compared in what decodes rows. */
    Set<String> leftIncomplete() {
        return leftIncomplete;
    }

    /** Runs a statement, checks that the tracker agrees with information_schema, and returns the effects. An unknown table is read from information_schema, as a capture would. */
    List<Effect> check(String sql) throws SQLException {
        Schema before = schema;
        List<Effect> effects = run(sql);
        Schema actual = actual();
        effects.stream()
                .filter(effect -> effect instanceof Effect.Unknown
                        || (effect instanceof Effect.Renamed && !schema.tables().containsKey(effect.table())))
                .map(unknown -> actual.tables().get(unknown.table()))
                .filter(Objects::nonNull)
                .forEach(definition -> schema = schema.with(List.of(definition)));
        List<TableDefinition> agreeing = new ArrayList<>();
        try {
            assertThat(effects).as(sql).noneMatch(Effect.NotUnderstood.class::isInstance);
            assertThat(schema.databaseCollations()).as(sql).isEqualTo(actual.databaseCollations());
            assertThat(schema.tables().keySet())
                    .as(sql)
                    .containsExactlyInAnyOrderElementsOf(actual.tables().keySet());
            actual.tables().forEach((table, definition) -> {
                TableDefinition tracked = schema.tables().get(table);
                boolean complete = tracked.isComplete();
                if (!parts(definition, complete).equals(parts(tracked, complete))) {
                    throw new AssertionError(sql + "\n tracked: " + missing(tracked, definition, complete)
                            + "\n actual:  " + missing(definition, tracked, complete) + "\n before:  "
                            + before.tables().get(table));
                }
                assertThat(definition.isComplete()).as(sql).isTrue();
                assertThat(DefinitionDifference.find(tracked, definition))
                        .as(sql)
                        .isNull();
                if (complete) {
                    agreeing.add(tracked);
                } else {
                    leftIncomplete.add(sql);
                }
            });
        } finally {
            schema = actual.with(agreeing);
        }
        return effects;
    }

    String value(String query) throws SQLException {
        return Sql.one(session, query, row -> row.getString(1));
    }

    List<Effect> run(String sql) throws SQLException {
        Sql.execute(session, sql);
        List<Effect> effects = new ArrayList<>();
        String query = "SHOW BINLOG EVENTS IN '" + file + "' FROM " + offset;
        for (Event event :
                Sql.list(catalogue, query, row -> new Event(row.getString(3), row.getLong(5), row.getString(6)))) {
            offset = event.end();
            if (event.type().equals("Query")) {
                Outcome outcome = tracker.apply(schema, logged(event.info()));
                schema = outcome.schema();
                effects.addAll(outcome.effects());
            }
        }
        return effects;
    }

    private LoggedStatement logged(String info) throws SQLException {
        Matcher use = USE.matcher(info);
        boolean used = use.lookingAt();
        String id = "(SELECT ID FROM information_schema.COLLATIONS WHERE COLLATION_NAME = @@%s)";
        String settings = "SELECT @@sql_mode, @@explicit_defaults_for_timestamp, " + id.formatted("collation_server")
                + ", 0 /*!80000 + " + id.formatted("default_collation_for_utf8mb4") + " */, "
                + id.formatted("collation_connection") + ", @@time_zone";
        return Sql.one(
                session,
                settings,
                row -> new LoggedStatement(
                        used ? info.substring(use.end()) : info,
                        used ? use.group(1) : database(),
                        Stream.of(row.getString(1).split(","))
                                .filter(MODE_BITS::containsKey)
                                .mapToLong(mode -> 1L << MODE_BITS.get(mode))
                                .sum(),
                        row.getInt(3),
                        row.getInt(4),
                        row.getInt(5),
                        row.getBoolean(2),
                        row.getString(6),
                        new LoggedStatement.Execution(0, false, false, 0, 0, null)));
    }

    private Schema actual() throws SQLException {
        return new Schema(Map.of(), InformationSchema.databaseCollations(catalogue, databases))
                .with(InformationSchema.definitions(
                        catalogue, dialect(), InformationSchema.tables(catalogue, databases)));
    }

    private Dialect dialect() {
        return source.server().dialect();
    }

    /** What one definition has and the other lacks. */
    private static List<Object> missing(TableDefinition one, TableDefinition other, boolean complete) {
        List<Object> parts = parts(one, complete);
        parts.removeAll(parts(other, complete));
        return parts;
    }

    private static List<Object> parts(TableDefinition table, boolean complete) {
        List<Object> parts = new ArrayList<>(List.of(table.collation(), table.engine()));
        parts.add(table.columns().stream().map(Column::name).toList());
        // A statement and information_schema spell the same bounds differently.
        parts.add(List.of(
                table.partitioning().method(),
                table.partitioning().names(),
                table.partitioning().bounds().stream().map(PartitionBound::name).toList()));
        table.columns().forEach(column -> parts.add(comparable(column)));
        table.indexes().stream()
                .filter(Index::unique)
                .forEach(index -> parts.add(List.of(index.name(), index.hashed(), index.parts())));
        if (complete) {
            var published = PublicDefinitions.of(table);
            Stream.of(List.of(published.key()), published.columns(), published.indexes(), published.foreignKeys())
                    .flatMap(List::stream)
                    .forEach(part -> parts.add(comparable(part.toString())));
        }
        return parts;
    }

    /** A part of a public definition, without the spelling of its expressions and with '?' for an emoji. */
    private static String comparable(String part) {
        return part.replaceAll("[\\x{10000}-\\x{10FFFF}]", "?")
                .replaceAll("(?s)(kind=EXPRESSION, text=)(?!CURRENT_TIMESTAMP).*(], onUpdate=)", "$1...$2")
                .replaceAll("(?s)(generation=|expression=)(?!null,).*?(, stored=|, prefix=)", "$1...$2");
    }

    /** The server respells expressions, and its information_schema may print '?' for an emoji in a label. */
    private static Column comparable(Column c) {
        ColumnDetails d = c.details();
        return new Column(
                c.name(),
                c.type(),
                c.length(),
                c.scale(),
                c.unsigned(),
                c.nullable(),
                c.charset(),
                c.collation(),
                c.members().stream()
                        .map(label -> label.replaceAll("[\\x{10000}-\\x{10FFFF}]", "?"))
                        .toList(),
                new ColumnDetails(
                        d.typeName(),
                        d.precision(),
                        d.decimals(),
                        d.nonNegative(),
                        d.autoIncrement(),
                        d.invisible(),
                        d.generation() == null ? null : "generated"));
    }

    @Override
    public void close() throws SQLException {
        session.close();
        catalogue.close();
        source.close();
    }
}
