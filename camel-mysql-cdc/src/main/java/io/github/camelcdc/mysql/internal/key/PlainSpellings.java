package io.github.camelcdc.mysql.internal.key;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the plain texts that a collation may treat as equal to a given text, such as "strasse" for "Straße". A text is
 * plain if it has only printable ASCII characters. The texts are found by reading the given text's first-level weights
 * as those of plain characters. Immutable.
 */
final class PlainSpellings {
    private static final int MOST_READINGS = 64;

    /** A character, or a pair that weighs as one letter, in lower case. */
    private record Letter(String text, String weight) {}

    private record Reading(String text, int end) {}

    private final Map<Character, Set<Letter>> byFirstByte = new HashMap<>();
    private final boolean complete;

    /** @param weigh gives the first-level weights of texts, with one char for each byte */
    PlainSpellings(CollationName collation, UnaryOperator<List<String>> weigh) {
        List<String> characters =
                IntStream.rangeClosed(' ', '~').mapToObj(Character::toString).toList();
        // Weigh each between digits, because some collations drop trailing spaces before weighing.
        List<String> texts = new ArrayList<>(characters);
        List<String> letters = characters.stream()
                .filter(text -> Character.isLetter(text.charAt(0)))
                .toList();
        letters.forEach(first -> letters.forEach(second -> texts.add(first + second)));
        int digit = weigh.apply(List.of("0")).get(0).length();
        List<String> framed =
                weigh.apply(texts.stream().map(text -> '0' + text + '0').toList());
        Map<String, String> weights = new HashMap<>();
        for (int i = 0; i < texts.size(); i++) {
            String text = texts.get(i);
            String weight =
                    framed.get(i).substring(digit, Math.max(digit, framed.get(i).length() - digit));
            weights.put(text, weight);
            if (!weight.isEmpty()
                    && (text.length() == 1
                            || !weight.equals(weights.get(text.substring(0, 1)) + weights.get(text.substring(1))))) {
                byFirstByte
                        .computeIfAbsent(weight.charAt(0), unused -> new HashSet<>())
                        .add(new Letter(text.toLowerCase(Locale.ROOT), weight));
            }
        }
        // An ignored character could stand anywhere, and Hungarian has letters of three characters.
        this.complete = !weights.containsValue("") && !collation.name().matches(".*_(hu|hungarian)_.*");
    }

    /** The texts with these first-level weights, in lower case and without trailing spaces. Null if they cannot be listed. */
    @Nullable
    Set<String> withWeights(String weights) {
        if (!complete) {
            return null;
        }
        Set<String> found = new HashSet<>();
        Deque<Reading> open = new ArrayDeque<>(List.of(new Reading("", 0)));
        for (long steps = (long) MOST_READINGS * (weights.length() + 1); !open.isEmpty(); steps--) {
            Reading reading = open.pop();
            if (steps == 0 || found.size() > MOST_READINGS) {
                return null;
            } else if (reading.end() == weights.length()) {
                found.add(reading.text().stripTrailing());
                continue;
            }
            for (Letter letter : byFirstByte.getOrDefault(weights.charAt(reading.end()), Set.of())) {
                if (weights.startsWith(letter.weight(), reading.end())) {
                    open.push(new Reading(
                            reading.text() + letter.text(),
                            reading.end() + letter.weight().length()));
                }
            }
        }
        return found;
    }
}
