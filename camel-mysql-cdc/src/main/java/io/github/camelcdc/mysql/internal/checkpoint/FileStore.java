package io.github.camelcdc.mysql.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file that is replaced by renaming a synced copy over it. A lock on a second file keeps other captures out, and the
 * operating system lifts it when the process dies.
 */
public final class FileStore implements CheckpointStore {
    /** Names that mean the same on every file system: no capitals, and none of Windows' devices. */
    private static final Pattern PLAIN =
            Pattern.compile("(?!(con|prn|aux|nul|com\\d|lpt\\d)$)[a-z0-9][a-z0-9_-]{0,99}");

    /** Closing any channel to a file lifts the whole process's lock on it, so a second one must never be opened. */
    private static final Set<Path> LOCKED_HERE = ConcurrentHashMap.newKeySet();

    private final Path directory;
    private final String name;
    private final Path file;
    private @Nullable Path lockFile;
    private @Nullable FileChannel lock;

    public FileStore(Path directory, String capture) {
        this.directory = directory.toAbsolutePath();
        this.name = fileName(capture);
        this.file = this.directory.resolve(name + ".json");
    }

    @Override
    public @Nullable String open() {
        boolean opened = false;
        try {
            if (!Files.isDirectory(directory)) {
                Files.createDirectories(directory);
                syncDirectory(Objects.requireNonNull(directory.getParent()));
            }
            takeLock();
            String text = Files.notExists(file) ? null : new String(Files.readAllBytes(file), UTF_8);
            opened = true;
            return text;
        } catch (IOException e) {
            throw new CaptureException(
                    "Cannot open the checkpoint in " + file + " (" + e
                            + "). Set checkpointDirectory to a durable directory that this process may write to",
                    e);
        } finally {
            if (!opened) {
                close();
            }
        }
    }

    @Override
    public void save(String text) {
        verifyOwnership();
        Path next = directory.resolve(name + ".next");
        // The last save of a stopping capture may run on an interrupted thread, on which channels refuse to work.
        boolean interrupted = Thread.interrupted();
        try {
            try (FileChannel out = FileChannel.open(next, CREATE, WRITE, TRUNCATE_EXISTING)) {
                ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(UTF_8));
                while (bytes.hasRemaining()) {
                    out.write(bytes);
                }
                out.force(true);
            }
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
            syncDirectory(directory);
        } catch (IOException e) {
            throw new UnavailableException(
                    "Cannot write the checkpoint in " + file + " (" + e
                            + "); the last one is intact. Check the free space and the permissions of its directory",
                    e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void verifyOwnership() {
        if (lockFile == null) {
            throw new IllegalStateException("The store is not open");
        }
        if (Files.notExists(lockFile)) {
            throw new CaptureException(lockFile + " was removed while the capture ran, so nothing keeps a second"
                    + " instance out. Start the capture again, and keep clean-up jobs out of checkpointDirectory");
        }
    }

    @Override
    public String describe() {
        return file.toString();
    }

    /** The lock file stays: were it deleted, two captures could each lock a file of that name. */
    @Override
    public void close() {
        try {
            if (lock != null) {
                lock.close();
            }
        } catch (IOException ignored) {
            // Nothing was written through it.
        }
        if (lockFile != null) {
            LOCKED_HERE.remove(lockFile);
        }
        lock = null;
        lockFile = null;
    }

    private void takeLock() throws IOException {
        Path path = directory.toRealPath().resolve(name + ".lock");
        if (!LOCKED_HERE.add(path)) {
            throw inUse("this JVM");
        }
        lockFile = path;
        lock = FileChannel.open(path, CREATE, WRITE);
        try {
            if (lock.tryLock() == null) {
                throw inUse("another process");
            }
        } catch (OverlappingFileLockException e) {
            throw inUse("this JVM");
        }
    }

    private CaptureException inUse(String where) {
        return new CaptureException("The checkpoint in " + file + " is in use by a capture in " + where
                + ". Stop that one, or give this one another name or checkpointDirectory");
    }

    /** Makes a rename or a new entry durable. Windows cannot open a directory. */
    private static void syncDirectory(Path directory) throws IOException {
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(directory, READ)) {
                channel.force(true);
            }
        }
    }

    /** Any name that is not plain gets a dot, which no plain name has, and a hash of the original. */
    private static String fileName(String capture) {
        if (PLAIN.matcher(capture).matches()) {
            return capture;
        }
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(capture.getBytes(UTF_8));
            String readable =
                    capture.substring(0, Math.min(capture.length(), 60)).replaceAll("[^\\w-]", "_");
            return '_' + readable + '.' + HexFormat.of().formatHex(hash, 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
