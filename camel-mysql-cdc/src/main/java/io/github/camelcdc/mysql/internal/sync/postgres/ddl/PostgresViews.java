package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Gets an ALTER past the views on a table. PostgreSQL cannot change the type of a column that a view reads, so the
 * view, and every view on it, is dropped and made again in the ALTER's transaction. If that would lose something, or
 * the account may not do it, the statement fails with {@link #DEPENDED_ON} and says what is in the way.
 */
public final class PostgresViews {
    /** Our own SQLSTATE for a change that must wait until a user has removed what depends on a column. */
    public static final String DEPENDED_ON = "CDC01";

    /** The relations whose rules read the columns, directly or through views. Each comes before those that it reads. */
    private static final String READERS = """
            WITH RECURSIVE readers (oid, path) AS (
                SELECT r.ev_class, ARRAY[r.ev_class]
                FROM pg_attribute a
                JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = a.attrelid AND d.refobjsubid = a.attnum
                JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
                WHERE a.attname = ANY (retyped) AND a.attrelid IN (SELECT altered UNION SELECT relid FROM pg_partition_tree(altered))
              UNION
                SELECT r.ev_class, path || r.ev_class
                FROM readers
                JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = readers.oid
                JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
                WHERE r.ev_class <> ALL (path))
            SELECT c.*, format('%I.%I', nspname, relname) AS name, pg_get_viewdef(c.oid) AS query
            FROM (SELECT oid, max(cardinality(path)) AS depth FROM readers GROUP BY oid) found
            JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace
            ORDER BY depth DESC, c.oid""";

    /** Why the view {@code v} cannot be made again, or NULL. */
    private static final String OBSTACLE = """
            CASE
                WHEN v.relkind = 'm' THEN 'it is a materialized view'
                WHEN v.relkind <> 'v' OR EXISTS (SELECT FROM pg_rewrite WHERE ev_class = v.oid AND ev_type <> '1') THEN 'it has rules'
                WHEN v.relpersistence = 't' THEN 'it is a temporary view of another session'
                WHEN EXISTS (SELECT FROM pg_trigger WHERE tgrelid = v.oid) THEN 'it has triggers'
                WHEN EXISTS (SELECT FROM pg_seclabel WHERE classoid = 'pg_class'::regclass AND objoid = v.oid) THEN 'it has a security label'
                WHEN NOT pg_has_role(v.relowner, 'USAGE')
                    THEN format('it belongs to %1$s, which takes GRANT %1$s TO %2$I', v.relowner::regrole, current_user)
                WHEN NOT (has_schema_privilege(v.relnamespace, 'USAGE') AND has_schema_privilege(v.relowner, v.relnamespace, 'CREATE'))
                        AND NOT (SELECT rolsuper FROM pg_roles WHERE rolname = current_user)
                    THEN format('that takes GRANT USAGE, CREATE ON SCHEMA %s TO %s', v.relnamespace::regnamespace, v.relowner::regrole)
            END""";

    /**
     * The statements that make the view {@code v} again. A new view gets the account's default privileges, so all
     * grants are revoked first. A grant is repeated as its grantor, so that a later REVOKE CASCADE still reaches it.
     */
    private static final String REMAKING = """
            SELECT array_agg(sql ORDER BY step, place) FROM (
                SELECT 1, 0, format('CREATE VIEW %s %s AS %s', v.name, 'WITH (' || array_to_string(v.reloptions, ', ') || ')', v.query)
                UNION ALL SELECT 2, 0, format('ALTER VIEW %s ALTER %I SET DEFAULT %s', v.name, attname, pg_get_expr(adbin, adrelid))
                    FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum WHERE adrelid = v.oid
                UNION ALL SELECT 3, 0, format('COMMENT ON %s IS %L',
                        CASE objsubid WHEN 0 THEN 'VIEW ' || v.name ELSE 'COLUMN ' || v.name || '.' || quote_ident(attname) END, description)
                    FROM pg_description LEFT JOIN pg_attribute ON attrelid = objoid AND attnum = objsubid
                    WHERE classoid = 'pg_class'::regclass AND objoid = v.oid
                UNION ALL SELECT 4, 0, format('ALTER VIEW %s OWNER TO %s', v.name, v.relowner::regrole)
                UNION ALL SELECT 5, 0, format('REVOKE ALL ON %s FROM %s', v.name, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
                    FROM (SELECT v.relowner UNION SELECT grantee FROM pg_default_acl, aclexplode(defaclacl) WHERE defaclobjtype = 'r') had (grantee)
                UNION ALL SELECT CASE grantor WHEN v.relowner THEN 6 ELSE 7 + (listed <> '')::int END, ordinality,
                        format(CASE WHEN grantor <> v.relowner AND pg_has_role(session_user, grantor, 'MEMBER')
                                THEN 'SET LOCAL ROLE %2$s; %1$s; SET LOCAL ROLE %3$I' ELSE '%1$s' END,
                            format('GRANT %s %s ON %s TO %s %s', privilege_type, listed, v.name,
                                CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END),
                            grantor::regrole, current_user)
                    FROM (SELECT '', coalesce(v.relacl, acldefault('r', v.relowner))
                        UNION ALL SELECT format('(%I)', attname), attacl FROM pg_attribute WHERE attrelid = v.oid) granted (listed, acl),
                        aclexplode(acl) WITH ORDINALITY
            ) statements (step, place, sql)""";

    private static final String DROP_VIEWS =
            """
            FOR v IN $READERS LOOP
                reader := v.name;
                obstacle := $OBSTACLE;
                IF obstacle IS NOT NULL THEN
                    RAISE '%', obstacle;
                END IF;
                remaking := ($REMAKING);
                script := remaking || script;
                names := array_fill(v.name, ARRAY[cardinality(remaking)]) || names;
                EXECUTE 'DROP VIEW ' || v.name;
            END LOOP""".replace("$READERS", READERS).replace("$OBSTACLE", OBSTACLE).replace("$REMAKING", REMAKING);

    private static final String MAKE_VIEWS = """
            FOR turn IN 1 .. cardinality(script) LOOP
                reader := names[turn];
                EXECUTE script[turn];
            END LOOP""";

    private static final String NAMING_THE_VIEW =
            "; EXCEPTION WHEN lock_not_available OR deadlock_detected THEN RAISE; WHEN OTHERS THEN"
                    + " RAISE '% reads a column whose type changes, and cannot be made again: %', reader, SQLERRM USING ERRCODE = '"
                    + DEPENDED_ON + "'; END";

    private PostgresViews() {}

    /** One statement that drops the views on some columns of a table, runs other statements, and makes the views again. */
    static String remadeAround(String quotedTable, List<String> retyped, List<String> statements) {
        return PostgresNames.block("DECLARE altered regclass := " + Quoting.plainLiteral(quotedTable)
                + "; retyped name[] := ARRAY["
                + retyped.stream().map(Quoting::plainLiteral).collect(Collectors.joining(", "))
                + "]; v record; reader text; obstacle text; remaking text[]; script text[] := '{}'; names text[] := '{}';"
                + " BEGIN BEGIN " + DROP_VIEWS + NAMING_THE_VIEW
                + "; " + unlessDependedOn(String.join("; ", statements))
                + "; BEGIN " + MAKE_VIEWS + NAMING_THE_VIEW + "; END");
    }

    /** Has statements fail with {@link #DEPENDED_ON} if a view, a trigger or another object is in their way. */
    static String unlessDependedOn(String statements) {
        return PostgresNames.block("DECLARE detail text; BEGIN EXECUTE " + Quoting.plainLiteral(statements)
                + "; EXCEPTION WHEN dependent_objects_still_exist OR feature_not_supported THEN GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;"
                + " RAISE '%', concat_ws(': ', SQLERRM, nullif(replace(detail, chr(10), '; '), '')) USING ERRCODE = '"
                + DEPENDED_ON + "'; END");
    }
}
