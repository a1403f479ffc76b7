package io.github.camelcdc.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Ends the process with its command's exit status, even if Ctrl-C or a closed pipe has asked the command to stop. */
final class Shutdown {
    static final int GOOD = 0;
    static final int NOT_READY = 1;
    static final int FAILED = 2;

    private static final long PATIENCE_SECONDS = 20;
    private static final CountDownLatch REQUESTED = new CountDownLatch(1);
    private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

    private static volatile boolean waitsForCommand;

    private Shutdown() {}

    /** Until {@link #waitForCommandOnSignal}, a signal ends the process at once with this status, since there is nothing to store. */
    static void endOnSignal(int status) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!waitsForCommand && !STATUS.isDone()) {
                Messages.line("Stopped before the start.");
                Runtime.getRuntime().halt(status);
            }
        }));
    }

    /** From now on, a signal asks the command to stop and waits for it, instead of ending the process at once. */
    static void waitForCommandOnSignal() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            request();
            // Halting is the only way for a hook to choose the exit status.
            Runtime.getRuntime()
                    .halt(STATUS.completeOnTimeout(FAILED, PATIENCE_SECONDS, TimeUnit.SECONDS)
                            .join());
        }));
        waitsForCommand = true;
    }

    /** As {@link #waitForCommandOnSignal}, for a command whose thread is busy, and that an action must stop. */
    static void onSignal(Runnable stopCommand) {
        waitForCommandOnSignal();
        Runtime.getRuntime().addShutdownHook(new Thread(stopCommand));
    }

    static void request() {
        REQUESTED.countDown();
    }

    /** Waits up to this long for a stop request, and returns whether there is one. */
    static boolean isRequestedWithin(long millis) throws InterruptedException {
        return REQUESTED.await(millis, TimeUnit.MILLISECONDS);
    }

    @SuppressWarnings("SystemExitOutsideMain")
    static void exit(int status) {
        STATUS.complete(status);
        System.exit(status);
    }
}
