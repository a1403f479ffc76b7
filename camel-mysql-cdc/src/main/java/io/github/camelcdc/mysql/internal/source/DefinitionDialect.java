package io.github.camelcdc.mysql.internal.source;

import java.math.RoundingMode;
import java.util.List;

/** The part of a {@link Dialect} that says how a server stores and prints types, defaults and foreign keys. */
public record DefinitionDialect(Dialect dialect) {

    /** Whether information_schema prints a width for every integer and YEAR, as in {@code int(11)}. */
    public boolean printsDisplayWidths() {
        return !dialect.mySqlSince(80019);
    }

    /** The name of GEOMETRYCOLLECTION in information_schema. */
    public String geometryCollectionName() {
        return dialect.mySqlSince(80011) ? "geomcollection" : "geometrycollection";
    }

    /** Whether information_schema prints every default as SQL, with a text in quotes. */
    public boolean printsDefaultsAsSql() {
        return dialect.mariaDb();
    }

    /** Whether information_schema prints the default of a binary column as a hexadecimal literal. */
    public boolean printsBinaryDefaultsInHex() {
        return dialect.mySqlSince(80000);
    }

    /**
     * How the server, in its default sql_mode, rounds fractional seconds that have more digits than the column holds.
     */
    public RoundingMode roundingOfSeconds() {
        return dialect.mariaDb() ? RoundingMode.DOWN : RoundingMode.HALF_UP;
    }

    /** Whether a default in parentheses is an expression even if it is only a literal. */
    public boolean keepsLiteralsAsExpressions() {
        return !dialect.mariaDb();
    }

    /** Whether a NOT NULL column that has ON UPDATE and no default gets the zero date as its default. */
    public boolean givesZeroDefaultWithOnUpdate() {
        return dialect.mariaDb();
    }

    /** Whether ALTER COLUMN removes ON UPDATE together with a default of CURRENT_TIMESTAMP. */
    public boolean dropsOnUpdateWithDefault() {
        return dialect.mariaDb();
    }

    /** Whether a spatial column can be restricted to one reference system, and any index on it is SPATIAL. */
    public boolean hasSpatialReferenceSystems() {
        return dialect.mySqlSince(80003);
    }

    public boolean hasFunctionalIndexes() {
        return dialect.mySqlSince(80013);
    }

    /** Whether a foreign key without a CONSTRAINT name takes the name given for its index. */
    public boolean namesForeignKeysAfterIndexes() {
        return dialect.mariaDb() || (dialect.mySqlSince(80000) && !dialect.mySqlSince(80016));
    }

    /** Whether the action SET DEFAULT is stored as such, and not as RESTRICT. */
    public boolean storesSetDefault() {
        return !dialect.mariaDb();
    }

    /** Whether REFERENCES without columns means the parent's primary key, and not the child's column names. */
    public boolean refersToPrimaryKeyByDefault() {
        return !dialect.mariaDb();
    }

    /**
     * Whether an ALTER that renames a table and also copies it loses its foreign keys, and leaves its children
     * referring to the old name.
     */
    public boolean losesForeignKeysInCopyingRename() {
        return !dialect.mySqlSince(80000);
    }

    /** Whether dropping an index can lose the foreign keys by which a table refers to itself, although another index would serve. */
    public boolean losesOwnForeignKeysWithIndex() {
        return !dialect.mariaDb() && !dialect.mySqlSince(80000);
    }

    /** Whether the server takes sql_modes such as NO_AUTO_CREATE_USER and POSTGRESQL. */
    public boolean hasCompatibilityModes() {
        return !dialect.mySqlSince(80011);
    }

    /** Whether an account that may read mysql.proc may read every routine. */
    public boolean storesRoutinesInTable() {
        return !dialect.mySqlSince(80000);
    }

    public boolean hasShowRoutinePrivilege() {
        return dialect.mySqlSince(80020);
    }

    /** Whether only an account with SYSTEM_USER may name another such account as a definer. */
    public boolean hasSystemUsers() {
        return dialect.mySqlSince(80016);
    }

    public boolean letsSuperSetDefiners() {
        return dialect.version() < 110000 || !dialect.mariaDb();
    }

    /** The least privileges with which an account may name another as a definer, which may not exist. */
    public List<String> privilegesToSetDefiner(boolean exists) {
        if (dialect.mariaDb()) {
            return List.of(dialect.version() >= 100502 ? "SET USER" : "SUPER");
        } else if (dialect.mySqlSince(80200)) {
            return exists ? List.of("SET_ANY_DEFINER") : List.of("SET_ANY_DEFINER", "ALLOW_NONEXISTENT_DEFINER");
        }
        return List.of(dialect.mySqlSince(80000) ? "SET_USER_ID" : "SUPER");
    }
}
