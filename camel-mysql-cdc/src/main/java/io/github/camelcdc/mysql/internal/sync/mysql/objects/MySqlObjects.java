package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObject.Kind;
import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.schema.StoredObjects.Definition;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.GrantList;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.mysql.ddl.MySqlExpressions;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.SetAside;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the views, routines, triggers, events and sequences that a MySQL or MariaDB target lacks. An object that the
 * target has under the same name is never replaced. One that cannot be created as it is on the source is left out:
 * for a trigger or an event that is a loss, and for the others a difference.
 */
public final class MySqlObjects {

    private final Connection connection;
    private final Migration migration;
    private final HandoverPlan plan;
    private final List<StoredObject> objects;
    private final ObjectNames names;
    private final ObjectRights rights;
    private final ObjectSession session;
    private final MySqlSequences sequences;
    private final ObjectNeeds needs;
    private final ObjectReport report;
    private final EventSchedules schedules;
    private final BuiltInFunctions builtIns;
    private final Map<String, String> sourceCollations;
    private final Map<StoredObject, Definition> definitions;
    private final Set<String> targetDatabases = new HashSet<>();

    /** Whether a trigger may refer to one that is restored first, or change its database's collation for a moment. */
    private final boolean oneTriggerAtATime;
    /** The target's databases that hold only objects, and that the cut-over creates. */
    private final Set<String> newDatabases = new HashSet<>();

    private final Map<ObjectKey, StoredObject> present = new HashMap<>();

    /** The statement for each name that is planned. targetNames may give the objects of two databases one name. */
    private final Map<ObjectKey, String> planned = new HashMap<>();

    private MySqlObjects(Connection connection, Migration migration, List<StoredObject> objects, HandoverPlan plan)
            throws SQLException {
        Source source = migration.source();
        Dialect target = Dialect.of(Sql.one(connection, "SELECT VERSION()", row -> row.getString(1)));
        Set<String> databases = Set.copyOf(migration.databases());
        this.connection = connection;
        this.migration = migration;
        this.plan = plan;
        this.objects = objects;
        this.names = new ObjectNames(
                migration, source.query(jdbc -> InformationSchema.tables(jdbc, databases::contains)), objects);
        this.rights = new ObjectRights(connection, target, migration.mayTry(), plan);
        this.session = new ObjectSession(connection, source.server().dialect(), target);
        this.sequences = new MySqlSequences(connection, target, migration, rights, plan);
        this.sourceCollations = source.query(jdbc -> InformationSchema.databaseCollations(jdbc, database -> true));
        this.definitions = source.query(jdbc -> StoredObjects.definitions(jdbc, objects));
        this.oneTriggerAtATime = !migration.setAside().objects().isEmpty()
                || definitions.entrySet().stream()
                        .anyMatch(each -> each.getKey().kind() == Kind.TRIGGER
                                && !each.getValue()
                                        .databaseCollation()
                                        .equals(sourceCollations.get(
                                                each.getKey().id().database())));
        migration.tables().forEach(table -> targetDatabases.add(table.name().database()));
        targetDatabases.addAll(InformationSchema.databaseCollations(connection, database -> true)
                .keySet());
        this.needs = new ObjectNeeds(
                objects,
                this::textOf,
                database -> sourceCollations.containsKey(database)
                        && !databases.contains(database)
                        && !targetDatabases.contains(database),
                this::lacksFunction);
        this.report = new ObjectReport(plan, needs);
        this.schedules = new EventSchedules(connection, source, report);
        this.builtIns = new BuiltInFunctions(connection, source);
        Set<String> homes = Stream.concat(
                        objects.stream().map(names::of),
                        migration.setAside().objects().keySet().stream().map(StoredObject::id))
                .map(TableId::database)
                .collect(Collectors.toSet());
        StoredObjects.list(connection, homes).forEach(object -> present.put(ObjectKey.of(object), object));
    }

    public static void plan(Connection connection, Migration migration, HandoverPlan plan) throws SQLException {
        Source source = migration.source();
        GrantList grants = source.query(GrantList::read);
        // The grant that only lists routines is asked for elsewhere. Naming this one too saves the user a second round.
        migration.databases().stream()
                .filter(database -> !grants.listsRoutines(database))
                .forEach(database -> plan.add(ObjectReport.unreadable(source, Kind.PROCEDURE, database)));
        List<StoredObject> objects = source.query(jdbc -> StoredObjects.list(jdbc, migration.databases()));
        if (!objects.isEmpty()
                || !migration.setAside().objects().isEmpty()
                || migration.tables().stream()
                        .flatMap(table -> table.model().source().columns().stream())
                        .anyMatch(MySqlExpressions::defaultsToSequence)) {
            new MySqlObjects(connection, migration, objects, plan).planAll();
        }
    }

