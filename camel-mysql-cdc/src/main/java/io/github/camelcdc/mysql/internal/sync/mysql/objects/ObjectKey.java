package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObject.Kind;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Locale;

/** What makes a stored object's name unique on a server. The names of routines and events ignore letter case. */
record ObjectKey(Kind kind, String database, String name) {
    static ObjectKey of(Kind kind, TableId id) {
        return new ObjectKey(
                kind,
                id.database(),
                kind.isRoutine() || kind == Kind.EVENT ? id.table().toLowerCase(Locale.ROOT) : id.table());
    }

    static ObjectKey of(StoredObject object) {
        return of(object.kind(), object.id());
    }
}
