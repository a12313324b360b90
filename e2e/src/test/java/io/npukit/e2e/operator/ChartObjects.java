package io.npukit.e2e.operator;

import io.npukit.e2e.chart.Helm;
import io.npukit.e2e.chart.Manifest;
import io.npukit.e2e.volcano.Waits;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Kind;
import io.npukit.testkit.cluster.ControlPlane;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Installs what the chart has for the operator, but for the operator's own Deployment. */
record ChartObjects(ControlPlane plane, Api api, Path home) {
  private static final String NAMESPACE = OperatorRig.NAMESPACE;

  void install() {
    api.create("/api/v1/namespaces", Api.yaml("metadata: {name: %s}".formatted(NAMESPACE)));
    // Pods need these, and there may be no controller to make them.
    for (String namespace : List.of(NAMESPACE, "default")) {
      Waits.atMost(OperatorRig.PATIENCE)
          .until(() -> api.find("/api/v1/namespaces/" + namespace).isPresent());
      api.apply(
          "{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: %s}}"
              .formatted(namespace));
    }
    String release = KubeJson.text(api.get("/version"), "gitVersion").replaceFirst("[-+].*", "");
    String objects =
        Helm.on(plane, home).objectsFor(release, NAMESPACE, "operator: {enabled: true}");
    new Manifest(objects)
        .objects().stream()
            .filter(object -> !KubeJson.text(object, "kind").equals("Deployment"))
            .forEach(api::apply);
    Waits.atMost(OperatorRig.PATIENCE).until(this::servesAllKinds);
  }

  private boolean servesAllKinds() {
    return api.find("/apis/" + Kind.API_VERSION).stream()
        .flatMap(group -> KubeJson.items(group, "resources").stream())
        .map(resource -> KubeJson.text(resource, "kind"))
        .toList()
        .containsAll(Stream.of(Kind.values()).map(Kind::title).toList());
  }
}
