package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObjects.Definition;
import java.util.List;
import java.util.Map;

/**
 * The triggers and events that the way back has dropped on the old server, so that none fires twice. The reverse
 * cut-over creates them again.
 *
 * @param cutover identifies the cut-over that this way back undoes
 * @param objects in the order in which they must be created
 * @param carried the {@linkplain #fingerprint fingerprints} of the new server's triggers and events at that cut-over,
 *     which show whether one has been changed or dropped there since
 */
public record SetAside(String cutover, Map<StoredObject, Definition> objects, List<StoredObject> carried) {
    public static final SetAside NONE = new SetAside("", Map.of(), List.of());

    /** Whether an object is a trigger or an event, which write without being called. */
    public static boolean concerns(StoredObject object) {
        return object.kind() == StoredObject.Kind.TRIGGER || object.kind() == StoredObject.Kind.EVENT;
    }

    /** An object's name and table, with a digest of its definition as the body. */
    public static StoredObject fingerprint(StoredObject object, Definition definition) {
        String digest =
                Digests.sha256(String.join("\n", definition.sql(), definition.sqlMode(), definition.timeZone()), 16);
        return new StoredObject(object.kind(), object.id(), "", true, digest, object.table(), "");
    }
}
