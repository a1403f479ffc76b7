package io.github.camelcdc.examples.kubernetes;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FieldValidateable.Validation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Applies the example's manifests to an API server. */
final class Manifests {
    static final String NAME = "shop-cdc";

    private static final List<String> FILES = List.of("access.yaml", "settings.yaml", "deployment.yaml");

    private Manifests() {}

    /** Creates the client's namespace and all manifests, with these values in place of the ConfigMap's and the Secret's. */
    static void create(KubernetesClient client, Map<String, String> values) throws IOException {
        client.resource(new NamespaceBuilder()
                        .withNewMetadata()
                        .withName(client.getNamespace())
                        .endMetadata()
                        .build())
                .create();
        Path directory = Path.of(System.getProperty("project.root", "."), "examples", "kubernetes", "manifests");
        for (String file : FILES) {
            try (InputStream yaml = Files.newInputStream(directory.resolve(file))) {
                for (HasMetadata item : client.load(yaml).items()) {
                    if (item instanceof ConfigMap settings) {
                        settings.getData().replaceAll(values::getOrDefault);
                    } else if (item instanceof Secret secret) {
                        secret.getStringData().replaceAll(values::getOrDefault);
                    }
                    client.resource(item).fieldValidation(Validation.STRICT).create();
                }
            }
        }
    }
}
