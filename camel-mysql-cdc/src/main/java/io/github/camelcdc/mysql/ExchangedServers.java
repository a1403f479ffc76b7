package io.github.camelcdc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.source.PropertyNames;
import io.github.camelcdc.mysql.internal.source.SourceSettings;
import io.github.camelcdc.mysql.internal.sync.Products;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.product.TargetUrl;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.camel.support.jsse.KeyManagersParameters;
import org.apache.camel.support.jsse.KeyStoreParameters;
import org.apache.camel.support.jsse.SSLContextParameters;
import org.apache.camel.support.jsse.TrustManagersParameters;
import org.jspecify.annotations.Nullable;

/** Writes a source's address as a target's URL, and that URL as a source's address. Neither connection gets weaker TLS than it had. */
final class ExchangedServers {
    private static final Pattern ONE_SERVER = Pattern.compile(
            "(?s)jdbc:\\w+://(?:\\[(?<ipv6>[^\\]]+)]|(?<host>[^:/?,@()]+))(?::(?<port>\\d{1,5}))?(?:[/?].*)?");
    private static final List<String> FOR_LOGIN =
            List.of("allowPublicKeyRetrieval", "serverRSAPublicKeyFile", "connectTimeout");

    /** A trust store holds no secret, but Java reads no certificate from one without a password. */
    private static final String STORE_PASSWORD = "mysql-cdc";

    private ExchangedServers() {}

    static void exchange(SourceSettings source, TargetSettings target, MySqlCdcConfiguration back) {
        setSource(target, back);
        setTarget(source, back);
    }

    /** A copy of the options in which the source is the target. */
    static MySqlCdcConfiguration toSource(SourceSettings source, MySqlCdcConfiguration options) {
        MySqlCdcConfiguration back = options.copy();
        setTarget(source, back);
        return back;
    }

    private static void setSource(TargetSettings target, MySqlCdcConfiguration back) {
        String url = Objects.requireNonNullElse(target.url(), "");
        Matcher address = ONE_SERVER.matcher(url);
        if (!address.matches()) {
            throw new IllegalArgumentException(
                    "The way back reads the target's binlog, which takes the address of one server. Set targetUrl, as in"
                            + " jdbc:mysql://dw:3306, with the account in targetUsername and targetPassword");
        }
        Map<String, String> properties = new HashMap<>(TargetUrl.propertiesOf(url, PropertyNames.ofConnectorJ(), true));
        properties.replaceAll((name, value) -> URLDecoder.decode(value, UTF_8));
        back.setHost(Objects.requireNonNullElse(address.group("ipv6"), address.group("host")));
        back.setPort(Integer.parseInt(Objects.requireNonNullElse(address.group("port"), "3306")));
        back.setUsername(target.username() != null ? target.username() : properties.get("user"));
        back.setPassword(properties.get("password"));
        back.setPasswordSupplier(target.password());
        back.setSslMode(Products.driverFor(url).tls().mode());
        back.setSslCaFile(null);
        back.setSslContextParameters(contextOf(properties));
        properties.keySet().retainAll(FOR_LOGIN);
        back.setJdbcProperties(new HashMap<>(properties));
    }

    private static void setTarget(SourceSettings source, MySqlCdcConfiguration back) {
        if (source.sslContext() != null) {
            throw new IllegalArgumentException(
                    "The way back writes to the source through a JDBC URL, which cannot use sslContextParameters. Set sslCaFile instead");
        }
        Map<String, String> properties = new TreeMap<>(source.jdbcProperties());
        properties.keySet().retainAll(FOR_LOGIN);
        properties.put("sslMode", source.sslMode().name());
        Path authorities = source.sslCaFile();
        if (authorities != null) {
            properties.put(
                    "trustCertificateKeyStoreUrl",
                    trustStoreOf(authorities).toUri().toString());
            properties.put("trustCertificateKeyStoreType", "PKCS12");
            properties.put("trustCertificateKeyStorePassword", STORE_PASSWORD);
        }
        back.setTargetUrl(properties.entrySet().stream()
                .map(property -> property.getKey() + '=' + URLEncoder.encode(property.getValue(), UTF_8))
                .collect(Collectors.joining("&", "jdbc:mysql://" + source.address() + "/?", "")));
        back.setTargetUsername(source.username());
        back.setTargetPasswordSupplier(source.password());
    }

    private static @Nullable SSLContextParameters contextOf(Map<String, String> url) {
        KeyStoreParameters trusted = storeOf(url, "trustCertificateKeyStore");
        KeyStoreParameters own = storeOf(url, "clientCertificateKeyStore");
        SSLContextParameters context = new SSLContextParameters();
        if (trusted != null) {
            context.setTrustManagers(new TrustManagersParameters());
            context.getTrustManagers().setKeyStore(trusted);
        }
        if (own != null) {
            context.setKeyManagers(new KeyManagersParameters());
            context.getKeyManagers().setKeyStore(own);
            context.getKeyManagers().setKeyPassword(own.getPassword());
        }
        return trusted == null && own == null ? null : context;
    }

    private static @Nullable KeyStoreParameters storeOf(Map<String, String> url, String prefix) {
        if (!url.containsKey(prefix + "Url")) {
            return null;
        }
        KeyStoreParameters store = new KeyStoreParameters();
        store.setResource(url.get(prefix + "Url"));
        store.setType(url.getOrDefault(prefix + "Type", "JKS"));
        store.setPassword(url.get(prefix + "Password"));
        return store;
    }

    /** Connector/J reads no PEM file. */
    private static Path trustStoreOf(Path authorities) {
        try {
            Path file = Files.createTempFile("mysql-cdc-authorities", ".p12");
            file.toFile().deleteOnExit();
            try (InputStream in = Files.newInputStream(authorities);
                    OutputStream out = Files.newOutputStream(file)) {
                KeyStore store = KeyStore.getInstance("PKCS12");
                store.load(null, null);
                for (Certificate certificate :
                        CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                    store.setCertificateEntry("ca-" + store.size(), certificate);
                }
                store.store(out, STORE_PASSWORD.toCharArray());
            }
            return file;
        } catch (IOException | GeneralSecurityException e) {
            throw new CaptureException("sslCaFile " + authorities + " cannot be copied into a trust store: " + e, e);
        }
    }
}
