package io.github.camelcdc.mysql.internal.source;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.model.SslMode;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** The TLS rules, which the JDBC connections and the binlog connection share. */
public final class Tls {

    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;
    private static final Pattern IP_LITERAL = Pattern.compile("\\d+(\\.\\d+){3}|.*:.*");

    private Tls() {}

    /** Asks the server whether a session is encrypted. */
    public static boolean isEncrypted(Connection connection) throws SQLException {
        return !Sql.pairs(connection, "SHOW SESSION STATUS LIKE 'Ssl_cipher'")
                .getOrDefault("Ssl_cipher", "")
                .isEmpty();
    }

    /** The context that judges the server's certificate, or null if TLS is disabled. */
    public static @Nullable SSLContext context(SourceSettings settings) {
        refuseIgnoredOptions(settings);
        if (settings.sslMode() == SslMode.DISABLED) {
            return null;
        }
        if (settings.sslContext() != null) {
            return settings.sslContext();
        }
        try {
            Path caFile = settings.sslCaFile();
            if (caFile == null && verifies(settings.sslMode())) {
                return SSLContext.getDefault();
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, caFile == null ? new TrustManager[] {new AnyCertificate()} : trust(caFile), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new CaptureException("This JVM cannot set up TLS: " + e.getMessage(), e);
        }
    }

    /** Under VERIFY_IDENTITY, refuses a session whose certificate does not name the host. */
    public static void verifyHost(SourceSettings settings, SSLSession session) throws SSLException {
        if (settings.sslMode() != SslMode.VERIFY_IDENTITY) {
            return;
        }
        String host = settings.host().replaceAll("^\\[|[\\].]$", "");
        try {
            X509Certificate certificate = (X509Certificate) session.getPeerCertificates()[0];
            List<String> dnsNames = alternativeNames(certificate, DNS_NAME);
            List<String> addresses = alternativeNames(certificate, IP_ADDRESS);
            List<String> names = dnsNames.isEmpty() && addresses.isEmpty() ? commonNames(certificate) : dnsNames;
            boolean named = IP_LITERAL.matcher(host).matches()
                    ? names.contains(host) || hasAddress(addresses, host)
                    : names.stream().anyMatch(name -> covers(name, host));
            if (!named) {
                throw new SSLPeerUnverifiedException("The server's certificate is for "
                        + Stream.concat(names.stream(), addresses.stream()).toList() + ", not for " + host
                        + ". Set host to a name in the certificate, or use sslMode=VERIFY_CA");
            }
        } catch (CertificateParsingException | InvalidNameException | UnknownHostException e) {
            throw new SSLPeerUnverifiedException("The names in the server's certificate are unreadable: " + e);
        }
    }

    /** A wildcard stands for exactly one label, the first. */
    static boolean covers(String name, String host) {
        int dot = host.indexOf('.');
        return name.equalsIgnoreCase(host) || (dot > 0 && name.equalsIgnoreCase('*' + host.substring(dot)));
    }

    private static boolean verifies(SslMode mode) {
        return mode == SslMode.VERIFY_CA || mode == SslMode.VERIFY_IDENTITY;
    }

    private static void refuseIgnoredOptions(SourceSettings settings) {
        SslMode mode = settings.sslMode();
        if (settings.sslCaFile() != null && settings.sslContext() != null) {
            throw new CaptureException("sslCaFile and sslContextParameters are both set; set only one of them");
        }
        if (settings.sslCaFile() != null && !verifies(mode)) {
            throw new CaptureException("sslCaFile is set, but sslMode=" + mode
                    + " checks no certificate. Set sslMode=VERIFY_CA or VERIFY_IDENTITY");
        }
        if (settings.sslContext() != null && (mode == SslMode.DISABLED || mode == SslMode.PREFERRED)) {
            throw new CaptureException("sslContextParameters is set, but sslMode=" + mode
                    + " allows connections without TLS. Set sslMode=VERIFY_CA or VERIFY_IDENTITY");
        }
    }

    private static TrustManager[] trust(Path caFile) throws GeneralSecurityException {
        KeyStore authorities = KeyStore.getInstance(KeyStore.getDefaultType());
        String fix = "; it must be a PEM file with the certificate of the authority that signed the server's";
        try (InputStream in = Files.newInputStream(caFile)) {
            authorities.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                authorities.setCertificateEntry("ca-" + authorities.size(), certificate);
            }
        } catch (IOException | CertificateException e) {
            throw new CaptureException("sslCaFile " + caFile.toAbsolutePath() + " cannot be read (" + e + ')' + fix, e);
        }
        if (authorities.size() == 0) {
            throw new CaptureException("sslCaFile " + caFile.toAbsolutePath() + " holds no certificate" + fix);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(authorities);
        return factory.getTrustManagers();
    }

    private static List<String> alternativeNames(X509Certificate certificate, int type)
            throws CertificateParsingException {
        Collection<List<?>> names = certificate.getSubjectAlternativeNames();
        return names == null
                ? List.of()
                : names.stream()
                        .filter(name -> name.get(0).equals(type))
                        .map(name -> String.valueOf(name.get(1)))
                        .toList();
    }

    private static List<String> commonNames(X509Certificate certificate) throws InvalidNameException {
        return new LdapName(certificate.getSubjectX500Principal().getName())
                .getRdns().stream()
                        .filter(part -> part.getType().equalsIgnoreCase("CN"))
                        .map(part -> part.getValue().toString())
                        .toList();
    }

    /**
     * Whether the host is one of the IP addresses. They are parsed to normalize IPv6 notation; all are literals, so
     * there is no DNS look-up.
     */
    private static boolean hasAddress(List<String> addresses, String host) throws UnknownHostException {
        for (String address : addresses) {
            if (Arrays.equals(InetAddress.getAllByName(address), InetAddress.getAllByName(host))) {
                return true;
            }
        }
        return false;
    }

    /** Trusts any certificate. It is for PREFERRED and REQUIRED, which encrypt without authenticating the server. */
    private static final class AnyCertificate implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            throw new CertificateException("This context is for the client's side");
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
