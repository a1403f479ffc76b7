package io.github.camelcdc.mysql.examples.benchmark.targets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.Verification;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.LogManager;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.slf4j.LoggerFactory;

/**
 * The measured JVM: the two-line route, whose first URI is the argument. It takes one {@link Command} a line from its
 * standard input, answers each when it is done, and ends with that input or when the capture fails.
 */
public final class MeasuredRoute {
    /** Sets answers apart from what a profiler prints. */
    static final String ANSWER = "answer ";

    static final String ENDPOINT = "mysql-cdc:benchmark";

    private static final String ROUTE = "target";
    private static final Duration STATUS_INTERVAL = Duration.ofMillis(25);
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);
    private static final int MAX_INTERVALS_NOT_READY = 20;

    /** What the benchmark may ask for. */
    enum Command {
        START,
        AWAIT_CAUGHT_UP,
        /** Answers with the number of rows compared. A difference ends the JVM. */
        VERIFY,
        /** From now on, collects the whole heap once a second. */
        WATCH_HEAP,
        /** Answers with the most bytes that were left by such a collection. */
        LIVE_HEAP
    }

    private final CamelContext context;
    private final ProducerTemplate template;
    private final LongAccumulator liveHeap = new LongAccumulator(Math::max, 0);
    private volatile boolean watchingHeap;

    private MeasuredRoute(CamelContext context) {
        this.context = context;
        this.template = context.createProducerTemplate();
    }

    public static void main(String[] arguments) throws Exception {
        LogManager.getLogManager().reset(); // silences the binlog library
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            LoggerFactory.getLogger(MeasuredRoute.class).error("The route failed", failure);
            System.exit(1);
        });
        CamelContext context = new DefaultCamelContext();
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from(arguments[0])
                        .routeId(ROUTE)
                        .autoStartup(false)
                        .to(ENDPOINT + "?action=apply"));
        context.start();
        MeasuredRoute route = new MeasuredRoute(context);
        System.out.println(ANSWER + 0);
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            System.out.println(ANSWER + route.obey(Command.valueOf(line)));
        }
        context.stop();
        System.exit(0);
    }

    private long obey(Command command) throws Exception {
        switch (command) {
            case START -> {
                context.getRouteController().startRoute(ROUTE);
                Thread watcher = new Thread(this::watch, "watcher");
                watcher.setDaemon(true);
                watcher.start();
            }
            case AWAIT_CAUGHT_UP -> {
                while (!status().caughtUp()) {
                    Thread.sleep(STATUS_INTERVAL.toMillis());
                }
            }
            case VERIFY -> {
                Verification verification = template.requestBody(ENDPOINT + "?action=verify", null, Verification.class);
                if (!verification.equal()) {
                    throw new IllegalStateException("The target was not found equal: " + verification);
                }
                return verification.rows();
            }
            case WATCH_HEAP -> watchingHeap = true;
            case LIVE_HEAP -> {
                collectHeap();
                return liveHeap.get();
            }
        }
        return 0;
    }

    private void watch() {
        for (int notReady = 0; context.isStarted(); LockSupport.parkNanos(WATCH_INTERVAL.toNanos())) {
            if (watchingHeap) {
                collectHeap();
            }
            CaptureStatus status;
            try {
                status = status();
            } catch (RuntimeException e) {
                if (context.isStarted()) {
                    throw e;
                }
                return;
            }
            notReady = status.ready() ? 0 : notReady + 1;
            if (status.phase() == CaptureStatus.Phase.FAILED || notReady > MAX_INTERVALS_NOT_READY) {
                throw new IllegalStateException("The capture has failed or is stuck: " + status.lastError());
            }
        }
    }

    private CaptureStatus status() {
        return template.requestBody(ENDPOINT + "?action=status", null, CaptureStatus.class);
    }

    /** What a young collection leaves includes the old generation's garbage, so only a full one shows what is live. */
    private void collectHeap() {
        System.gc();
        liveHeap.accumulate(ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum());
    }
}
