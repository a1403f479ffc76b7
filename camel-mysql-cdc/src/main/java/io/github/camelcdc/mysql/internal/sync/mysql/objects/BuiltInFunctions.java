package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Finds the names that only one of the two servers has as a built-in function. One thread uses it. */
final class BuiltInFunctions {
    /** The errors for a call of a stored function: it is missing, is denied, or takes other arguments. */
    private static final Set<Integer> OF_STORED_FUNCTIONS = Set.of(1044, 1046, 1049, 1305, 1318, 1370, 1630);

    private final Connection target;
    private final Source source;
    /** By a function's name in lower case. */
    private final Map<String, Boolean> onlyOnSource = new HashMap<>();

    BuiltInFunctions(Connection target, Source source) {
        this.target = target;
        this.source = source;
    }

    /** A later version may have a stored function's name built in, as MySQL 8 has UUID_TO_BIN. Calls then go to the built-in one. */
    void reportIfShadowed(StoredObject function, HandoverPlan plan) throws SQLException {
        String name = function.id().table();
        if (isBuiltIn(target, name) && !source.query(jdbc -> isBuiltIn(jdbc, name))) {
            plan.add(new Loss(
                    LossKind.NAMES,
                    function.id().toString(),
                    "The target has a built-in function or a keyword " + name
                            + ", so a call without the database's name would not reach the " + function
                            + ". Rename it on the source, or call it as " + function.id()));
        }
    }

    boolean isOnlyOnSource(String name) throws SQLException {
        String word = name.toLowerCase(Locale.ROOT);
        Boolean known = onlyOnSource.get(word);
        if (known == null) {
            known = !isBuiltIn(target, word) && source.query(jdbc -> isBuiltIn(jdbc, word));
            onlyOnSource.put(word, known);
        }
        return known;
    }

    /** Whether a server reads a call by this name, without a database, as a built-in function or a keyword. */
    private static boolean isBuiltIn(Connection server, String function) throws SQLException {
        if (!function.matches("[A-Za-z]\\w*")) {
            return false;
        }
        try {
            // No stored function takes so many arguments, so none can run.
            Sql.execute(server, "SELECT " + function + "(NULL" + ", NULL".repeat(99) + ") FROM DUAL WHERE FALSE");
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() == 0 || String.valueOf(e.getSQLState()).startsWith("08")) {
                throw e;
            }
            return !OF_STORED_FUNCTIONS.contains(e.getErrorCode());
        }
    }
}
