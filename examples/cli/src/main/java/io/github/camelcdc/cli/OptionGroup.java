package io.github.camelcdc.cli;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The endpoint's options, grouped by their effect. Each option is in one group, and {@link Purpose} gives each command its groups. */
enum OptionGroup {
    SOURCE(
            "says how to reach the source",
            "host port username password passwordSupplier jdbcProperties sslMode sslCaFile sslContextParameters"),
    ROWS(
            "chooses rows and values",
            "tables excludeTables includeColumns excludeColumns maskColumns maskSecret rowFilters invalidDates"),
    TARGET(
            "describes a target",
            "targetUrl targetUsername targetPassword targetPasswordSupplier targetDataSource targetNames targetCase targetTypes"
                    + " datetimeZone onExistingRows onUnfitValue checkpointTable reverse"),
    READING(
            "sets how fast tables are read",
            "snapshotWorkers chunksPerTable pageSize maxRowsPerSecond maxSourceThreadsRunning"),
    CAPTURE(
            "sets how a running sync or tail works",
            "waitForSource serverId snapshotMode startPosition snapshotLocking lockTimeout batchSize batchTimeout"
                    + " onRouteFailure onUnloggedChange checkpointInterval"),
    EVENTS(
            "shapes the events that tail prints",
            "outputFormat batchBy streamWorkers includeDdl includeMarkers includeCascades"),
    STORE(
            "says where tail keeps its progress, whereas a sync keeps it in the target",
            "checkpointDirectory checkpointDataSource checkpointRepository"),
    CUTOVER("belongs to cutover", "acceptLosses waitForReadOnly"),
    ACTION("chooses what a route's producer does, which here is the command's name", "action");

    private final String effect;
    private final String names;

    OptionGroup(String effect, String names) {
        this.effect = effect;
        this.names = names;
    }

    /** Empty for an unknown option. A name such as {@code jdbcProperties.connectTimeout} counts as its first part. */
    static Optional<OptionGroup> of(String option) {
        String key = Setting.plain(option).replaceFirst("(?s)\\..*", "");
        return Stream.of(values())
                .filter(group -> group.options().stream().map(Setting::plain).anyMatch(key::equals))
                .findFirst();
    }

    /** An option's name as the endpoint spells it, or as it was typed if it is unknown. */
    static String spelled(String option) {
        return allOptions().stream()
                .filter(known -> Setting.plain(known).equals(Setting.plain(option)))
                .findFirst()
                .orElse(option);
    }

    static List<String> allOptions() {
        return Stream.of(values()).flatMap(group -> group.options().stream()).toList();
    }

    private List<String> options() {
        return List.of(names.split(" ", -1));
    }

    String effect() {
        return effect;
    }
}