    private void planAll() throws SQLException {
        planDatabasesWithoutTables();
        planSetAside();
        Map<TableId, StoredObject> views = new HashMap<>();
        objects.stream().filter(object -> object.kind() == Kind.VIEW).forEach(view -> views.put(view.id(), view));
        for (StoredObject object : objects) {
            if (object.kind() == Kind.VIEW) {
                planView(object.id(), views);
            } else {
                planObject(object);
            }
        }
        migration.tables().forEach(table -> sequences.planDefaults(table, names));
    }

    /**
     * On the way back, an object returns as it was unless the new server has created, changed or dropped its counterpart
     * since the cut-over. In that case the new server's version counts, like any other object of a source.
     */
    private void planSetAside() throws SQLException {
        Set<StoredObject> then = Set.copyOf(migration.setAside().carried());
        Set<StoredObject> now = definitions.entrySet().stream()
                .filter(each -> SetAside.concerns(each.getKey()))
                .map(each -> SetAside.fingerprint(each.getKey(), each.getValue()))
                .collect(Collectors.toSet());
        Set<ObjectKey> changed = Stream.concat(then.stream(), now.stream())
                .filter(object -> then.contains(object) != now.contains(object))
                .map(object -> ObjectKey.of(object.kind(), names.of(object)))
                .collect(Collectors.toSet());
        Map<StoredObject, Definition> returning =
                new LinkedHashMap<>(migration.setAside().objects());
        returning.keySet().removeIf(object -> {
            ObjectKey key = ObjectKey.of(object);
            return changed.contains(key) || present.containsKey(key);
        });
        if (!returning.isEmpty()) {
            new RestoredObjects(connection, plan)
                    .plan(returning, migration)
                    .forEach(object -> present.put(ObjectKey.of(object), object));
        }
    }

    private void planDatabasesWithoutTables() {
        Set<String> withTables =
                migration.tables().stream().map(table -> table.id().database()).collect(Collectors.toSet());
        for (StoredObject object : objects) {
            String origin = object.id().database();
            String name = names.of(object).database();
            String collation = sourceCollations.get(origin);
            if (!withTables.contains(origin) && collation != null && targetDatabases.add(name)) {
                newDatabases.add(name);
                rights.require(name, "CREATE");
                plan.add(new HandoverPlan.Step(
                        HandoverPlan.Stage.TABLES,
                        "database",
                        origin,
                        null,
                        List.of("CREATE DATABASE IF NOT EXISTS " + Names.quote(name) + " COLLATE "
                                + Names.quote(session.collation(collation)))));
            }
        }
    }

    /** Plans a view after the views that it reads. Each is taken from the map when it is planned. */
    private void planView(TableId name, Map<TableId, StoredObject> views) throws SQLException {
        StoredObject view = views.remove(name);
        if (view != null) {
            for (TableId used : textOf(view).qualifiedNames()) {
                planView(used, views);
            }
            planObject(view);
        }
    }

    private void planObject(StoredObject object) throws SQLException {
        TableId name = names.of(object);
        StoredObject onTarget = present.get(ObjectKey.of(object.kind(), name));
        Migration.Table table = object.kind() == Kind.TRIGGER ? migration.table(object.tableId()) : null;
        Definition definition = definitions.get(object);
        if (object.kind() == Kind.FUNCTION) {
            builtIns.reportIfShadowed(object, plan);
        } else if (object.kind() == Kind.SEQUENCE && !sequences.target().mariaDb()) {
            needs.addUnusable(object);
        }
        if (onTarget != null && object.kind() != Kind.SEQUENCE) {
            compare(object, onTarget);
        } else if (object.kind() == Kind.TRIGGER && table == null) {
            report.differs(object, "Its table is not captured");
        } else if (!targetDatabases.contains(name.database())) {
            report.leaveOut(
                    object,
                    "targetNames spreads its tables over several databases, and the target lacks its own. Run: CREATE DATABASE "
                            + Names.quote(name.database()));
        } else if (definition == null) {
            plan.add(ObjectReport.unreadable(
                    migration.source(), object.kind(), object.id().database()));
        } else if (object.kind() == Kind.SEQUENCE) {
            sequences.plan(
                    object,
                    name,
                    onTarget != null,
                    statement(object, definition, true).qualified());
        } else {
            planCreation(object, name, definition, table);
        }
    }

