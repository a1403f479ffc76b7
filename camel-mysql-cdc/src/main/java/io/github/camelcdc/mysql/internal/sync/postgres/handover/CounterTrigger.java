package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Writes the trigger that numbers rows as AUTO_INCREMENT does: NULL and 0 get the next number, and an id that the application
 * chooses raises the counter. An INSERT that leaves the column out has its number from the column's default already.
 *
 * <p>The function runs with its owner's rights, because an account that may insert needs no grant on an identity's sequence.
 */
final class CounterTrigger {
    static final String NAME = RowTrigger.NAME_PREFIX + "counter";

    /**
     * setval would lower a sequence that other sessions have advanced meanwhile, so a short way is walked with nextval. A jump takes
     * a lock against other jumps. The exception releases that lock at once, and does not undo setval.
     */
    private static final String BODY = """

            DECLARE
              counter regclass := pg_get_serial_sequence(TG_RELID::regclass::text, %2$s);
              reached bigint;
            BEGIN
              IF TG_OP = 'INSERT' AND (%3$s) THEN
                %1$s := nextval(counter);
              ELSIF %1$s <= %4$s AND has_sequence_privilege(counter, 'UPDATE') THEN
                reached := coalesce(pg_sequence_last_value(counter), 0);
                WHILE reached < %1$s LOOP
                  reached := nextval(counter);
                  IF %1$s - reached > 1000 THEN
                    BEGIN
                      PERFORM pg_advisory_xact_lock('pg_class'::regclass::int, counter::int);
                      reached := pg_sequence_last_value(counter);
                      IF %1$s - reached > 1000 THEN
                        reached := setval(counter, %1$s::bigint);
                      END IF;
                      RAISE raise_exception;
                    EXCEPTION WHEN raise_exception THEN
                    END;
                  END IF;
                END LOOP;
              END IF;
              RETURN NEW;
            END
            """;

    private CounterTrigger() {}

    /** There are no statements if the present triggers, whose bodies are given by name, include this one. */
    static List<String> statements(TableId table, ColumnSpec column, boolean numbersZero, Map<String, String> present) {
        String name = Quoting.name(column.name());
        String value = "NEW." + name;
        String body = BODY.formatted(
                value,
                Quoting.literal(column.name()),
                value + " IS NULL" + (numbersZero ? " OR " + value + " = 0" : ""),
                largest(column));
        if (body.equals(present.get(NAME))) {
            return List.of();
        }
        String function = RowTrigger.function(table, "counter") + "()";
        String on = " ON " + Quoting.table(table);
        List<String> statements = new ArrayList<>();
        if (present.containsKey(NAME)) {
            statements.add("DROP TRIGGER " + NAME + on);
        }
        statements.add("CREATE OR REPLACE FUNCTION " + function
                + " RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS "
                + RowTrigger.quoteBody(body));
        statements.add("REVOKE ALL ON FUNCTION " + function + " FROM PUBLIC");
        statements.add("CREATE TRIGGER " + NAME + " BEFORE INSERT OR UPDATE OF " + name + on
                + " FOR EACH ROW EXECUTE FUNCTION " + function);
        return statements;
    }

    /** An id beyond the type's range is refused after the trigger has run, and must not use the sequence up. */
    private static BigInteger largest(ColumnSpec column) {
        BigInteger ofSequence = BigInteger.valueOf(Long.MAX_VALUE);
        TypeCapacity.Range range = TypeCapacity.rangeOf(column.source());
        return range == null ? ofSequence : range.most().toBigInteger().min(ofSequence);
    }
}
