package io.github.camelcdc.mysql.internal.sync.mysql;

import io.github.camelcdc.mysql.internal.schema.AutoIncrement;
import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.product.HandoverDialect;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** The cut-over on MySQL and MariaDB. */
final class MySqlHandover implements HandoverDialect {
    private static final int USUAL_PAGE_SIZE = 16384;
    private final TargetDialect dialect;

    MySqlHandover(TargetDialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public void plan(Connection connection, Migration migration, HandoverPlan plan) throws SQLException {
        new MySqlTables(connection, dialect, migration, plan).plan();
        MySqlObjects.plan(connection, migration, plan);
        FloatDefaults.plan(connection, dialect, migration, plan);
        ServerSettings.plan(connection, migration, plan);
    }

    @Override
    public BigInteger raiseCounter(Connection connection, TableId table, String column, BigInteger next)
            throws SQLException {
        BigInteger present = AutoIncrement.of(connection, table);
        if (present.compareTo(next) < 0) {
            Sql.execute(connection, "ALTER TABLE " + table.quoted() + " AUTO_INCREMENT = " + next);
        }
        return present.max(next);
    }

    @Override
    public Collection<Set<String>> foreignKeys(Connection connection, TableId child, TableId parent)
            throws SQLException {
        return HandoverDialect.columnsByConstraint(connection, """
                SELECT CONSTRAINT_NAME, COLUMN_NAME FROM information_schema.KEY_COLUMN_USAGE
                WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND REFERENCED_TABLE_SCHEMA = ? AND REFERENCED_TABLE_NAME = ?""", child, parent);
    }

    @Override
    public boolean canBeSource() {
        return true;
    }

    @Override
    public List<String> obstaclesToRestoring(Connection connection, List<StoredObject> objects) throws SQLException {
        return new RestoredObjects(connection, new HandoverPlan()).obstaclesTo(objects);
    }

    @Override
    public boolean needsUniqueParent() {
        return false;
    }

    /** The names of foreign keys are unique in a database, and targetNames may have merged two databases. */
    @Override
    public Set<String> takenNames(Connection connection, TableId table) throws SQLException {
        return Set.copyOf(Sql.list(
                connection,
                "SELECT LOWER(CONSTRAINT_NAME) FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = ?",
                row -> row.getString(1),
                table.database()));
    }

    /**
     * Our sessions have foreign_key_checks off, so the server does not look at the rows. From 8.4 on, MySQL takes a key
     * to columns that are not unique only if the session asks for that.
     */
    @Override
    public List<HandoverPlan.Step> addForeignKey(
            Connection connection, TableId table, String name, String definition, String shown) throws SQLException {
        String alter = "ALTER TABLE " + table.quoted() + " ADD CONSTRAINT " + Names.quote(name) + ' ' + definition;
        String setting = "restrict_fk_on_non_standard_key";
        boolean restricted = Sql.list(
                        connection, "SHOW SESSION VARIABLES LIKE '" + setting + "'", row -> row.getString(2))
                .contains("ON");
        return List.of(new HandoverPlan.Step(
                HandoverPlan.Stage.FOREIGN_KEYS,
                "foreign key",
                shown,
                LossKind.FOREIGN_KEYS,
                restricted ? List.of("SET " + setting + " = OFF", alter, "SET " + setting + " = ON") : List.of(alter)));
    }

    @Override
    public List<String> scriptSettings(Migration migration) {
        // On MySQL it takes a grant to leave strict mode, so the script does that only if it must.
        boolean wide =
                migration.tables().stream().anyMatch(table -> WideRows.isTooWide(table.model(), USUAL_PAGE_SIZE));
        return List.of(
                "SET NAMES utf8mb4",
                "SET sql_mode = '" + MySqlModes.STRICT + "', time_zone = '+00:00', foreign_key_checks = 0"
                        + (wide ? ", innodb_strict_mode = 0" : " /*M! , innodb_strict_mode = 0 */"));
    }

    @Override
    public String inScript(String statement) {
        String delimiter = ";;";
        while (statement.contains(delimiter)) {
            delimiter += ';';
        }
        return statement.contains(";")
                ? "DELIMITER " + delimiter + '\n' + statement + '\n' + delimiter + "\nDELIMITER ;"
                : statement + ';';
    }
}
