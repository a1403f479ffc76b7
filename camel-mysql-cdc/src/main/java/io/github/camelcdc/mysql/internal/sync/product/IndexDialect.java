package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.sync.layout.IndexSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableLayout;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** How a product builds the indexes of a table that has its rows already. Immutable. */
public interface IndexDialect {
    /**
     * A statement that runs outside a transaction.
     *
     * @param indexes those that it builds; none if it only prepares for the others, and must end before they begin
     */
    record Build(List<String> indexes, String statement) {}

    /** Whether the table can do without an index, other than its key, until it has its rows. */
    boolean canDefer(TableLayout layout, IndexSpec index);

    /**
     * Whether builds that block the table's writes can run side by side, and are therefore faster. If not, they are used only for indexes
     * that cannot be built online.
     */
    boolean blockingIsFaster();

    /** The names of the table's indexes, without those that an interrupted build has left unusable. */
    Set<String> usableIndexes(Connection connection, TableId table, TableLayout layout) throws SQLException;

    /**
     * The builds for some missing indexes. Online builds leave out the indexes that only a blocking build can make.
     *
     * @param present as {@link #usableIndexes} returns them
     */
    List<Build> builds(
            TableId table, TableLayout layout, Set<String> present, List<IndexSpec> missing, boolean blocking);

    /** Gives a session the memory and the time limits for builds. Returns the statement that undoes that. */
    SqlBuilder tune(Connection connection) throws SQLException;

    /**
     * A query, for another connection, that describes each other client's session for which this connection is waiting. It is empty on a
     * product whose blocked builds soon fail with an error.
     */
    default Optional<SqlBuilder> blockersQuery(Connection building) throws SQLException {
        return Optional.empty();
    }

    /** The statement that updates a table's statistics from a sample of its rows. */
    String analyze(TableId table);
}