    /** A stored function of the same name on the target can replace a built-in one. */
    private boolean lacksFunction(String name, StoredObject caller) throws SQLException {
        return builtIns.isOnlyOnSource(name)
                && !present.containsKey(
                        ObjectKey.of(Kind.FUNCTION, new TableId(names.of(caller).database(), name)));
    }

    private void planCreation(StoredObject object, TableId name, Definition definition, Migration.@Nullable Table table)
            throws SQLException {
        // The definer may be tried out, which takes a database that is there already.
        String ofNaming = rights.obstacleToNaming(
                object,
                newDatabases.contains(name.database()) && !migration.tables().isEmpty()
                        ? migration.tables().get(0).name().database()
                        : name.database());
        String ofRunning = rights.obstacleToRunning(object, name, table == null ? null : table.name());
        ObjectStatement statement = statement(object, definition, ofNaming == null);
        String ofText = obstacleInText(object, definition, statement, table);
        String earlier = planned.putIfAbsent(ObjectKey.of(object.kind(), name), statement.qualified());
        if (earlier != null) {
            if (!earlier.equals(statement.qualified())) {
                report.leaveOut(
                        object,
                        "targetNames gives its name to another " + object.kind() + " too. Rename one on the source");
            }
            return;
        }
        String ofNeeds = needs.obstacleFor(object);
        // A view or routine starts to work when its definer is created. A trigger would fail every write until then.
        List<String> obstacles = Stream.of(
                        ofText,
                        ObjectReport.lossOf(object) == null ? null : ofNeeds,
                        rights.obstacleOfBinlog(object),
                        object.usesDefinersRights() ? ofNaming : null,
                        ObjectReport.lossOf(object) != null && ofNaming == null ? ofRunning : null)
                .flatMap(Stream::ofNullable)
                .toList();
        if (ofText == null) {
            requireGrants(object, name.database());
        }
        if (!obstacles.isEmpty()) {
            obstacles.forEach(obstacle -> report.leaveOut(object, obstacle));
            return;
        }
        if (ofNaming != null) {
            report.differs(
                    object,
                    "It runs with its caller's rights, and gets the target's account as its definer. " + ofNaming);
        } else if (ofRunning != null) {
            needs.addUnusable(object);
            report.differs(object, ofRunning);
        }
        if (ofNeeds != null) {
            report.differs(object, "It may fail on the target. " + ofNeeds);
        }
        if (statement.hasOtherCollation()) {
            report.differs(object, "It names a collation that the target lacks, and gets the nearest one");
        }
        if (object.kind() == Kind.EVENT) {
            schedules.checkSchedule(object, definition);
        }
        plan.add(step(object, name.database(), definition, statement)
                .on(table == null || oneTriggerAtATime ? null : table.name()));
    }

    private @Nullable String obstacleInText(
            StoredObject object, Definition definition, ObjectStatement statement, Migration.@Nullable Table table)
            throws SQLException {
        if (statement.unmovable() != null) {
            return "It mentions " + statement.unmovable()
                    + ", which has another name on the target. Write that name with"
                    + " its database and outside any string on the source, or create the " + object.kind()
                    + " on the target yourself";
        } else if (definition.sql().contains("\uFFFD")) {
            return "Its text has bytes that are not valid in its character set. Write them in hex on the source";
        }
        List<TableId> used = textOf(object).qualifiedNames();
        for (TableId field : used) {
            if (table != null
                    && field.database().matches("(?i)NEW|OLD")
                    && table.model().source().indexOf(field.table()) >= 0
                    && !table.model().sees(field.table())) {
                return "It uses the column " + field.table() + ", which the options leave out";
            }
        }
        String refusal = session.refusalOf(object, definition, statement.qualified());
        if (refusal != null) {
            return "The target refuses it: " + refusal
                    + ". Change it on the source, or create it on the target yourself";
        }
        return object.kind() != Kind.VIEW
                ? null
                : rights.obstacleToReading(used.stream()
                        .filter(name -> sourceCollations.containsKey(name.database())
                                || name.database().matches("mysql|sys|performance_schema"))
                        .filter(name -> !migration.databases().contains(name.database()))
                        .toList());
    }

