package io.github.camelcdc.mysql.testing;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** A TCP proxy between two loopback ports that can cut, freeze and slow its connections. Thread-safe. */
public final class Proxy implements AutoCloseable {
    private static final int CHUNK = 64 * 1024;

    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private volatile int targetPort;
    private volatile byte[] refusal;
    private volatile long delayNanos;
    private volatile long bytesPerSecond;
    private long bytesUntilCut = -1;
    private boolean frozen;
    private final AtomicLong roundTrips = new AtomicLong();
    private final AtomicReference<String> lastRequest = new AtomicReference<>();

    /** Bytes on their way; none mark the end of the stream. */
    private record Chunk(ByteBuffer bytes, int length, long dueNanos) {}

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    public Proxy(int targetPort) {
        this.targetPort = targetPort;
        try {
            listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        daemon(this::accept).start();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** How often a server has begun to answer. */
    public long roundTrips() {
        return roundTrips.get();
    }

    /** Closes every connection. New ones are still accepted. */
    public void cut() {
        new ArrayList<>(links).forEach(Link::close); // a copy, to spare the connections that replace these
    }

    /** Cuts once, when exactly this many more bytes from the server have passed, counted over all connections. */
    public synchronized void cutAfter(long bytes) {
        bytesUntilCut = bytes;
    }

    /** Once, lets a request that holds this upper-case text in any case reach the server, and cuts its connection in place of the reply. */
    public void loseReplyTo(String text) {
        lastRequest.set(text);
    }

    public boolean hasLostReply() {
        return lastRequest.get() == null;
    }

    /** Passes nothing on, not even a close, on old and new connections alike. */
    public synchronized void freeze() {
        frozen = true;
    }

    public synchronized void thaw() {
        frozen = false;
        notifyAll();
    }

    /** Sends new connections to another port. */
    public void retarget(int port) {
        targetPort = port;
    }

    /** Answers new connections with this error in place of a greeting, as a router does that has no server. */
    public void refuse(int code, String message) {
        byte[] text = message.getBytes(StandardCharsets.UTF_8);
        refusal = ByteBuffer.allocate(7 + text.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(3 + text.length)
                .put((byte) 0xff)
                .putShort((short) code)
                .put(text)
                .array();
    }

    /** Ends {@link #refuse}. */
    public void admit() {
        refusal = null;
    }

    /** Holds back what the server sends for this long, which adds it once to each round trip or burst. */
    public void delay(Duration delay) {
        delayNanos = delay.toNanos();
    }

    /** Limits what the server sends on each connection; 0 lifts the limit. */
    public void limit(long bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    @Override
    public void close() {
        closeQuietly(listener);
        cut();
    }

    private void accept() {
        try {
            while (true) {
                Link link = new Link(listener.accept());
                links.add(link);
                link.start(link::connect);
                if (listener.isClosed()) {
                    link.close();
                }
            }
        } catch (IOException e) {
            close();
        }
    }

    private synchronized void awaitThaw() throws InterruptedException {
        while (frozen) {
            wait();
        }
    }

    /** How many of these bytes pass before a cut, or -1 if none is due. */
    private synchronized int cutWithin(int length) {
        if (bytesUntilCut < 0) {
            return -1;
        }
        if (bytesUntilCut > length) {
            bytesUntilCut -= length;
            return -1;
        }
        int passing = (int) bytesUntilCut;
        bytesUntilCut = -1;
        return passing;
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "test-proxy");
        thread.setDaemon(true);
        return thread;
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // It is of no more use either way.
        }
    }

    private final class Link {
        private final Socket client;
        private final Socket server = new Socket();
        private final BlockingQueue<Chunk> inFlight = new ArrayBlockingQueue<>(64);
        private volatile boolean losesReply;
        private final AtomicBoolean asked = new AtomicBoolean();
        private final List<Thread> threads = new ArrayList<>();

        Link(Socket client) {
            this.client = client;
        }

        synchronized void start(Work work) {
            if (client.isClosed()) {
                return;
            }
            Thread thread = daemon(() -> {
                try {
                    work.run();
                } catch (IOException | InterruptedException e) {
                    close();
                }
            });
            threads.add(thread);
            thread.start();
        }

        synchronized void close() {
            links.remove(this);
            closeQuietly(client);
            closeQuietly(server);
            threads.forEach(Thread::interrupt);
        }

        void connect() throws IOException, InterruptedException {
            byte[] error = refusal;
            if (error != null) {
                client.getOutputStream().write(error);
                close();
                return;
            }
            server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), targetPort));
            server.setTcpNoDelay(true);
            client.setTcpNoDelay(true);
            start(this::receive);
            start(this::deliver);
            byte[] buffer = new byte[CHUNK];
            for (int length = read(client, buffer); length > 0; length = read(client, buffer)) {
                awaitThaw();
                String awaited = lastRequest.get();
                if (awaited != null
                        && new String(buffer, 0, length, StandardCharsets.ISO_8859_1)
                                .toUpperCase(Locale.ROOT)
                                .contains(awaited)
                        && lastRequest.compareAndSet(awaited, null)) {
                    losesReply = true;
                }
                asked.set(true);
                server.getOutputStream().write(buffer, 0, length);
            }
            awaitThaw();
            close();
        }

        private void receive() throws InterruptedException {
            byte[] buffer = new byte[CHUNK];
            int length;
            do {
                length = read(server, buffer);
                if (asked.getAndSet(false)) {
                    roundTrips.incrementAndGet();
                }
                inFlight.put(new Chunk(
                        ByteBuffer.wrap(Arrays.copyOf(buffer, length)), length, System.nanoTime() + delayNanos));
            } while (length > 0);
        }

        private void deliver() throws IOException, InterruptedException {
            long freeAt = System.nanoTime();
            while (true) {
                Chunk chunk = inFlight.take();
                long rate = bytesPerSecond;
                freeAt = Math.max(freeAt, chunk.dueNanos()) + (rate == 0 ? 0 : chunk.length() * 1_000_000_000L / rate);
                TimeUnit.NANOSECONDS.sleep(freeAt - System.nanoTime());
                awaitThaw();
                if (chunk.length() == 0 || losesReply) {
                    close();
                    return;
                }
                int passing = cutWithin(chunk.length());
                client.getOutputStream().write(chunk.bytes().array(), 0, passing < 0 ? chunk.length() : passing);
                if (passing >= 0) {
                    cut();
                }
            }
        }

        /** 0 at the end, however it came, so that a reset too waits its turn behind the data and the freeze. */
        private int read(Socket socket, byte[] buffer) {
            try {
                return Math.max(0, socket.getInputStream().read(buffer));
            } catch (IOException e) {
                return 0;
            }
        }
    }
}
