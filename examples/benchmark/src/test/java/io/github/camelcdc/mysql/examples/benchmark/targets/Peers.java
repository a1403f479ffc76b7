package io.github.camelcdc.mysql.examples.benchmark.targets;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/**
 * The programs that copy a table, with their default settings.
 *
 * @param logs where their output goes
 */
record Peers(Path logs) {

    static void requirePgloader() {
        try {
            new ProcessBuilder("pgloader", "--version").start().onExit().join();
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "pgloader is not on the PATH. Install it (on Debian: apt-get install pgloader), or pass --ours", e);
        }
    }

    void dump(Orders orders, MySqlServer target, String targetDatabase) throws IOException, SQLException {
        target.execute("DROP DATABASE IF EXISTS " + targetDatabase, "CREATE DATABASE " + targetDatabase);
        run(
                "mysqldump",
                List.of(
                        orders.source().client("mysqldump", "--single-transaction", orders.database()),
                        target.client("mysql", targetDatabase)));
    }

    /** With its default of 100,000 prefetched rows, pgloader runs out of heap on a large table. */
    void pgloader(Orders orders, PostgresServer target) throws IOException, SQLException {
        orders.source()
                .execute(
                        "SET sql_log_bin = 0",
                        "CREATE USER IF NOT EXISTS pgloader IDENTIFIED BY 'pgloader'",
                        "GRANT SELECT ON *.* TO pgloader");
        run(
                "pgloader",
                List.of(List.of(
                        "pgloader",
                        "--with",
                        "prefetch rows = 10000",
                        "--root-dir",
                        logs.resolve("pgloader") + "/",
                        "mysql://pgloader:pgloader@127.0.0.1:" + orders.source().port() + '/' + orders.database(),
                        target.address())));
    }

    void run(String name, List<List<String>> pipeline) throws IOException {
        Path log = Files.writeString(logs.resolve(name + ".log"), "");
        ProcessBuilder.Redirect toLog = ProcessBuilder.Redirect.appendTo(log.toFile());
        List<ProcessBuilder> builders = pipeline.stream()
                .map(command -> new ProcessBuilder(command).redirectError(toLog))
                .toList();
        builders.get(builders.size() - 1).redirectOutput(toLog);
        List<Process> processes = ProcessBuilder.startPipeline(builders);
        // A pgloader that has run out of heap would else wait for input in its debugger.
        processes.get(0).getOutputStream().close();
        for (Process process : processes) {
            if (process.onExit().join().exitValue() != 0) {
                throw new IOException(name + " failed; see " + log);
            }
        }
    }
}
