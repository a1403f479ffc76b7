package io.github.camelcdc.mysql.internal;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file that is written once and then read once. It is unlinked at once where the system allows, so a crash leaves
 * nothing behind. It avoids channels, which an interrupt would close.
 */
public final class TempFile implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TempFile.class);
    private static final int BUFFER_BYTES = 64 * 1024;

    private final File path;
    private final boolean unlinked;
    private final RandomAccessFile file;
    private final DataOutputStream out;

    public TempFile() throws IOException {
        path = Files.createTempFile("mysql-cdc", ".spool").toFile();
        try {
            file = new RandomAccessFile(path, "rw");
        } finally {
            unlinked = path.delete();
        }
        out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file.getFD()), BUFFER_BYTES));
    }

    public DataOutputStream out() {
        return out;
    }

    /** Ends the writing and reads from the start. */
    public DataInputStream rewind() throws IOException {
        out.flush();
        file.seek(0);
        return new DataInputStream(new BufferedInputStream(new FileInputStream(file.getFD()), BUFFER_BYTES));
    }

    @Override
    public void close() {
        try {
            file.close();
            if (!unlinked) {
                Files.deleteIfExists(path.toPath());
            }
        } catch (IOException e) {
            LOG.warn("Could not remove {}", path, e);
        }
    }

    public static UnavailableException fault(IOException cause) {
        return new UnavailableException(
                "A large transaction or table could not be kept in " + System.getProperty("java.io.tmpdir") + ": "
                        + cause.getMessage() + ". Make room there, or point java.io.tmpdir elsewhere",
                cause);
    }
}
