package io.github.camelcdc.examples.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.github.camelcdc.examples.support.Application;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;

/** A Kubernetes API server on loopback, from {@code scripts/kube-apiserver}. It cannot outlive this JVM. */
final class ApiServer implements AutoCloseable {
    private final Process launcher;

    /** Where a server listens, and how a client proves who it is. */
    record Access(String url, String token, String certificateFile) {
        Access withToken(String other) {
            return new Access(url, other, certificateFile);
        }

        /** The client takes nothing from the user's own Kubernetes settings. */
        KubernetesClient connect(String namespace) {
            Config config = Config.empty();
            config.setMasterUrl(url);
            config.setOauthToken(token);
            config.setCaCertFile(certificateFile);
            config.setNamespace(namespace);
            config.setRequestRetryBackoffLimit(0);
            return new KubernetesClientBuilder().withConfig(config).build();
        }
    }

    /** Returns before the server is ready. */
    ApiServer() throws IOException {
        Path script = Path.of(System.getProperty("project.root", "."), "scripts", "kube-apiserver");
        launcher = new ProcessBuilder(script.toString(), "run")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Waits for the server after each start, and returns an administrator's access. */
    Access awaitReady() throws Exception {
        String ready = launcher.inputReader(UTF_8).readLine();
        if (ready == null) {
            throw new IOException("No API server could be started; scripts/kube-apiserver has said why");
        }
        String[] words = ready.split(" ", 4);
        Access access = new Access("https://127.0.0.1:" + words[1] + '/', words[2], words[3]);
        try (KubernetesClient client = access.connect("default")) {
            Application.await("the API server", () -> isReady(client));
        }
        return access;
    }

    void kill() throws IOException {
        send("stop");
    }

    void start() throws IOException {
        send("start");
    }

    @Override
    public void close() throws IOException {
        launcher.getOutputStream().close();
        launcher.onExit().join();
    }

    private void send(String line) throws IOException {
        Writer input = launcher.outputWriter(UTF_8);
        input.write(line + '\n');
        input.flush();
    }

    private static boolean isReady(KubernetesClient client) {
        try {
            return "ok".equals(client.raw("/readyz"));
        } catch (KubernetesClientException notYet) {
            return false;
        }
    }
}
