package io.npukit.e2e.chart;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.kubelet.DraClaim;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The chart's classes, claim templates and rights for DRA, under the real scheduler. */
abstract class DraTests {
  private static final String DRIVER = "npu.huawei.com";
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: %s, namespace: %s}
      spec:
        nodeSelector: {name: %2$s}
        tolerations: [{operator: Exists}]
        resourceClaims: [{name: npus, resourceClaimTemplateName: %s}]
        containers:
        - {name: main, image: example.invalid/train, resources: {claims: [{name: npus}]}}
      """;

  @RegisterExtension final Rig rig = new Rig();

  private final ControlPlane plane;
  private final Helm helm;

  /** Names the release's namespace and the node. */
  private String name;

  DraTests(ControlPlane plane, Helm helm) {
    this.plane = plane;
    this.helm = helm;
  }

  @AfterEach
  void uninstall() {
    helm.uninstall(name);
    plane.kubectl("delete", "pods", "--all", "--force", "--namespace=" + name);
    plane.kubectl("delete", "node", name);
  }

  @Test
  void aRingAvoidsAFaultyChipAndTheWholeNodeWaitsUntilItIsWhole() throws Exception {
    rig.node("910-8").library.raise(2, Rig.SEPARATE);
    Rig.awaitProbe(install("rings").start(), "/readyz", 200, "");

    create("whole", "npu-whole-node");
    awaitUnschedulable("whole");
    create("ring", "npu-ring-of-4");
    assertThat(awaitChips("ring")).containsExactly(4, 5, 6, 7);
    create("second", "npu-ring-of-4");
    awaitUnschedulable("second");
    create("module", "npu-a3-module");
    awaitUnschedulable("module");

    rig.library.recover(2, Rig.SEPARATE);
    assertThat(awaitChips("second")).containsExactly(0, 1, 2, 3);
    assertThat(field("pod/whole", ".spec.nodeName")).isEmpty();
    plane.kubectl("delete", "pods", "ring", "second", "--force", "--namespace=" + name);
    assertThat(awaitChips("whole")).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  void aModuleIsBothDiesAndItsPodCanEndAfterAChangeBack() throws Exception {
    rig.node("A3-8").library.raise(0, Rig.SEPARATE);
    InstalledPlugin installed = install("modules");
    PluginProcess plugin = installed.start();
    Rig.awaitProbe(plugin, "/readyz", 200, "");

    create("ring", "npu-ring-of-4");
    awaitUnschedulable("ring");
    create("module", "npu-a3-module");
    assertThat(awaitChips("module")).isIn(List.of(2, 3), List.of(4, 5), List.of(6, 7));
    String claim = claimOf("module");
    DraClaim prepared = new DraClaim(name, claim, field("resourceclaim/" + claim, ".metadata.uid"));
    rig.kubelet.dra().startPod(name + "/module", DRIVER, prepared);
    rig.library.recover(0, Rig.SEPARATE);
    await()
        .atMost(PATIENCE)
        .until(() -> installed.requests().contains("update resourceslices 200"));

    plugin.close();
    int registrations = rig.kubelet.dra().registrations().size();
    helm.install(name, "devicePlugin: {dra: false}");
    assertThat(installed.release().hostMounts()).anyMatch(it -> it.contains("plugins_registry"));
    installed.start();
    rig.kubelet.awaitAllocatable(NPU, 6);
    rig.kubelet.dra().awaitRegistrations(registrations + 1);
    rig.kubelet.dra().stopPod(name + "/module");
    rig.kubelet.awaitAllocatable(NPU, 8);

    List<String> rights =
        installed.granted().stream().filter(it -> it.contains(" resource")).toList();
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(installed.requests())
                    .noneMatch(request -> request.endsWith(" 403"))
                    .map(request -> request.replaceFirst(" \\d+$", ""))
                    .containsAll(rights));
    helm.install(name, "devicePlugin: {keepDraAccess: false}");
    assertThat(installed.granted()).doesNotContainAnyElementsOf(rights);
  }

  private InstalledPlugin install(String newName) throws IOException {
    name = newName;
    helm.install(
        name, "{devicePlugin: {dra: true}, claimTemplates: {namespaces: [%s]}}".formatted(name));
    return InstalledPlugin.on(name, rig, plane, helm, name);
  }

  private void create(String pod, String template) {
    plane.apply(POD.formatted(pod, name, template));
  }

  private void awaitUnschedulable(String pod) {
    await()
        .atMost(PATIENCE)
        .failFast(() -> assertThat(field("pod/" + pod, ".spec.nodeName")).isEmpty())
        .until(
            () -> field("pod/" + pod, ".status.conditions").contains("cannot allocate all claims"));
  }

  private List<Integer> awaitChips(String pod) {
    await().atMost(PATIENCE).until(() -> field("pod/" + pod, ".spec.nodeName").equals(name));
    String devices =
        field("resourceclaim/" + claimOf(pod), ".status.allocation.devices.results[*].device");
    return Stream.of(devices.replace("npu-", "").split(" "))
        .map(Integer::valueOf)
        .sorted()
        .toList();
  }

  private String claimOf(String pod) {
    return field("pod/" + pod, ".status.resourceClaimStatuses[0].resourceClaimName");
  }

  private String field(String object, String path) {
    return plane.kubectl("get", object, "--namespace=" + name, "-o=jsonpath={" + path + "}");
  }
}
