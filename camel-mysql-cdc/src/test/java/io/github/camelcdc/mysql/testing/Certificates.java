package io.github.camelcdc.mysql.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Certificates for test servers. */
public final class Certificates {
    public static final String PASSWORD = "secret";

    private Certificates() {}

    /** Writes a certificate for 127.0.0.1 as name.pem and returns it. Beside it are name.key, and both in name.p12. */
    public static Path selfSigned(Path directory, String name) throws Exception {
        Path file = directory.resolve(name + ".p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-J-XX:TieredStopAtLevel=1",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD));
        command.addAll(
                List.of(("-genkeypair -alias key -keyalg RSA -ext san=ip:127.0.0.1 -dname CN=" + name).split(" ", -1)));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        pem(
                directory.resolve(name + ".key"),
                "PRIVATE KEY",
                store.getKey("key", PASSWORD.toCharArray()).getEncoded());
        return pem(
                directory.resolve(name + ".pem"),
                "CERTIFICATE",
                store.getCertificate("key").getEncoded());
    }

    /** Writes an RSA public key that belongs to no server. */
    public static Path unrelatedPublicKey(Path directory) throws Exception {
        return pem(
                directory.resolve("wrong.pem"),
                "PUBLIC KEY",
                KeyPairGenerator.getInstance("RSA")
                        .generateKeyPair()
                        .getPublic()
                        .getEncoded());
    }

    public static Path pem(Path file, String label, byte[] content) throws IOException {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return Files.writeString(file, "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n");
    }
}
