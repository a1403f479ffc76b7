package io.github.camelcdc.mysql.internal.binlog.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.network.ClientCapabilities;
import com.github.shyiko.mysql.binlog.network.ServerException;
import com.github.shyiko.mysql.binlog.network.protocol.GreetingPacket;
import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.command.ByteArrayCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.SSLRequestCommand;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.source.SourceSettings;
import io.github.camelcdc.mysql.internal.source.Tls;
import io.github.camelcdc.mysql.internal.value.Bytes;
import io.github.camelcdc.mysql.model.SslMode;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/**
 * Secures a binlog connection and logs it in, over the binlog library's channel. The credentials are encoded here,
 * because the library's authenticator sends them in the JVM's default charset.
 */
final class Login {
    static final byte OK = 0;
    static final byte END = (byte) 0xfe;
    static final byte ERROR = (byte) 0xff;

    private static final byte MORE_DATA = 1;
    private static final byte CACHED = 3;
    private static final int UTF8MB4 = 45;
    private static final int SCRAMBLE_LENGTH = 20;
    private static final String CONNECTION_REJECTED = "08004";
    private static final String NATIVE = "mysql_native_password";
    private static final String CACHING_SHA2 = "caching_sha2_password";
    private static final int CAPABILITIES = ClientCapabilities.LONG_FLAG
            | ClientCapabilities.PROTOCOL_41
            | ClientCapabilities.SECURE_CONNECTION
            | ClientCapabilities.PLUGIN_AUTH;

    private final SourceSettings settings;
    private final PacketChannel channel;
    private final byte[] password;
    private Socket socket;
    private boolean keyRequested;

    private Login(SourceSettings settings, PacketChannel channel, Socket socket) {
        this.settings = settings;
        this.channel = channel;
        this.socket = socket;
        this.password = settings.currentPassword().getBytes(UTF_8);
    }

    /** Returns the socket that the session goes on with, which is a new one under TLS. */
    static Socket perform(SourceSettings settings, PacketChannel channel, Socket socket) throws IOException {
        Login login = new Login(settings, channel, socket);
        GreetingPacket greeting = greeting(channel);
        login.secure(greeting);
        try {
            login.authenticate(greeting);
        } catch (GeneralSecurityException e) {
            throw new CaptureException("This JVM cannot encrypt the password for " + settings + "; use TLS", e);
        }
        channel.authenticationComplete();
        return login.socket;
    }

    /**
     * Reads the server's greeting. An error in its place counts as a failure to connect, whatever SQL state a router
     * gives it.
     */
    private static GreetingPacket greeting(PacketChannel channel) throws IOException {
        try {
            return new GreetingPacket(reply(channel));
        } catch (ServerException e) {
            throw new ServerException(e.getMessage(), e.getErrorCode(), CONNECTION_REJECTED);
        }
    }

    /** The next packet, unless it is an error. */
    static byte[] reply(PacketChannel channel) throws IOException {
        byte[] packet = channel.read();
        if (packet.length == 0) {
            throw new EOFException("The server sent an empty packet");
        }
        if (packet[0] == ERROR) {
            throw error(new Bytes(packet, 1, packet.length));
        }
        return packet;
    }

    /** Parses an error packet, from the byte after its 0xff marker. */
    static ServerException error(Bytes packet) {
        int code = packet.u16();
        String text = packet.utf8(packet.remaining());
        return text.startsWith("#") && text.length() >= 6
                ? new ServerException(text.substring(6), code, text.substring(1, 6))
                : new ServerException(text, code, CONNECTION_REJECTED);
    }

    private void secure(GreetingPacket greeting) throws IOException {
        SSLContext context = Tls.context(settings);
        if (context == null) {
            return;
        }
        if ((greeting.getServerCapabilities() & ClientCapabilities.SSL) == 0) {
            if (settings.sslMode() == SslMode.PREFERRED) {
                return;
            }
            throw new CaptureException(settings.address() + " does not offer TLS, which sslMode=" + settings.sslMode()
                    + " needs. Give the server a certificate, or set sslMode=PREFERRED");
        }
        SSLRequestCommand request = new SSLRequestCommand();
        request.setClientCapabilities(CAPABILITIES | ClientCapabilities.SSL);
        request.setCollation(UTF8MB4);
        channel.write(request);
        SSLSocket secured =
                (SSLSocket) context.getSocketFactory().createSocket(socket, settings.host(), settings.port(), true);
        channel.upgradeToSSL(plain -> secured, null);
        Tls.verifyHost(settings, secured.getSession());
        socket = secured;
    }

