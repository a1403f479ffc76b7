package io.github.camelcdc.mysql.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the checkpoint in files in a directory. The root file is replaced atomically, by renaming a synced copy over
 * it. A lock on another file keeps other captures out, and the operating system releases it when the process dies.
 *
 * <p>A write that hangs cannot be cancelled, and could later damage the files of the next owner. So if the store is
 * closed during a write, the lock is held until that write has returned.
 */
public final class FileStore implements CheckpointStore {
    /** Names that mean the same on every file system: no capitals, and none of Windows' devices. */
    private static final Pattern PLAIN =
            Pattern.compile("(?!(con|prn|aux|nul|com\\d|lpt\\d)$)[a-z0-9][a-z0-9_-]{0,99}");

    /**
     * The lock files that this JVM holds. Closing any channel to a file releases the whole process's lock on it, so a
     * second channel must never be opened.
     */
    private static final Set<Path> LOCKED_HERE = ConcurrentHashMap.newKeySet();

    /** A checkpoint holds key values, so only its owner may read it. */
    private static final String FILE_MODE = "rw-------";

    private static final Logger LOG = LoggerFactory.getLogger(FileStore.class);

    private final Path directory;
    private final String name;
    private final Path file;
    private volatile @Nullable Path lockFile;
    private volatile @Nullable FileChannel lock;

    // Both are guarded by this object's monitor, which is never held during I/O.
    private boolean busy;
    private boolean closed;

    private interface Write {
        void run() throws IOException;
    }

    public FileStore(Path directory, String capture) {
        this.directory = directory.toAbsolutePath();
        this.name = fileName(capture);
        this.file = this.directory.resolve(name + ".json");
    }

    @Override
    public @Nullable String open() {
        begin();
        boolean opened = false;
        try {
            if (!Files.isDirectory(directory)) {
                Files.createDirectories(Objects.requireNonNull(directory.getParent()));
                Files.createDirectories(directory, ownerOnly("rwx------"));
                syncDirectory(Objects.requireNonNull(directory.getParent()));
            }
            takeLock();
            restrictExistingFiles();
            String text = read(file);
            opened = true;
            return text;
        } catch (IOException e) {
            throw new CaptureException(
                    "Cannot open the checkpoint in " + file + " (" + e
                            + "). Set checkpointDirectory to a durable directory that this process may write to",
                    e);
        } finally {
            if (!opened) {
                releaseLock();
            }
            end();
        }
    }

    @Override
    public void save(String text) {
        Path next = directory.resolve(name + ".next");
        write(() -> {
            writeAndSync(next, text);
            requireNotClosed();
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
            syncDirectory(directory);
        });
    }

    @Override
    public @Nullable String readPart(int number) {
        try {
            return read(partFile(number));
        } catch (IOException e) {
            throw new CaptureException(
                    "Cannot read " + partFile(number) + ", a part of the checkpoint (" + e + "). Check its permissions",
                    e);
        }
    }

    @Override
    public void savePart(int number, String text) {
        write(() -> {
            writeAndSync(partFile(number), text);
            syncDirectory(directory);
        });
    }

    @Override
    public void clearPartsExcept(Set<Integer> kept) {
        Set<Path> keptFiles = kept.stream().map(this::partFile).collect(Collectors.toSet());
        write(() -> {
            for (Path part : filesEndingIn("\\d+\\.part")) {
                if (!keptFiles.contains(part)) {
                    requireNotClosed();
                    Files.delete(part);
                }
            }
        });
    }

    @Override
    public void verifyOwnership() {
        Path locked = lockFile;
        requireNotClosed();
        if (locked == null) {
            throw new IllegalStateException("The store is not open");
        }
        if (Files.notExists(locked)) {
            throw new CaptureException(locked + " was removed while the capture ran, so nothing keeps a second"
                    + " instance out. Start the capture again, and keep clean-up jobs out of checkpointDirectory");
        }
    }

    @Override
    public String describe() {
        return file.toString();
    }

    @Override
    public String describePart(int number) {
        return partFile(number).getFileName().toString();
    }

