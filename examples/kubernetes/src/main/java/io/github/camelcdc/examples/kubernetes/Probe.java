package io.github.camelcdc.examples.kubernetes;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.apache.camel.support.service.ServiceSupport;
import org.slf4j.LoggerFactory;

/**
 * Answers the kubelet for as long as the JVM runs. It says nothing about the captures on purpose. A pod that is not ready
 * loses all its parts, and moving them would not fix an outage of the source.
 */
final class Probe extends ServiceSupport {
    static final String LISTENING = "Answering probes on port ";

    private final HttpServer server;

    Probe(String address, int port) throws IOException {
        server = HttpServer.create(new InetSocketAddress(address, port), 0);
        server.createContext("/alive", request -> {
            request.sendResponseHeaders(200, -1);
            request.close();
        });
    }

    @Override
    protected void doStart() {
        server.start();
        LoggerFactory.getLogger(Probe.class)
                .info("{}{}.", LISTENING, server.getAddress().getPort());
    }

    @Override
    protected void doStop() {
        server.stop(0);
    }
}
