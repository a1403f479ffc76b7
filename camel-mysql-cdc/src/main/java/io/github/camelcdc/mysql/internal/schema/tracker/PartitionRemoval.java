package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.ddl.Clause;
import io.github.camelcdc.mysql.internal.schema.ddl.DdlException;
import io.github.camelcdc.mysql.internal.schema.ddl.Statement;
import io.github.camelcdc.mysql.internal.schema.ddl.StatementReader;
import io.github.camelcdc.mysql.internal.source.Dialect;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A DROP PARTITION or TRUNCATE PARTITION.
 *
 * @param names in lower case; empty for all partitions
 */
public record PartitionRemoval(boolean drops, List<String> names) {
    /** Null for any other statement. */
    public static @Nullable PartitionRemoval of(LoggedStatement logged, Dialect dialect) {
        try {
            if (StatementReader.read(logged.sql(), logged.database(), logged.sqlMode(), dialect)
                    instanceof Statement.AlterTable alter) {
                for (Clause clause : alter.clauses().get()) {
                    if (clause instanceof Clause.DropPartitions drop) {
                        return new PartitionRemoval(true, inLowerCase(drop.names()));
                    } else if (clause instanceof Clause.TruncatePartitions truncate) {
                        return new PartitionRemoval(false, inLowerCase(truncate.names()));
                    }
                }
            }
            return null;
        } catch (DdlException notUnderstood) {
            return null;
        }
    }

    private static List<String> inLowerCase(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }
}
