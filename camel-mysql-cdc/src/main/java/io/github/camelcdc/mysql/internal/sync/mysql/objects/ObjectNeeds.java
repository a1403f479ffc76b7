package io.github.camelcdc.mysql.internal.sync.mysql.objects;

import io.github.camelcdc.mysql.internal.schema.StoredObject;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds what a stored object uses and will not find on the target. The target would create the object all the same. */
final class ObjectNeeds {
    /** The words after which a name and a parenthesis are no call of a function. */
    private static final Pattern BEFORE_OTHER_NAMES =
            Pattern.compile("(?i)\\.|INSERT|REPLACE|INTO|TABLE|EXISTS|KEY|INDEX|WITH|AS|CALL|PROCEDURE|FUNCTION");

    /** Tells whether a call by a name works on the source and not on the target. */
    interface LackingFunctions {
        boolean has(String name, StoredObject caller) throws SQLException;
    }

    private final Map<String, List<StoredObject>> byName;
    private final Function<StoredObject, ObjectText> texts;
    private final Predicate<String> lacksDatabase;
    private final LackingFunctions lackingFunctions;
    private final Map<StoredObject, ObjectText> parsed = new HashMap<>();
    private final Set<StoredObject> unusable = new HashSet<>();

    ObjectNeeds(
            List<StoredObject> objects,
            Function<StoredObject, ObjectText> texts,
            Predicate<String> lacksDatabase,
            LackingFunctions lackingFunctions) {
        this.byName = objects.stream()
                .collect(Collectors.groupingBy(object -> object.id().table().toLowerCase(Locale.ROOT)));
        this.texts = texts;
        this.lacksDatabase = lacksDatabase;
        this.lackingFunctions = lackingFunctions;
    }

    /** Notes an object that the target will lack, or that will fail there. */
    void addUnusable(StoredObject object) {
        unusable.add(object);
    }

    /** Why an object would fail when it runs, or null. It follows calls and views to any depth. */
    @Nullable
    String obstacleFor(StoredObject object) throws SQLException {
        return obstacleFor(object, new HashSet<>());
    }

    private @Nullable String obstacleFor(StoredObject object, Set<StoredObject> seen) throws SQLException {
        ObjectText text = parsed.computeIfAbsent(object, texts);
        for (int place = 0; place < text.size(); place++) {
            ObjectText.Token token = text.at(place);
            if (token.name()
                    && text.at(place + 1).is("(")
                    && !BEFORE_OTHER_NAMES.matcher(text.at(place - 1).text()).matches()
                    && lackingFunctions.has(token.text(), object)) {
                return "It calls " + token.text()
                        + ", a built-in function that the target lacks. Use another one on the source";
            }
            TableId name = text.qualifiedAt(place);
            if (name != null
                    && lacksDatabase.test(name.database())
                    && !name.database().matches("(?i)NEW|OLD")
                    && (text.at(place - 1).text().matches("(?i)INTO|FROM|JOIN|UPDATE|CALL")
                            || text.at(place + 3).is("("))) {
                return "It uses " + name
                        + ", and the target lacks that database or hides it from the account. Capture it too, or create it there";
            }
            for (StoredObject used : byName.getOrDefault(token.text().toLowerCase(Locale.ROOT), List.of())) {
                if (isUsedAt(used, object, text, place) && seen.add(used)) {
                    String obstacle = unusable.contains(used)
                            ? "It uses the " + used + ", which would not work on the target. check says why"
                            : obstacleFor(used, seen);
                    if (obstacle != null) {
                        return obstacle;
                    }
                }
            }
        }
        return null;
    }

    private static boolean isUsedAt(StoredObject used, StoredObject user, ObjectText text, int place) {
        boolean qualified = text.at(place - 1).is(".");
        String database = qualified ? text.at(place - 2).text() : user.id().database();
        if (!text.at(place).name() || !database.equalsIgnoreCase(used.id().database())) {
            return false;
        }
        return switch (used.kind()) {
            case FUNCTION -> text.at(place + 1).is("(");
            case PROCEDURE -> text.at(place - (qualified ? 3 : 1)).is("CALL");
            case TRIGGER, EVENT -> false;
            default -> !text.at(place - 1).is("AS");
        };
    }
}
