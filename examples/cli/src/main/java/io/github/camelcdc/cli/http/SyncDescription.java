package io.github.camelcdc.cli.http;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * How the page speaks of a sync. Nothing in it may hold a secret.
 * @param command gives the shell command for words such as {@code skip ID}, with this sync's arguments
 * @param wording rewrites what the component says about a loss in terms of the command line
 */
public record SyncDescription(
        String name,
        String source,
        String target,
        String tables,
        Function<List<String>, String> command,
        UnaryOperator<String> wording) {}
