package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.TestCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A pod that was made from a {@link PodManifest}. */
record Pod(TestCluster cluster, String name) {
  static final String MAIN = "main";

  /** Has the default scheduler place a pod with one container, and waits for its report. */
  static Pod start(TestCluster cluster, String name, int chips) {
    Pod pod = new PodManifest(cluster, name).container(MAIN, chips).create();
    pod.awaitPhase("Running");
    pod.main().awaitReport();
    return pod;
  }

  /** Waits until the pod is no longer pending, and checks what became of it. */
  void awaitPhase(String phase) {
    patiently(name + " to start").until(() -> !field(".status.phase").equals("Pending"));
    assertThat(field(".status.phase")).as(() -> name + ": " + field(".status")).isEqualTo(phase);
  }

  Container container(String container) {
    return new Container(cluster, name, container);
  }

  Container main() {
    return container(MAIN);
  }

  /** Returns the names of the containers, without the init containers. */
  List<String> containerNames() {
    return List.of(field(".spec.containers[*].name").split(" "));
  }

  String field(String jsonPath) {
    return cluster.plane().kubectl("get", "pod", name, "-o=jsonpath={" + jsonPath + "}");
  }
}
