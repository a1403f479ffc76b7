package io.github.camelcdc.cli.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.BindException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** An HTTP server that answers only GET and HEAD. Each request has its own thread, so a slow client delays no other. */
final class ReadOnlyServer implements AutoCloseable {
    /** The JDK reads its server's limits from system properties. The two times are in seconds. */
    private static final Map<String, String> LIMITS = Map.of(
            "sun.net.httpserver.maxReqTime", "10",
            "sun.net.httpserver.maxRspTime", "60",
            "sun.net.httpserver.nodelay", "true");

    record Response(int code, String contentType, String body) {
        static Response text(int code, String line) {
            return new Response(code, "text/plain", line + '\n');
        }
    }

    private final ListenAddress address;
    private final String contentSecurityPolicy;
    private final Function<URI, Response> responses;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> new Thread(work, "mysql-cdc-http"));
    private final HttpServer server;

    /** Starts to listen. */
    ReadOnlyServer(ListenAddress address, String contentSecurityPolicy, Function<URI, Response> responses)
            throws IOException {
        this.address = address;
        this.contentSecurityPolicy = contentSecurityPolicy;
        this.responses = responses;
        LIMITS.forEach(System.getProperties()::putIfAbsent);
        this.server = bind(address);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    String url() {
        return "http://" + address.host() + ':' + server.getAddress().getPort() + '/';
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private static HttpServer bind(ListenAddress address) throws IOException {
        try {
            return HttpServer.create(address.socket(), 1024);
        } catch (BindException e) {
            throw new IOException(
                    "Cannot listen on " + address.host() + ':'
                            + address.socket().getPort() + " (" + e.getMessage()
                            + "). Give --http a free port, and a host only if it is an address of this machine",
                    e);
        }
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            Response response = responseTo(exchange);
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", response.contentType() + "; charset=utf-8");
            headers.set("Content-Security-Policy", contentSecurityPolicy);
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set("Cache-Control", "no-store");
            headers.set("Allow", "GET, HEAD");
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(response.code(), -1);
            } else {
                byte[] body = response.body().getBytes(UTF_8);
                exchange.sendResponseHeaders(response.code(), body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Response responseTo(HttpExchange request) {
        if (!address.answersTo(request.getRequestHeaders().getFirst("Host"))) {
            return Response.text(
                    403, "This server answers only to localhost. To reach it by another name, use --http HOST:PORT.");
        }
        return switch (request.getRequestMethod()) {
            case "GET", "HEAD" -> responses.apply(request.getRequestURI());
            default -> Response.text(405, "This server is read-only. It answers GET and HEAD.");
        };
    }
}
