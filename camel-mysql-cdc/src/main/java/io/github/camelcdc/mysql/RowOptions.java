package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.model.InvalidDates;
import io.github.camelcdc.mysql.model.OnUnfitValue;
import io.github.camelcdc.mysql.model.TargetCase;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options that decide which rows and values a target holds. The capture stores them there. A comparison takes them from there, so
 * that it judges the rows by the rules under which they were written. So does a command, for those that it was not given.
 */
final class RowOptions {
    /** One option, as text. The getter gives null unless the option has been set. */
    private record Option(
            String name,
            String fallback,
            Function<MySqlCdcConfiguration, @Nullable String> getter,
            BiConsumer<MySqlCdcConfiguration, String> setter) {}

    private static final List<Option> ALL = List.of(
            new Option(
                    "excludeTables",
                    "",
                    MySqlCdcConfiguration::getExcludeTables,
                    MySqlCdcConfiguration::setExcludeTables),
            new Option(
                    "includeColumns",
                    "",
                    MySqlCdcConfiguration::getIncludeColumns,
                    MySqlCdcConfiguration::setIncludeColumns),
            new Option(
                    "excludeColumns",
                    "",
                    MySqlCdcConfiguration::getExcludeColumns,
                    MySqlCdcConfiguration::setExcludeColumns),
            new Option("maskColumns", "", MySqlCdcConfiguration::getMaskColumns, MySqlCdcConfiguration::setMaskColumns),
            new Option("rowFilters", "", MySqlCdcConfiguration::getRowFilters, MySqlCdcConfiguration::setRowFilters),
            new Option("targetTypes", "", MySqlCdcConfiguration::getTargetTypes, MySqlCdcConfiguration::setTargetTypes),
            new Option(
                    "datetimeZone", "", MySqlCdcConfiguration::getDatetimeZone, MySqlCdcConfiguration::setDatetimeZone),
            new Option("targetNames", "", MySqlCdcConfiguration::getTargetNames, MySqlCdcConfiguration::setTargetNames),
            new Option(
                    "targetCase",
                    TargetCase.KEEP.name(),
                    options -> options.isGiven("targetCase")
                            ? options.getTargetCase().name()
                            : null,
                    (options, text) -> options.setTargetCase(TargetCase.valueOf(text))),
            new Option(
                    "invalidDates",
                    InvalidDates.TEXT.name(),
                    options -> options.isGiven("invalidDates")
                            ? options.getInvalidDates().name()
                            : null,
                    (options, text) -> options.setInvalidDates(InvalidDates.valueOf(text))),
            new Option(
                    "onUnfitValue",
                    OnUnfitValue.FAIL.name(),
                    options -> options.isGiven("onUnfitValue")
                            ? options.getOnUnfitValue().name()
                            : null,
                    (options, text) -> options.setOnUnfitValue(OnUnfitValue.valueOf(text))));

    private RowOptions() {}

    static Map<String, String> of(MySqlCdcConfiguration options) {
        return ALL.stream()
                .collect(Collectors.toMap(
                        Option::name,
                        option -> Objects.requireNonNullElse(option.getter().apply(options), option.fallback())));
    }

    /** Gives the options that have not been set their stored values. Returns those of them that are not the defaults. */
    static Map<String, String> fillIn(Map<String, String> stored, MySqlCdcConfiguration options) {
        Map<String, String> taken = new LinkedHashMap<>();
        for (Option option : ALL) {
            String value = stored.getOrDefault(option.name(), option.fallback());
            if (option.getter().apply(options) == null && !value.equals(option.fallback())) {
                option.setter().accept(options, value);
                taken.put(option.name(), value);
            }
        }
        if (taken.containsKey("maskColumns")) {
            requireSecret(options);
        }
        return taken;
    }

    /** A request's options, overridden by the stored ones. The request may exclude further tables. */
    static MySqlCdcConfiguration applied(Map<String, String> stored, MySqlCdcConfiguration request) {
        MySqlCdcConfiguration options = request.copy();
        ALL.stream()
                .filter(option -> stored.containsKey(option.name()))
                .forEach(option -> option.setter().accept(options, Objects.requireNonNull(stored.get(option.name()))));
        options.setExcludeTables(Stream.of(stored.get("excludeTables"), request.getExcludeTables())
                .filter(Settings::isSet)
                .collect(Collectors.joining("\n")));
        requireSecret(options);
        return options;
    }

    /** The options that have been set, and that {@link #applied} replaces. */
    static Map<String, String> replacedByStored(MySqlCdcConfiguration request) {
        Map<String, String> given = new HashMap<>(of(request));
        ALL.stream()
                .filter(option -> option.getter().apply(request) == null)
                .forEach(option -> given.remove(option.name()));
        given.remove("excludeTables");
        return given;
    }

    /** The stored options whose given value differs by more than spaces, letter case and the order of a list. */
    static Map<String, String> differing(Map<String, String> stored, Map<String, String> given) {
        Map<String, String> differing = new TreeMap<>(stored);
        differing.keySet().retainAll(given.keySet());
        given.forEach((name, value) -> {
            if (entriesOf(value).equals(entriesOf(stored.getOrDefault(name, "")))) {
                differing.remove(name);
            }
        });
        return differing;
    }

    private static Set<String> entriesOf(String list) {
        return Stream.of(list.toLowerCase(Locale.ROOT).split("[,;\\v]", -1))
                .map(entry -> entry.replaceAll("[\\h`]", ""))
                .filter(entry -> !entry.isEmpty())
                .collect(Collectors.toSet());
    }

    private static void requireSecret(MySqlCdcConfiguration options) {
        if (Settings.isSet(options.getMaskColumns()) && !Settings.isSet(options.getMaskSecret())) {
            throw new IllegalArgumentException("The capture masks " + options.getMaskColumns()
                    + ", which needs its secret, and the target does not hold that. Set maskSecret");
        }
    }
}