    private void requireGrants(StoredObject object, String database) {
        if (object.kind() == Kind.VIEW) {
            rights.require(database, "CREATE VIEW");
            // Creating a view takes the right to call its functions.
            ObjectText text = textOf(object);
            objects.stream()
                    .filter(function -> function.kind() == Kind.FUNCTION || function.kind() == Kind.PACKAGE)
                    .filter(function -> IntStream.range(0, text.size())
                            .anyMatch(place -> text.at(place)
                                    .text()
                                    .equalsIgnoreCase(function.id().table())))
                    .forEach(function -> rights.require(names.of(function).database(), "EXECUTE"));
        } else {
            rights.require(
                    database,
                    object.kind().isRoutine() ? "CREATE ROUTINE" : object.kind().sql());
        }
    }

    private HandoverPlan.Step step(
            StoredObject object, String database, Definition definition, ObjectStatement statement) {
        String now = sourceCollations.getOrDefault(object.id().database(), "");
        String then = definition.databaseCollation();
        boolean changed = !then.isEmpty() && !now.isEmpty() && !then.equals(now);
        boolean alters = changed && migration.tables().stream().allMatch(Migration.Table::ours);
        if (alters) {
            rights.require(database, "ALTER");
        } else if (changed) {
            report.differs(object, "Its variables get the collation of your database on the target");
        }
        return session.creation(
                object, database, definition, statement.sql(), ObjectReport.lossOf(object), alters ? now : null);
    }

    private ObjectStatement statement(StoredObject object, Definition definition, boolean keepsDefiner) {
        boolean trigger = object.kind() == Kind.TRIGGER;
        String precedes = !trigger
                ? null
                : objects.stream()
                        .dropWhile(other -> !other.equals(object))
                        .filter(other -> other.tableId().equals(object.tableId())
                                && other.mode().equals(object.mode()))
                        .flatMap(other -> Stream.ofNullable(present.get(ObjectKey.of(Kind.TRIGGER, names.of(other)))))
                        .filter(onTarget -> firesAlike(object, onTarget))
                        .map(onTarget -> onTarget.id().table())
                        .findFirst()
                        .orElse(null);
        TableId table = trigger ? migration.names().apply(object.tableId()) : null;
        return ObjectStatement.of(
                object,
                definition,
                new ObjectStatement.Placement(names.of(object), table, precedes, keepsDefiner),
                names,
                session);
    }

    /** Compares an object with the target's one of the same name, which a user or an earlier cut-over has created. */
    private void compare(StoredObject object, StoredObject onTarget) throws SQLException {
        if (object.kind() == Kind.TRIGGER && !firesAlike(object, onTarget)) {
            report.leaveOut(object, "The target has another trigger of that name. Rename one of the two");
        } else if (object.kind() == Kind.EVENT && object.isEnabled() && !onTarget.isEnabled()) {
            report.leaveOut(
                    object,
                    "It is disabled on the target. Run: ALTER EVENT "
                            + onTarget.id().quoted() + " ENABLE");
        } else if (!object.body().isEmpty() && !onTarget.body().isEmpty()) {
            ObjectText body = new ObjectText(object.body(), "");
            names.rewrite(object, body, 0);
            session.replaceCollations(body);
            if (!withoutSpelling(body.sql()).equals(withoutSpelling(onTarget.body()))) {
                report.differs(object, "The target has one of that name with another text, which is left as it is");
            }
        }
        if (object.kind() == Kind.EVENT && onTarget.isEnabled()) {
            schedules.checkScheduler(object);
        }
    }

    /** Servers print a view with different parentheses and character set prefixes, and garble text outside ASCII. */
    private static String withoutSpelling(String body) {
        return body.replaceAll("_\\w+(?=')|[\\s()`?[^\\x00-\\x7F]]", "").toLowerCase(Locale.ROOT);
    }

    private boolean firesAlike(StoredObject trigger, StoredObject onTarget) {
        return onTarget.tableId().equals(migration.names().apply(trigger.tableId()))
                && onTarget.mode().equals(trigger.mode());
    }

    private ObjectText textOf(StoredObject object) {
        Definition definition = definitions.get(object);
        return definition == null ? new ObjectText("", "") : new ObjectText(definition.sql(), definition.sqlMode());
    }
}
