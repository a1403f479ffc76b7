/**
 * The benchmark of writing to a target. {@link TargetBenchmark} starts sources and targets, and makes each chosen
 * {@link Comparison} once a round. The component runs as {@link MeasuredRoute} in a JVM of its own. This JVM starts the
 * peers, keeps the clock, writes to the source and checks the targets.
 */
package io.github.camelcdc.mysql.examples.benchmark.targets;
