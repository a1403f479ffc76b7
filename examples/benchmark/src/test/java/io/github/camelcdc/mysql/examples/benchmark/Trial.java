package io.github.camelcdc.mysql.examples.benchmark;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAccumulator;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** The measured JVM. Its arguments are the run, the port, the plain table's rows and a directory for its state. */
public final class Trial {
    static final String RESULT = "measurement";

    private Trial() {}

    public static void main(String[] arguments) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Run run = Run.valueOf(arguments[0]);
        Path state = Path.of(arguments[3]);
        Contender contender = run.contender.create(Integer.parseInt(arguments[1]), run.data.database(), state);
        Measurement measurement = measure(run, contender, new Tally(run, Integer.parseInt(arguments[2])));
        Files.writeString(state.resolve(RESULT), measurement.toCsv());
        System.exit(0);
    }

    private static Measurement measure(Run run, Contender contender, Tally tally) throws Exception {
        LongAccumulator heap = watchHeap();
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long cpuBefore = system.getProcessCpuTime();
        long start = System.nanoTime();
        contender.start(run, tally);
        long end = tally.awaitLastRow();
        long cpu = system.getProcessCpuTime() - cpuBefore;
        if (heap.get() == 0) {
            System.gc();
        }
        Thread.sleep(200); // for any rows too many
        tally.check();
        long first = tally.firstNanos();
        return new Measurement(
                tally.quota(),
                (end - first) / 1e9,
                cpu / 1e9,
                (first - start) / 1e9,
                heap.get() / 1048576.0,
                tally.p99Millis());
    }

    /** What is in use before a collection would tell only how large the young generation is. */
    private static LongAccumulator watchHeap() {
        List<String> pools = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .map(MemoryPoolMXBean::getName)
                .toList();
        LongAccumulator peak = new LongAccumulator(Math::max, 0);
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector)
                    .addNotificationListener(
                            (notification, unused) -> {
                                Map<String, MemoryUsage> after = GarbageCollectionNotificationInfo.from(
                                                (CompositeData) notification.getUserData())
                                        .getGcInfo()
                                        .getMemoryUsageAfterGc();
                                peak.accumulate(pools.stream()
                                        .mapToLong(pool -> after.get(pool).getUsed())
                                        .sum());
                            },
                            null,
                            null);
        }
        return peak;
    }
}
