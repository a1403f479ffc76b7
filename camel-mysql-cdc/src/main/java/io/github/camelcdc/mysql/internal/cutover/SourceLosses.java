package io.github.camelcdc.mysql.internal.cutover;

import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.source.GrantList;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the losses whose cause lies on the source alone. */
public final class SourceLosses {
    private SourceLosses() {}

    /**
     * An open transaction is not in the binlog, so only {@code read_only} proves that none will commit. That does not stop an
     * account with SUPER, whose transaction shows if it stays open.
     *
     * @param openEarlier what {@link #openWriters} gave a while ago
     */
    static List<Loss> writable(Source source, Set<String> openEarlier) {
        String address = source.settings().address();
        String fix = "SET GLOBAL " + (source.server().dialect().mariaDb() ? "read_only" : "super_read_only") + " = ON";
        if (!isReadOnly(source)) {
            return List.of(new Loss(
                    LossKind.WRITABLE,
                    address,
                    "read_only is OFF on the source " + address
                            + ", so a transaction could still commit there and never reach"
                            + " the target. Stop the application, and run: " + fix));
        }
        return openEarlier.isEmpty() || Collections.disjoint(openEarlier, openWriters(source))
                ? List.of()
                : List.of(
                        new Loss(
                                LossKind.WRITABLE,
                                address,
                                "A transaction on the source " + address
                                        + " has uncommitted changes, and read_only does not keep an account"
                                        + " with SUPER from committing. End it; information_schema.INNODB_TRX shows its session"));
    }

    /** The transactions that have changed rows and may yet commit, as far as the account may see them, which takes PROCESS. */
    static Set<String> openWriters(Source source) {
        return stopsEveryAccount(source) || !source.query(GrantList::read).allows("PROCESS", "", null)
                ? Set.of()
                : Set.copyOf(source.query(jdbc -> Sql.list(
                        jdbc,
                        "SELECT trx_id FROM information_schema.INNODB_TRX WHERE trx_rows_modified > 0 AND trx_mysql_thread_id > 0",
                        row -> row.getString(1))));
    }

    static boolean isReadOnly(Source source) {
        return isOn(source, "read_only");
    }

    static boolean stopsEveryAccount(Source source) {
        return !source.server().dialect().mariaDb() && isOn(source, "super_read_only");
    }

    private static boolean isOn(Source source, String variable) {
        return !source.query(jdbc -> Sql.one(jdbc, "SELECT @@global." + variable, row -> row.getString(1)))
                .matches("0|OFF");
    }

    /** A loss for each database whose objects the account may not all see. information_schema leaves out what an account has no privilege for, and gives no error. */
    public static List<Loss> unseen(Source source, TableFilter wanted, Collection<TableId> tables) {
        GrantList grants = source.query(GrantList::read);
        List<Loss> losses = new ArrayList<>();
        Map<String, List<TableId>> byDatabase = tables.stream().collect(Collectors.groupingBy(TableId::database));
        source.query(jdbc -> StoredObjects.databases(jdbc, tables, wanted::matches))
                .forEach(database -> {
                    List<TableId> captured = byDatabase.getOrDefault(database, List.of());
                    Map<String, String> hidden = new LinkedHashMap<>();
                    if (!grants.allows("SELECT", database, null) && wanted.hasWildcardIn(database)) {
                        hidden.put("SELECT", "tables");
                    }
                    if (!captured.stream().allMatch(table -> grants.allows("TRIGGER", database, table.table()))) {
                        hidden.put("TRIGGER", "triggers");
                    }
                    if (!grants.allows("EVENT", database, null)) {
                        hidden.put("EVENT", "events");
                    }
                    if (!grants.listsRoutines(database)) {
                        hidden.put("EXECUTE", "routines");
                    }
                    if (!hidden.isEmpty()) {
                        losses.add(new Loss(
                                LossKind.UNSEEN,
                                database,
                                "The source's account may not see all " + String.join(", ", hidden.values()) + " of "
                                        + database
                                        + ", so a cut-over cannot tell whether the target lacks any. Run: "
                                        + Privileges.grant(
                                                source,
                                                String.join(", ", hidden.keySet()),
                                                Names.quote(database) + ".*")));
                    }
                });
        return losses;
    }
}
