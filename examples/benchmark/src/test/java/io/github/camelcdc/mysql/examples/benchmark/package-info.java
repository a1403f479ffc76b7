/**
 * The benchmark. {@link Benchmark} loads one server and does every {@link Run} once a round, each as a {@link Trial} in
 * a JVM of its own. All contenders hand their rows to the same {@link Tally}, which reads and counts them.
 */
package io.github.camelcdc.mysql.examples.benchmark;
