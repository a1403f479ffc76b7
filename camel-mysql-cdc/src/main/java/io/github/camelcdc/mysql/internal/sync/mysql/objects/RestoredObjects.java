package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import io.github.camelcdc.mysql.internal.schema.InformationSchema;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObjects.Definition;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans the triggers and events that the way back has {@link SetAside}, exactly as the old server had them. */
public final class RestoredObjects {
    private final Connection connection;
    private final HandoverPlan plan;
    private final ObjectRights rights;
    private final ObjectSession session;

    public RestoredObjects(Connection connection, HandoverPlan plan) throws SQLException {
        Dialect server = Dialect.of(Sql.one(connection, "SELECT VERSION()", row -> row.getString(1)));
        this.connection = connection;
        this.plan = plan;
        this.rights = new ObjectRights(connection, server, false, plan);
        this.session = new ObjectSession(connection, server, server);
    }

    /** Why the account could not create the objects, each with its fix. */
    public List<String> obstaclesTo(List<StoredObject> objects) throws SQLException {
        Set<String> obstacles = new LinkedHashSet<>();
        for (StoredObject object : objects) {
            rights.require(object.id().database(), object.kind().sql());
            Stream.of(rights.obstacleToNaming(object, object.id().database()), rights.obstacleOfBinlog(object))
                    .flatMap(Stream::ofNullable)
                    .forEach(obstacles::add);
        }
        return List.copyOf(obstacles);
    }

    /** Plans the objects in their order, and returns those that the cut-over will create. */
    List<StoredObject> plan(Map<StoredObject, Definition> objects, Migration migration) throws SQLException {
        Set<TableId> tables =
                migration.tables().stream().map(Migration.Table::name).collect(Collectors.toSet());
        Map<String, String> collations = InformationSchema.databaseCollations(connection, database -> true);
        List<StoredObject> planned = new ArrayList<>();
        for (Map.Entry<StoredObject, Definition> each : objects.entrySet()) {
            StoredObject object = each.getKey();
            boolean trigger = object.kind() == StoredObject.Kind.TRIGGER;
            LossKind loss = trigger ? LossKind.TRIGGERS : LossKind.EVENTS;
            String name = object.id().toString();
            String collation = collations.get(object.id().database());
            if (collation == null || (trigger && !tables.contains(object.tableId()))) {
                plan.add(
                        new HandoverPlan.Difference(
                                object.kind().toString(),
                                name,
                                "It is not put back, because its table or database has been dropped or renamed since the cut-over"));
                continue;
            }
            List<String> obstacles = obstaclesTo(List.of(object));
            obstacles.forEach(why -> plan.add(new Loss(loss, name, "The " + object + " cannot be put back. " + why)));
            if (obstacles.isEmpty()) {
                Definition definition = each.getValue();
                String database = object.id().database();
                boolean alters = !definition.databaseCollation().equals(collation);
                if (alters) {
                    rights.require(database, "ALTER");
                }
                plan.add(session.creation(
                        object, database, definition, definition.sql(), loss, alters ? collation : null));
                planned.add(object);
            }
        }
        return planned;
    }
}
