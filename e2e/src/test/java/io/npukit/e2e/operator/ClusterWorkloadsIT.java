package io.npukit.e2e.operator;

import static io.npukit.e2e.operator.Deployed.EXPORTER_SERVICE;
import static io.npukit.e2e.operator.Deployed.RUNTIME_CLASS;
import static io.npukit.e2e.operator.Deployed.container;
import static io.npukit.e2e.operator.Deployed.daemonSet;
import static io.npukit.e2e.operator.Deployed.monitor;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Component.State;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Part;
import io.npukit.testkit.host.PackageFile;
import io.npukit.testkit.host.SimulatedPackage;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the NPUCluster switches on and off, on a cluster of one node. */
class ClusterWorkloadsIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.running();

  private static final String VERSION = "25.5.0";

  private static ScriptedNode node;

  private final Deployed deployed = new Deployed(rig);

  @BeforeAll
  static void addTheNode() {
    node = rig.addScriptedNode("only", "a", VERSION);
    rig.applyPool("a", "driver: {mode: Preinstalled}");
  }

  @BeforeEach
  void returnToTheDefaults() {
    rig.applyCluster("{}");
    deployed.awaitComponent("exporter", State.DISABLED);
    deployed.awaitGone(RUNTIME_CLASS);
    rig.await("the exporter to go", () -> node.pods(Part.EXPORTER).isEmpty());
    Stream.of(Part.DISCOVERY, Part.AGENT, Part.PLUGIN)
        .forEach(part -> awaitImage(part, OperatorRig.IMAGE));
  }

  @Test
  void everyPodPullsFromTheMirrorWithThePullSecrets() {
    String mirrored = OperatorRig.IMAGE.replace("localhost", "mirror.example/npu");
    PackageFile driver = rig.write(SimulatedPackage.driver(VERSION));
    rig.registry().push("mirror.example/npu/driver:1", "driver", driver.path());
    rig.applyCluster(
        """
        exporter: {enabled: true}
        registry: {mirrors: [{from: localhost, to: mirror.example/npu}], pullSecrets: [login]}
        """);
    Stream.of(Part.DISCOVERY, Part.AGENT, Part.PLUGIN).forEach(part -> awaitImage(part, mirrored));

    ScriptedNode fresh = rig.addScriptedNode("fresh", "fresh", "");
    rig.applyPool(
        "fresh",
        "driver: {mode: HostInstall, version: %s, packages: [{image: localhost/driver:1, sha256: \"%s\"}]}"
            .formatted(VERSION, driver.sha256()));
    rig.awaitReady("fresh", VERSION);
    deployed.awaitPod(fresh, Part.EXPORTER);

    assertThat(rig.podHistory())
        .filteredOn(pod -> KubeJson.text(pod, "spec", "nodeName").equals("fresh"))
        .map(pod -> ContainerSpec.partOf(pod).orElseThrow())
        .contains(Part.values());
    assertThat(rig.registry().pulls())
        .filteredOn(pull -> pull.node().equals("fresh"))
        .containsOnly(
            new FakeRegistry.Pull("fresh", mirrored, List.of("login")),
            new FakeRegistry.Pull("fresh", "mirror.example/npu/driver:1", List.of("login")));
    // Without its Node, a pod would stay for a minute, and hold up its DaemonSet's updates.
    rig.api().delete(Kind.POOL.path("fresh"));
    fresh.label("kubernetes.io/os", "other");
    rig.await("the node's pods to go", () -> rig.podsOn("fresh").isEmpty());
    fresh.remove();
  }

  @Test
  void theServiceMonitorComesWithItsKindAndLeadsToTheExportersPort() {
    String spec =
        "exporter: {enabled: true, port: 9100, serviceMonitor: {namespace: %s, labels: {release: watch}}}";
    rig.applyCluster(spec.formatted("default"));
    assertThat(deployed.awaitComponent("service-monitor", State.SKIPPED).message())
        .contains("no ServiceMonitor CRD");
    rig.awaitCondition(Kind.CLUSTER, Names.CLUSTER, "Ready", true);

    deployed.installServiceMonitorKind();
    deployed.awaitComponent("service-monitor", State.READY);

    JsonObject monitor = rig.api().get(monitor("default"));
    assertThat(KubeJson.texts(monitor, "metadata", "labels")).containsEntry("release", "watch");
    String namespace =
        KubeJson.items(monitor, "spec", "namespaceSelector", "matchNames").get(0).getAsString();
    JsonObject service =
        selected(namespace, "services", KubeJson.texts(monitor, "spec", "selector", "matchLabels"));
    JsonObject pod = selected(namespace, "pods", KubeJson.texts(service, "spec", "selector"));
    JsonElement servicePort = KubeJson.items(service, "spec", "ports").get(0);
    JsonElement podPort = KubeJson.items(container(pod), "ports").get(0);
    assertThat(KubeJson.text(KubeJson.items(monitor, "spec", "endpoints").get(0), "port"))
        .isEqualTo(KubeJson.text(servicePort, "name"));
    assertThat(KubeJson.text(servicePort, "targetPort")).isEqualTo(KubeJson.text(podPort, "name"));
    assertThat(KubeJson.text(podPort, "containerPort")).isEqualTo("9100");
    assertThat(KubeJson.items(container(pod), "args")).map(KubeJson::text).contains("-port=9100");

    assertThatAnEditIsRepairedAndWhatTheServerDropsIsNot(monitor("default"));

    rig.applyCluster(spec.formatted("npukit"));
    deployed.awaitGone(monitor("default"));
    assertThat(rig.api().find(monitor("npukit"))).isPresent();
    rig.applyCluster("{}");
    deployed.awaitGone(monitor("npukit"));
  }

  @Test
  void aPodThatWaitsForTheHostPortOfTheOneBeforeItHasNotFailed() {
    rig.applyCluster("exporter: {enabled: true, hostNetwork: true}");
    String old = Api.nameOf(deployed.awaitPod(node, Part.EXPORTER));
    node.setDeletionHeld(old, true);

    // Within one DaemonSet, the new pod would not be created while the old one is there.
    rig.api().delete(daemonSet("npukit-exporter"));
    Component waiting =
        deployed.awaitComponent("exporter", "waiting", it -> it.message().contains("host port"));
    assertThat(waiting.state()).isEqualTo(State.PROGRESSING);

    node.setDeletionHeld(old, false);
    deployed.awaitComponent("exporter", State.READY);
    assertThat(Api.nameOf(deployed.awaitPod(node, Part.EXPORTER))).isNotEqualTo(old);
  }

  @Test
  void theExporterChangesItsImageAndGoesWithoutTouchingTheRest() {
    String runtime = "runtime: {integration: CDI}\n";
    rig.applyCluster(runtime + "exporter: {enabled: true}");
    deployed.awaitPod(
        node, Part.PLUGIN, pod -> container(pod).toString().contains("-deviceInjection=cdi"));
    deployed.awaitComponent("exporter", State.READY);
    List<String> pods = deployed.awaitPodUids(node, Part.DISCOVERY, Part.AGENT, Part.PLUGIN);
    int before = rig.requests(OperatorRig.OPERATOR_USER).size();

    rig.applyCluster(runtime + "exporter: {enabled: true, image: localhost/exporter:2}");
    awaitImage(Part.EXPORTER, "localhost/exporter:2");
    rig.applyCluster(runtime);
    deployed.awaitComponent("exporter", State.DISABLED);
    deployed.awaitGone(daemonSet("npukit-exporter"), EXPORTER_SERVICE);

    assertThat(deployed.awaitPodUids(node, Part.DISCOVERY, Part.AGENT, Part.PLUGIN))
        .isEqualTo(pods);
    assertThat(rig.requests(OperatorRig.OPERATOR_USER).stream().skip(before))
        .filteredOn(request -> request.isWrite())
        .filteredOn(request -> request.resource().matches("daemonsets|services|runtimeclasses"))
        .map(request -> request.name())
        .containsOnly("npukit-exporter");
  }

  @Test
  void theRuntimeClassFollowsTheIntegration() {
    rig.applyCluster("runtime: {integration: RuntimeClass}");
    deployed.awaitComponent("runtime-class", State.READY);
    assertThat(KubeJson.text(rig.api().get(RUNTIME_CLASS), "handler")).isEqualTo("ascend");

    rig.applyCluster("runtime: {integration: CDI}");
    deployed.awaitComponent("runtime-class", State.READY);
    assertThat(KubeJson.text(rig.api().get(RUNTIME_CLASS), "handler")).isEqualTo("runc");
  }

  @Test
  void anothersRuntimeClassIsUsedAndOutlivesTheIntegration() {
    JsonObject hamis =
        rig.api()
            .apply(
                "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: ascend}, handler: hami}")
            .get(0);

    rig.applyCluster("runtime: {integration: CDI}");
    assertThat(deployed.awaitComponent("runtime-class", State.READY).message())
        .contains("not the operator's", "hami");
    rig.applyCluster("{}");
    deployed.awaitComponent("runtime-class", State.DISABLED);

    assertThat(rig.api().get(RUNTIME_CLASS)).isEqualTo(hamis);
    rig.api().delete(RUNTIME_CLASS);
  }

  private static void assertThatAnEditIsRepairedAndWhatTheServerDropsIsNot(String monitor) {
    JsonElement spec = rig.api().get(monitor).get("spec");

    rig.api().patch(monitor, Api.yaml("spec: {endpoints: [{port: wrong}]}"));
    rig.await("the repair", () -> rig.api().get(monitor).get("spec").equals(spec));

    int before = rig.requests(OperatorRig.OPERATOR_USER).size();
    for (int hours = 1; hours <= 3; hours++) {
      // Each of these makes the operator look at the ServiceMonitor again.
      rig.api()
          .patch(
              Kind.CLUSTER.path(Names.CLUSTER),
              Api.yaml("spec: {rebootBudget: {periodSeconds: %d}}".formatted(hours * 3600)));
      new Deployed(rig).awaitComponent("service-monitor", State.READY);
    }
    // The repair itself may be logged late, and be sent again until the watch shows it.
    assertThat(rig.requests(OperatorRig.OPERATOR_USER).stream().skip(before))
        .filteredOn(request -> request.summary().startsWith("patch servicemonitors"))
        .hasSizeLessThan(3);
  }

  private void awaitImage(Part part, String image) {
    deployed.awaitPod(node, part, pod -> KubeJson.text(container(pod), "image").equals(image));
  }

  private static JsonObject selected(String namespace, String kind, Map<String, String> labels) {
    String selector =
        labels.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
    List<JsonObject> found =
        rig.api()
            .list(
                KubeClient.path("api", "v1", "namespaces", namespace, kind)
                    + KubeClient.query(Map.of("labelSelector", selector)));
    assertThat(found).hasSize(1);
    return found.get(0);
  }
}
