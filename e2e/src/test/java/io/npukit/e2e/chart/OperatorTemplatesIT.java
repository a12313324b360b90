package io.npukit.e2e.chart;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the chart renders for the operator. */
class OperatorTemplatesIT {
  @TempDir Path home;

  @ParameterizedTest
  @CsvSource({"false, RollingUpdate", "true, Recreate"})
  void onTheHostsNetworkTheOldPodEndsBeforeTheNewOneNeedsItsPorts(boolean host, String strategy) {
    JsonObject deployment = render("hostNetwork: " + host).object("Deployment");

    assertThat(KubeJson.text(deployment, "spec", "strategy", "type")).isEqualTo(strategy);
    assertThat(pod(deployment).has("hostNetwork")).isEqualTo(host);
  }

  @Test
  void theProbesAndTheServiceLeadToThePortsOfTheFlags() {
    Manifest chart = render("healthPort: 7001, webhookPort: 7002");
    JsonObject container = container(chart.object("Deployment"));
    JsonObject service = chart.object("Service");
    Map<String, String> ports =
        KubeJson.items(container, "ports").stream()
            .collect(
                Collectors.toMap(
                    it -> KubeJson.text(it, "name"), it -> KubeJson.text(it, "containerPort")));

    assertThat(Manifest.texts(container, "args"))
        .contains(
            "-healthAddress=:7001",
            "-webhookAddress=:7002",
            "-webhookService=" + KubeJson.text(service, "metadata", "name"));
    assertThat(Stream.of("startupProbe", "livenessProbe", "readinessProbe"))
        .map(probe -> ports.get(KubeJson.text(container, probe, "httpGet", "port")))
        .containsOnly("7001");
    assertThat(
            ports.get(KubeJson.text(KubeJson.items(service, "spec", "ports").get(0), "targetPort")))
        .isEqualTo("7002");
  }

  @Test
  void theCleanupRunsBeforeAnythingIsDeleted() {
    JsonObject job = render("cleanup: {force: true}").object("Job");

    assertThat(KubeJson.text(job, "metadata", "annotations", "helm.sh/hook"))
        .isEqualTo("pre-delete");
    assertThat(KubeJson.text(pod(job), "serviceAccountName")).isEqualTo("npukit-operator");
    assertThat(Manifest.texts(container(job), "args"))
        .containsExactly("cleanup", "-namespace=kube-system", "-force");
  }

  @ParameterizedTest
  @CsvSource({"1.24.0, false, false", "1.29.0, true, false", "1.30.0, true, true"})
  void anOlderKubernetesGetsNothingThatItLacks(String release, boolean rules, boolean policy) {
    String objects =
        Helm.withoutCluster(home).objectsFor(release, "npukit", "operator: {enabled: true}");

    assertThat(objects.contains("x-kubernetes-validations")).isEqualTo(rules);
    assertThat(objects.contains("ValidatingAdmissionPolicy")).isEqualTo(policy);
  }

  private Manifest render(String values) {
    return Helm.withoutCluster(home).render("operator: {enabled: true, " + values + "}");
  }

  private static JsonObject pod(JsonObject workload) {
    return KubeJson.child(workload, "spec", "template", "spec");
  }

  private static JsonObject container(JsonObject workload) {
    return Manifest.children(pod(workload), "containers").get(0);
  }
}