    private void authenticate(GreetingPacket greeting) throws IOException, GeneralSecurityException {
        String plugin = CACHING_SHA2.equals(greeting.getPluginProvidedData()) ? CACHING_SHA2 : NATIVE;
        byte[] scramble = Arrays.copyOf(greeting.getScramble().getBytes(US_ASCII), SCRAMBLE_LENGTH);
        send(response(plugin, proof(plugin, scramble)));
        for (byte[] packet = reply(channel); packet[0] != OK; packet = reply(channel)) {
            String text = new String(packet, 1, packet.length - 1, ISO_8859_1);
            if (packet[0] == END && text.indexOf(0) > 0) {
                plugin = text.substring(0, text.indexOf(0));
                scramble = Arrays.copyOfRange(packet, plugin.length() + 2, plugin.length() + 2 + SCRAMBLE_LENGTH);
                send(proof(plugin, scramble));
            } else if (packet[0] != MORE_DATA || text.isEmpty()) {
                throw new IOException("The server's answer to the login is not understood");
            } else if (keyRequested && text.startsWith("-----BEGIN")) {
                send(encrypted(text, scramble));
            } else if (packet[1] != CACHED) {
                send(passwordOrKeyRequest(2, scramble));
            }
        }
    }

    private byte[] response(String plugin, byte[] proof) {
        byte[] user = settings.username().getBytes(UTF_8);
        return ByteBuffer.allocate(35 + user.length + proof.length + plugin.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(CAPABILITIES | (channel.isSSL() ? ClientCapabilities.SSL : 0))
                .putInt(0) // no limit on packets
                .put((byte) UTF8MB4)
                .put(new byte[23])
                .put(terminated(user))
                .put((byte) proof.length)
                .put(proof)
                .put(terminated(plugin.getBytes(US_ASCII)))
                .array();
    }

    private byte[] proof(String plugin, byte[] scramble) throws GeneralSecurityException {
        if (password.length == 0) {
            return password;
        }
        if (plugin.equals(NATIVE)) {
            byte[] once = digest("SHA-1", password);
            return xor(once, digest("SHA-1", scramble, digest("SHA-1", once)));
        }
        if (plugin.equals(CACHING_SHA2)) {
            byte[] once = digest("SHA-256", password);
            return xor(once, digest("SHA-256", digest("SHA-256", once), scramble));
        }
        if (plugin.equals("sha256_password")) {
            return passwordOrKeyRequest(1, scramble);
        }
        if (plugin.equals("mysql_clear_password") && channel.isSSL()) {
            return terminated(password);
        }
        throw new CaptureException(settings + " logs in with " + plugin + ". The binlog connection supports " + NATIVE
                + ", " + CACHING_SHA2 + ", sha256_password and, over TLS, mysql_clear_password");
    }

    /**
     * The password itself under TLS. Otherwise the password encrypted with the server's public key, or a request for
     * that key, by the same rules as in Connector/J.
     */
    private byte[] passwordOrKeyRequest(int request, byte[] scramble) throws GeneralSecurityException {
        if (channel.isSSL()) {
            return terminated(password);
        }
        String pinned = settings.jdbcProperties().get("serverRSAPublicKeyFile");
        if (pinned != null) {
            try {
                return encrypted(Files.readString(Path.of(pinned), ISO_8859_1), scramble);
            } catch (IOException | IllegalArgumentException | InvalidKeySpecException e) {
                throw new CaptureException(
                        "serverRSAPublicKeyFile " + pinned + " cannot be read (" + e
                                + "); it must be a PEM file with the server's public key",
                        e);
            }
        }
        if (!settings.jdbcProperties()
                .getOrDefault("allowPublicKeyRetrieval", "true")
                .matches("(?i)true|yes")) {
            throw new CaptureException(
                    "Logging in to " + settings.address() + " without TLS needs the server's public key."
                            + " Set sslMode=REQUIRED, or name a file with that key in jdbcProperties.serverRSAPublicKeyFile");
        }
        keyRequested = true;
        return new byte[] {(byte) request};
    }

    private byte[] encrypted(String pem, byte[] scramble) throws GeneralSecurityException {
        byte[] key = Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", ""));
        Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPWithSHA-1AndMGF1Padding");
        cipher.init(Cipher.ENCRYPT_MODE, KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(key)));
        return cipher.doFinal(xor(terminated(password), scramble));
    }

    private void send(byte[] packet) throws IOException {
        channel.write(new ByteArrayCommand(packet));
    }

    private static byte[] terminated(byte[] text) {
        return Arrays.copyOf(text, text.length + 1);
    }

    private static byte[] digest(String algorithm, byte[]... parts) throws GeneralSecurityException {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        Stream.of(parts).forEach(digest::update);
        return digest.digest();
    }

    private static byte[] xor(byte[] data, byte[] mask) {
        byte[] result = new byte[data.length];
        for (int i = 0; i < data.length; i++) {
            result[i] = (byte) (data[i] ^ mask[i % mask.length]);
        }
        return result;
    }
}
