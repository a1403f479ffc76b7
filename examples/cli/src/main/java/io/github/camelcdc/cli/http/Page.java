package io.github.camelcdc.cli.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/** The status page as one document, and the policy that lets a browser run its style and script and nothing else. */
record Page(String html, String contentSecurityPolicy) {
    static Page load() throws IOException, NoSuchAlgorithmException {
        String style = resource("page.css");
        String script = resource("format.js") + resource("chart.js") + resource("page.js");
        return new Page(
                resource("page.html")
                        .replace("<style></style>", "<style>" + style + "</style>")
                        .replace("<script></script>", "<script>" + script + "</script>"),
                "default-src 'none'; style-src " + hashOf(style) + "; script-src " + hashOf(script)
                        + "; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none';"
                        + " frame-ancestors 'none'; require-trusted-types-for 'script'");
    }

    /** A browser hashes the text with plain line feeds, whatever the checkout has made of them. */
    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        }
    }

    private static String hashOf(String text) throws NoSuchAlgorithmException {
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
        return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
    }
}
