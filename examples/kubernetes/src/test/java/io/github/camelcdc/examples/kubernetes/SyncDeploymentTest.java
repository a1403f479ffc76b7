package io.github.camelcdc.examples.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FieldValidateable.Validation;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manifests that run the command line's sync, on a real API server. */
@Tag("matrix")
class SyncDeploymentTest {
    private static final Path MANIFESTS =
            Path.of(System.getProperty("project.root", "."), "examples", "cli", "deploy", "kubernetes.yaml");

    @Test
    void manifestsAreAcceptedAndTheirPodIsAdmittedToARestrictedNamespace() throws Exception {
        try (ApiServer api = new ApiServer();
                KubernetesClient client = api.awaitReady().connect("sync");
                InputStream yaml = Files.newInputStream(MANIFESTS)) {
            client.resource(new NamespaceBuilder()
                            .withNewMetadata()
                            .withName("sync")
                            .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
                            .endMetadata()
                            .build())
                    .create();
            client.load(yaml)
                    .items()
                    .forEach(item -> client.resource(item)
                            .fieldValidation(Validation.STRICT)
                            .create());
            PodSpec pod = client.apps()
                    .deployments()
                    .withName("mysql-cdc")
                    .get()
                    .getSpec()
                    .getTemplate()
                    .getSpec();

            // No controller runs here, so the test creates the default account and the pod.
            client.resource(new ServiceAccountBuilder()
                            .withNewMetadata()
                            .withName("default")
                            .endMetadata()
                            .build())
                    .create();
            client.resource(new PodBuilder()
                            .withNewMetadata()
                            .withName("sync")
                            .endMetadata()
                            .withSpec(pod)
                            .build())
                    .create();

            assertThat(pod.getVolumes().get(1).getSecret().getDefaultMode()).isEqualTo(Integer.parseInt("440", 8));
            assertThat(client.configMaps().withName("mysql-cdc").get().getData())
                    .containsKey("sync.yaml");
        }
    }
}
