package io.github.camelcdc.mysql.internal.capture;

import java.util.concurrent.Executor;

/**
 * The pools that a capture runs on. Their owner shuts them down.
 *
 * @param snapshot has a thread for each snapshot worker
 * @param stream has a thread for each stream worker
 * @param service grows as needed: the stream, the binlog's socket and the checkpoint
 */
public record Threads(Executor snapshot, Executor stream, Executor service) {}
