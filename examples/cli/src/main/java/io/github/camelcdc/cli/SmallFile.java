package io.github.camelcdc.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a file that the user has named. A failure's message says in plain words what is wrong with the file. */
final class SmallFile {
    private static final int MOST_MEGABYTES = 2;

    private SmallFile() {}

    static byte[] read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a directory. Name a file in it");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_MEGABYTES << 20);
            if (in.read() >= 0) {
                throw new IOException(file + " is larger than " + MOST_MEGABYTES + " MB. Is it the right file?");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new IOException(file + " does not exist", e);
        } catch (AccessDeniedException e) {
            throw new IOException(file + " may not be read by the user " + System.getProperty("user.name"), e);
        }
    }
}
