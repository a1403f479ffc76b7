package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Effect;
import io.github.camelcdc.mysql.internal.schema.Move;
import io.github.camelcdc.mysql.internal.schema.Schema;
import java.util.List;

/**
 * What a statement did.
 *
 * @param schema the definitions after it; the same instance as before if none changed
 * @param effects the net effect on each tracked name, in the order to act on
 * @param moves all of which happen at once, as in a swap
 */
public record Outcome(Schema schema, List<Effect> effects, List<Move> moves) {}
