package io.github.camelcdc.mysql.examples.benchmark;

import java.nio.file.Path;
import java.util.Locale;

/** Something that reads rows from MySQL. */
interface Contender {
    /** Stores the binlog's present end in the state directory, for a later start to resume from. */
    void markPosition() throws Exception;

    /** Starts delivering, and returns. It ends with its JVM. */
    void start(Run run, Tally tally) throws Exception;

    enum Kind {
        OURS("This component"),
        DEBEZIUM("Debezium"),
        BARE("Bare loop");

        final String label;

        Kind(String label) {
            this.label = label;
        }

        Contender create(int port, String database, Path state) {
            return switch (this) {
                case OURS -> new CamelContender(port, database, state);
                case DEBEZIUM -> new DebeziumContender(port, database, state);
                case BARE -> new BareContender(port, database, state);
            };
        }

        /** Where the position before a data set's backlog is kept. */
        Path markIn(Path directory, DataSet data) {
            return directory.resolve("marks").resolve(data.database() + '-' + name().toLowerCase(Locale.ROOT));
        }
    }
}
