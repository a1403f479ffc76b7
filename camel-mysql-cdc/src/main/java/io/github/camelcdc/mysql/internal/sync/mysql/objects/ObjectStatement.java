package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.schema.StoredObjects;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import org.jspecify.annotations.Nullable;

/**
 * An object's CREATE statement, changed as little as the target needs.
 *
 * @param qualified the same with a database before the object's name, so that it can be parsed in any session
 * @param unmovable a name in it that targetNames changes and that could not be replaced, or null
 * @param hasOtherCollation whether a collation that the target lacks was replaced
 */
record ObjectStatement(
        String sql, String qualified, @Nullable String unmovable, boolean hasOtherCollation) {

    /**
     * @param table the target's name for a trigger's table
     * @param precedes the trigger on the target before which a trigger must fire, or null
     */
    record Placement(
            TableId name, @Nullable TableId table, @Nullable String precedes, boolean keepsDefiner) {}

    static ObjectStatement of(
            StoredObject object,
            StoredObjects.Definition definition,
            Placement placement,
            ObjectNames names,
            ObjectSession session) {
        ObjectText text = new ObjectText(definition.sql(), definition.sqlMode());
        String[] keywords = object.kind().sql().split(" ", -1);
        int kind = text.find(keywords[0], 0);
        int definer = text.find("DEFINER", 0);
        if (!placement.keepsDefiner() && definer < kind) {
            text.replace(definer, definer + (text.at(definer + 3).is("@") ? 4 : 2), "");
        }
        int name = kind + keywords.length;
        name += text.at(name).is("IF") ? 3 : 0;
        int body = rename(text, name, placement.name()) + 1;
        int table = text.find("ON", body) + 1;
        if (placement.table() != null) {
            body = text.find("ROW", rename(text, table, placement.table()) + 1) + 1;
            if (placement.precedes() != null) {
                text.replace(body - 1, body - 1, "ROW PRECEDES " + Names.quote(placement.precedes()));
            }
        }
        String unmovable = names.rewrite(object, text, body);
        boolean hasOtherCollation = session.replaceCollations(text);
        String sql = text.sql();
        text.replace(name, endOf(text, name), placement.name().quoted());
        if (placement.table() != null) {
            text.replace(table, endOf(text, table), placement.table().quoted());
        }
        return new ObjectStatement(sql, text.sql(), unmovable, hasOtherCollation);
    }

    /** Some servers store a trigger's first line as it was written, so a name that is right is left alone. */
    private static int rename(ObjectText text, int first, TableId name) {
        int last = endOf(text, first);
        if (!text.at(last).text().equals(name.table())
                || (last > first && !text.at(first).text().equals(name.database()))) {
            text.replace(first, last, Names.quote(name.table()));
        }
        return last;
    }

    private static int endOf(ObjectText text, int name) {
        return text.at(name + 1).is(".") ? name + 2 : name;
    }
}
