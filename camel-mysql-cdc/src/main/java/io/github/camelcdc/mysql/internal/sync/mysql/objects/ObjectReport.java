package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObject.Kind;
import io.github.camelcdc.mysql.internal.source.DefinitionDialect;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.table.Names;
import org.jspecify.annotations.Nullable;

/** Adds the losses and differences of stored objects to a plan. */
record ObjectReport(HandoverPlan plan, ObjectNeeds needs) {
    /** Reports an object that the cut-over will not create. */
    void leaveOut(StoredObject object, String why) {
        LossKind kind = lossOf(object);
        if (kind != null) {
            plan.add(new Loss(kind, object.id().toString(), "The " + object + " would not run on the target. " + why));
        } else {
            needs.addUnusable(object);
            differs(object, "It is left out. " + why);
        }
    }

    void differs(StoredObject object, String advice) {
        plan.add(new HandoverPlan.Difference(
                object.kind().toString(), object.id().toString(), advice));
    }

    /** The loss if an object is missing. It is null for one that acts only when it is used, because that use then fails with an error. */
    static @Nullable LossKind lossOf(StoredObject object) {
        return switch (object.kind()) {
            case TRIGGER -> LossKind.TRIGGERS;
            case EVENT -> object.isDisabled() ? null : LossKind.EVENTS;
            default -> null;
        };
    }

    /** The loss for a database whose objects of one kind the source's account may not read. */
    static Loss unreadable(Source source, Kind kind, String database) {
        String all = Names.quote(database) + ".*";
        String grant;
        if (!kind.isRoutine()) {
            grant = Privileges.grant(
                    source,
                    kind == Kind.VIEW ? "SELECT, SHOW VIEW" : kind == Kind.SEQUENCE ? "SELECT" : kind.sql(),
                    all);
        } else {
            DefinitionDialect dialect = new DefinitionDialect(source.server().dialect());
            grant = dialect.hasShowRoutinePrivilege()
                    ? Privileges.grant(source, "SHOW_ROUTINE", "*.*")
                    : Privileges.grant(source, "SELECT", dialect.storesRoutinesInTable() ? "mysql.proc" : "*.*");
        }
        return new Loss(
                LossKind.UNSEEN,
                database,
                "The source's account may not read the " + (kind.isRoutine() ? "routine" : kind) + "s of " + database
                        + ", so a cut-over cannot create them on the target. Run: " + grant);
    }
}
