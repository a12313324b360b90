package io.npukit.e2e.operator;

import static io.npukit.e2e.operator.Deployed.container;
import static io.npukit.e2e.operator.Deployed.daemonSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.npukit.e2e.life.SideBySide;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Part;
import io.npukit.operator.workloads.Ownership;
import io.npukit.testkit.host.HostFolder;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The agents and plugins of pools, beside each other and beside other deliveries. */
class PoolWorkloadsIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.running();

  private static final String VERSION = "25.5.0";
  private static final String PREINSTALLED = "driver: {mode: Preinstalled}\n";
  private static final String HOST_INSTALL =
      "driver: {mode: HostInstall, version: %s, packages: [{hostPath: /opt/x, sha256: %s}]}\n"
          .formatted(VERSION, "a".repeat(64));

  private final Deployed deployed = new Deployed(rig);

  @BeforeAll
  static void enableTheExporter() {
    rig.applyCluster("exporter: {enabled: true}");
  }

  @Test
  @SideBySide
  void eachNodeHasOneAgentAndOnePluginOfItsOwnPool() {
    Map<ScriptedNode, String> pools =
        Map.of(
            rig.addScriptedNode("red-1", "red", VERSION), "red",
            rig.addScriptedNode("red-2", "red", VERSION), "red",
            rig.addScriptedNode("blue-1", "blue", VERSION), "blue");
    rig.applyPool("red", PREINSTALLED);
    rig.applyPool("blue", PREINSTALLED + "devices: {plugin: {image: localhost/plugin:2}}");

    rig.awaitPool("red", "ready on both nodes", pool -> readyPods(pool).equals(List.of(2, 2)));
    rig.awaitPool("blue", "ready on its node", pool -> readyPods(pool).equals(List.of(1, 1)));
    pools.forEach(
        (node, pool) -> {
          JsonObject plugin = deployed.awaitPod(node, Part.PLUGIN);
          assertThat(owner(deployed.awaitPod(node, Part.AGENT))).isEqualTo("npukit-agent-" + pool);
          assertThat(owner(plugin)).isEqualTo("npukit-plugin-" + pool);
          assertThat(KubeJson.text(container(plugin), "image"))
              .isEqualTo(pool.equals("blue") ? "localhost/plugin:2" : OperatorRig.IMAGE);
        });
  }

  @Test
  @SideBySide
  void aPoolThatComesChangesAndGoesLeavesAnothersPodsAlone() {
    ScriptedNode busy = readyNode("busy");
    String job = rig.startJob("training", busy.name());
    List<String> before = deployed.awaitPodUids(busy, Part.AGENT, Part.PLUGIN, Part.EXPORTER);

    ScriptedNode other = readyNode("brief");
    rig.patchPool("brief", "devices: {plugin: {image: localhost/plugin:3}}");
    deployed.awaitPod(
        other, Part.PLUGIN, pod -> KubeJson.text(container(pod), "image").endsWith("plugin:3"));
    rig.api().delete(Kind.POOL.path("brief"));
    rig.await(
        "the pool's pods to go",
        () -> other.pods(Part.AGENT).isEmpty() && other.pods(Part.PLUGIN).isEmpty());

    assertThat(deployed.awaitPodUids(busy, Part.AGENT, Part.PLUGIN, Part.EXPORTER))
        .isEqualTo(before);
    assertThat(Ownership.isEnding(rig.api().get(job))).isFalse();
    assertThat(writesTo("npukit-agent-busy")).containsExactly("create");
    assertThat(writesTo("npukit-plugin-busy")).containsExactly("create");
  }

  @Test
  @SideBySide
  void armNodesWith310PAnd910BEachOfferTheirOwnResource() throws Exception {
    FolderNode inference =
        rig.addNode("arm-310p", "arm", HostFolder.builder("300I-Pro-4").kunpeng().driver(VERSION))
            .reallyRun(Part.PLUGIN)
            .reallyRun(Part.EXPORTER);
    FolderNode training =
        rig.addNode("arm-910b", "arm", HostFolder.builder("A2-8").kunpeng().driver(VERSION))
            .reallyRun(Part.PLUGIN);
    rig.applyPool("arm", PREINSTALLED);

    awaitOffer(inference, Map.of("huawei.com/Ascend310P", "4"));
    awaitOffer(training, Map.of("huawei.com/Ascend910", "8"));
    assertThat(Stream.of(inference, training))
        .map(node -> rig.awaitReady(node.name(), VERSION).status().host().orElseThrow().machine())
        .map(machine -> machine.chip() + " " + machine.arch())
        .containsExactly("310p arm64", "910b arm64");
    assertThatTheExporterAnswersItsProbe(inference);
  }

  @Test
  @SideBySide
  void aDaemonSetThatIsEditedOrDeletedIsRepaired() {
    ScriptedNode node = readyNode("mended");
    String path = daemonSet("npukit-plugin-mended");
    JsonObject original = rig.api().get(path);

    rig.plane()
        .kubectl(
            "--namespace=npukit",
            "patch",
            "daemonset/npukit-plugin-mended",
            "--patch="
                + """
                metadata: {annotations: {example.com/note: mine}}
                spec:
                  template:
                    spec:
                      nodeSelector: {example.com/nowhere: "true"}
                      containers: [{name: device-plugin, image: localhost/wrong:1}]
                """);
    rig.await("the repair", () -> rig.api().get(path).get("spec").equals(original.get("spec")));
    assertThat(KubeJson.texts(rig.api().get(path), "metadata", "annotations"))
        .containsEntry("example.com/note", "mine");

    rig.api().delete(path);
    deployed.awaitPod(
        node,
        Part.PLUGIN,
        pod -> !KubeJson.text(reference(pod), "uid").equals(Api.uidOf(original)));
    assertThat(rig.api().get(path).get("spec")).isEqualTo(original.get("spec"));
  }

  @Test
  @SideBySide
  void aPluginImageThatCannotBePulledFailsItsComponentUntilItCan() {
    String image = "localhost/plugin:late";
    rig.registry().setWithheld(image, true);
    rig.addScriptedNode("unpulled", "unpulled", VERSION);
    rig.applyPool("unpulled", PREINSTALLED + "devices: {plugin: {image: %s}}".formatted(image));

    assertThat(awaitFailedComponent("unpulled")).contains("node unpulled cannot pull " + image);

    rig.registry().setWithheld(image, false);
    rig.awaitCondition(Kind.POOL, "unpulled", "Ready", true);
  }

  @Test
  @SideBySide
  void whereHamiRunsTheDriverIsManagedAndOurPluginStaysOff() {
    ScriptedNode node = rig.addScriptedNode("shared", "shared", "");
    String hami =
        applyDaemonSet("default", "hami-ascend-device-plugin", node, "npukit.io/driver: available");
    rig.applyPool("shared", HOST_INSTALL + "devices: {owner: HAMi}");

    rig.awaitReady(node.name(), VERSION);
    assertThat(node.journal("driver-")).containsExactly("driver-installed " + VERSION);
    assertThat(rig.api().find(daemonSet("npukit-plugin-shared"))).isEmpty();

    rig.patchPool("shared", "devices: {owner: Plugin}");
    assertThat(rig.awaitCondition(Kind.NODE, node.name(), "DevicesExposed", false).reason())
        .isEqualTo("HamiOwnsDevices");
    rig.awaitValue(
        "the plugin's DaemonSet", () -> rig.api().find(daemonSet("npukit-plugin-shared")));
    assertThat(rig.nodeHistory())
        .filteredOn(state -> Api.nameOf(state).equals(node.name()))
        .noneMatch(state -> KubeJson.child(state, "metadata", "labels").has(Names.PLUGIN));

    rig.api().delete(hami);
    deployed.awaitPod(node, Part.PLUGIN);
    assertThat(hasHadOurPlugin(node)).isTrue();
  }

  @Test
  @SideBySide
  void hamisHandshakeOnTheNodeKeepsOurPluginOffToo() {
    ScriptedNode node = rig.addScriptedNode("shaking", "shaking", VERSION);
    String register = "hami.io/node-register-Ascend910B3";
    annotate(node, Json.object(register, "[]", "hami.io/node-handshake-Ascend910B3", "Reported"));
    rig.applyPool("shaking", HOST_INSTALL);

    assertThat(rig.awaitCondition(Kind.NODE, node.name(), "DevicesExposed", false).reason())
        .isEqualTo("HamiOwnsDevices");
    assertThat(hasHadOurPlugin(node)).isFalse();

    annotate(node, Json.object(register, JsonNull.INSTANCE));
    deployed.awaitPod(node, Part.PLUGIN);
  }

  private static void annotate(ScriptedNode node, JsonObject annotations) {
    rig.api().patch(node.path(), Json.object("metadata", Json.object("annotations", annotations)));
  }

  @Test
  @SideBySide
  void otherDeliveriesAreReportedAndLeftAloneUntilTheirAdminRemovesThem() {
    ScriptedNode node = rig.addScriptedNode("taken", "taken", "25.3.rc1");
    List<String> foreign =
        List.of(
            startDaemonSet("default", "ascend-device-plugin-daemonset", node),
            startDaemonSet("default", "npu-driver", node));
    rig.applyPool("taken", HOST_INSTALL);

    assertThat(rig.awaitBlocked(node.name(), "ForeignInstallation"))
        .contains("default/ascend-device-plugin-daemonset", "default/npu-driver", "Uninstall it");
    rig.awaitCondition(Kind.CLUSTER, Names.CLUSTER, "ForeignInstallation", true);
    assertThat(node.journal("driver-")).isEmpty();
    assertThat(hasHadOurPlugin(node)).isFalse();
    assertThat(writesTo("ascend-device-plugin-daemonset")).isEmpty();
    assertThat(writesTo("npu-driver")).isEmpty();

    foreign.forEach(rig.api()::delete);
    rig.awaitReady(node.name(), VERSION);
  }

  @Test
  @SideBySide
  void anothersDaemonSetUnderOneOfOurNamesIsNeitherAdoptedNorDeleted() {
    ScriptedNode node = rig.addScriptedNode("twin", "twin", VERSION);
    String foreign = startDaemonSet(OperatorRig.NAMESPACE, "npukit-plugin-twin", node);
    rig.applyPool("twin", PREINSTALLED);

    assertThat(awaitFailedComponent("twin")).contains("npukit-plugin-twin", "left alone");
    rig.api().delete(Kind.POOL.path("twin"));
    deployed.awaitGone(daemonSet("npukit-agent-twin"));

    assertThat(rig.api().find(foreign)).isPresent();
    assertThat(writesTo("npukit-plugin-twin")).isEmpty();
  }

  private static ScriptedNode readyNode(String pool) {
    ScriptedNode node = rig.addScriptedNode(pool, pool, VERSION);
    rig.applyPool(pool, PREINSTALLED);
    rig.awaitReady(pool, VERSION);
    return node;
  }

  /** Returns the path of another's DaemonSet, once its pod is on the node. */
  private static String startDaemonSet(String namespace, String name, SimulatedNode node) {
    String path = applyDaemonSet(namespace, name, node, "kubernetes.io/os: linux");
    rig.await(
        name + " to have its pod",
        () -> rig.podsOn(node.name()).stream().anyMatch(pod -> owner(pod).equals(name)));
    return path;
  }

  private static String applyDaemonSet(
      String namespace, String name, SimulatedNode node, String label) {
    rig.api()
        .apply(
            """
            apiVersion: apps/v1
            kind: DaemonSet
            metadata: {namespace: %1$s, name: %2$s}
            spec:
              selector: {matchLabels: {app: %2$s}}
              template:
                metadata: {labels: {app: %2$s}}
                spec:
                  nodeSelector: {kubernetes.io/hostname: %3$s, %4$s}
                  tolerations: [{operator: Exists}]
                  containers: [{name: main, image: localhost/other:1}]
            """
                .formatted(namespace, name, node.name(), label));
    return "/apis/apps/v1/namespaces/%s/daemonsets/%s".formatted(namespace, name);
  }

  private static void awaitOffer(SimulatedNode node, Map<String, String> npus) {
    rig.await(
        node.name() + " to offer " + npus,
        () -> {
          Map<String, String> all =
              KubeJson.texts(rig.api().get(node.path()), "status", "allocatable");
          all.keySet().removeIf(resource -> !resource.contains("/"));
          return all.equals(npus);
        },
        node.name());
  }

  private void assertThatTheExporterAnswersItsProbe(FolderNode node) throws Exception {
    Pattern served = Pattern.compile("served on port (\\d+)");
    String port =
        rig.awaitValue(
            "the exporter to listen",
            () ->
                served.matcher(node.log(Part.EXPORTER)).results().map(it -> it.group(1)).findAny(),
            node.name());
    JsonElement exporter = container(deployed.awaitPod(node, Part.EXPORTER));
    String path = KubeJson.text(exporter, "readinessProbe", "httpGet", "path");
    HttpRequest probe =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();

    assertThat(HttpClient.newHttpClient().send(probe, BodyHandlers.discarding()).statusCode())
        .isEqualTo(200);
  }

  private static String awaitFailedComponent(String pool) {
    return rig.awaitValue(
        "a component of " + pool + " to fail",
        () ->
            rig.pool(pool).status().components().stream()
                .filter(component -> component.state() == Component.State.FAILED)
                .map(Component::message)
                .findAny());
  }

  private static boolean hasHadOurPlugin(SimulatedNode node) {
    return rig.podHistory().stream()
        .filter(pod -> KubeJson.text(pod, "spec", "nodeName").equals(node.name()))
        .anyMatch(pod -> ContainerSpec.partOf(pod).equals(Optional.of(Part.PLUGIN)));
  }

  private static List<String> writesTo(String daemonSet) {
    return rig.requests(OperatorRig.OPERATOR_USER).stream()
        .filter(request -> request.isWrite() && request.name().equals(daemonSet))
        // A create that the watch has yet to show may be sent again.
        .filter(request -> request.status() != 409)
        .map(request -> request.verb())
        .toList();
  }

  private static List<Integer> readyPods(NpuPool pool) {
    return pool.status().components().stream().map(Component::ready).toList();
  }

  private static JsonElement reference(JsonObject pod) {
    return KubeJson.items(pod, "metadata", "ownerReferences").get(0);
  }

  private static String owner(JsonObject pod) {
    return KubeJson.text(reference(pod), "name");
  }
}
