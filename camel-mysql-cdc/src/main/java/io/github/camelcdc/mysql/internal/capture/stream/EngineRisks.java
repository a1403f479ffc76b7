package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Names the storage engines whose rows can change without a row event of their table. */
public final class EngineRisks {
    private static final Logger LOG = LoggerFactory.getLogger(EngineRisks.class);

    private EngineRisks() {}

    public static void warn(String capture, TableDefinition table) {
        String risk = switch (table.engine()) {
            case "mrg_myisam" ->
                "a MERGE table. A write to one of its member tables is logged under that table's name,"
                        + " so the route misses it here. Capture the members instead, and write only to them";
            case "blackhole" -> "a BLACKHOLE table. Its changes are logged and delivered, but it keeps no rows";
            case "federated", "spider", "connect" ->
                "a " + table.engine().toUpperCase(Locale.ROOT) + " table. Its rows are kept elsewhere, and"
                        + " changes that are made there miss this binlog. Capture them at their own server";
            default -> null;
        };
        if (risk != null) {
            LOG.warn("Capture {}: {} is {}", capture, table.id(), risk);
        }
    }
}