    @Override
    public void close() {
        boolean release;
        synchronized (this) {
            release = !closed && !busy;
            closed = true;
        }
        if (release) {
            releaseLock();
        }
    }

    private synchronized void begin() {
        requireNotClosed();
        busy = true;
    }

    private void end() {
        boolean release;
        synchronized (this) {
            busy = false;
            release = closed;
        }
        if (release) {
            releaseLock();
        }
    }

    private synchronized void requireNotClosed() {
        if (closed) {
            throw new UnavailableException("The checkpoint in " + describe() + " has been closed", null);
        }
    }

    private void write(Write write) {
        begin();
        // The last save of a stopping capture may run on an interrupted thread, on which channels refuse to work.
        boolean interrupted = Thread.interrupted();
        try {
            verifyOwnership();
            write.run();
        } catch (IOException e) {
            throw new UnavailableException(
                    "Cannot write the checkpoint in " + file + " (" + e
                            + "); the last one is intact. Check the free space and the permissions of its directory",
                    e);
        } finally {
            end();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void writeAndSync(Path path, String text) throws IOException {
        try (FileChannel out = FileChannel.open(path, Set.of(CREATE, WRITE, TRUNCATE_EXISTING), ownerOnly(FILE_MODE))) {
            ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(UTF_8));
            while (bytes.hasRemaining()) {
                requireNotClosed();
                out.write(bytes);
            }
            out.force(true);
        }
    }

    private FileAttribute<?>[] ownerOnly(String mode) {
        return isPosix(directory)
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))}
                : new FileAttribute<?>[0];
    }

    /**
     * Makes existing files private, such as those restored from a backup or made by an older release. It cannot wait
     * for their next write, because a part file may never be written again.
     */
    private void restrictExistingFiles() throws IOException {
        if (!isPosix(directory)) {
            return;
        }
        for (Path each : filesEndingIn("json|next|lock|\\d+\\.part")) {
            try {
                Files.setPosixFilePermissions(each, PosixFilePermissions.fromString(FILE_MODE));
            } catch (FileSystemException e) {
                // The file is another user's, or the volume has fixed permissions.
                LOG.warn("Could not make {} private to this user: {}", each, e.toString());
            }
        }
    }

    /** The capture's files whose extension matches a regular expression. */
    private List<Path> filesEndingIn(String extension) throws IOException {
        Pattern own = Pattern.compile(Pattern.quote(name) + "\\.(" + extension + ')');
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(
                            each -> own.matcher(each.getFileName().toString()).matches())
                    .toList();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getCause());
        }
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private static @Nullable String read(Path path) throws IOException {
        return Files.notExists(path) ? null : new String(Files.readAllBytes(path), UTF_8);
    }

    private Path partFile(int number) {
        return directory.resolve(name + '.' + number + ".part");
    }

    /**
     * Releases the lock but keeps its file. If the file were deleted, two captures could each lock a different file of
     * that name.
     */
    private void releaseLock() {
        FileChannel channel = lock;
        Path locked = lockFile;
        lock = null;
        lockFile = null;
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException ignored) {
            // Nothing was written through it.
        }
        if (locked != null) {
            LOCKED_HERE.remove(locked);
        }
    }

    private void takeLock() throws IOException {
        Path path = directory.toRealPath().resolve(name + ".lock");
        if (!LOCKED_HERE.add(path)) {
            throw inUse("this JVM");
        }
        lockFile = path;
        FileChannel channel = FileChannel.open(path, Set.of(CREATE, WRITE), ownerOnly(FILE_MODE));
        lock = channel;
        try {
            if (channel.tryLock() == null) {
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
        if (isPosix(directory)) {
            try (FileChannel channel = FileChannel.open(directory, READ)) {
                channel.force(true);
            }
        }
    }

    /**
     * The file name for a capture. A name that is not {@link #PLAIN} gets a dot, which no plain name has, and a hash of
     * the original.
     */
    private static String fileName(String capture) {
        return PLAIN.matcher(capture).matches() ? capture : '_' + Digests.safeName(capture);
    }
}
