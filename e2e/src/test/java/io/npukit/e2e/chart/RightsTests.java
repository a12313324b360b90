package io.npukit.e2e.chart;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.PodId;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged plugin with an installed release's arguments and account, and RBAC enforced. */
abstract class RightsTests {
  static final String AUDIT_POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [RequestReceived]
      rules: [{level: Metadata, userGroups: ["system:serviceaccounts"]}]
      """;

  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: %1$s, annotations: {%2$s}}
      spec:
        nodeName: %1$s
        containers:
        - {name: main, image: example.invalid/train, resources: {limits: {huawei.com/Ascend910: 1}}}
      """;

  @RegisterExtension final Rig rig = new Rig();

  private final ControlPlane plane;
  private final Helm helm;

  /** Names the release's namespace, the node and the job. */
  private String name;

  RightsTests(ControlPlane plane, Helm helm) {
    this.plane = plane;
    this.helm = helm;
  }

  @AfterEach
  void uninstall() {
    helm.uninstall(name);
  }

  @ParameterizedTest(name = "Volcano: {0}")
  @ValueSource(booleans = {true, false})
  void thePluginUsesEveryRightThatItIsGivenAndIsRefusedNothing(boolean volcano) throws Exception {
    rig.node("910-8");
    InstalledPlugin release = install(volcano ? "volcano" : "standalone", volcano);
    PluginProcess plugin = release.start();
    rig.kubelet.awaitAllocatable(NPU, 8);
    Rig.awaitProbe(plugin, "/readyz", 200, "");

    plane.apply(POD.formatted(name, volcano ? NPU + ": Ascend910-5, predicate-time: '1'" : ""));
    String uid = plane.kubectl("get", "pod", name, "-o=jsonpath={.metadata.uid}");
    String device =
        rig.kubelet
            .admit(new PodId("default", name, uid), List.of(ContainerRequest.app("main", NPU, 1)))
            .get("main")
            .deviceIds()
            .get(0);
    await()
        .atMost(PATIENCE)
        .until(
            () ->
                release.requests().containsAll(List.of("create configmaps 201", "patch pods 200")));
    Set<String> granted = release.granted();
    rig.library.raise(Integer.parseInt(device.replace("Ascend910-", "")), Rig.SEPARATE);

    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              assertThat(release.requests())
                  .map(request -> request.replaceFirst(" \\d+$", ""))
                  .containsAll(granted);
              assertThat(
                      plane.kubectl(
                          "get", "events", "--namespace=" + name, "-o=jsonpath={..reason}"))
                  .contains("Occur");
              assertThat(plane.kubectl("get", "events", "--field-selector=reason=NPUFault"))
                  .contains("pod/" + name);
            });
    assertThat(release.requests()).noneMatch(request -> request.endsWith(" 403"));
  }

  @Test
  void onANodeWithoutNpusItIsReadyEvenInVolcanoMode() throws Exception {
    rig.node("910-8");
    // Another root, with no device nodes, and no path to the library.
    Path bare = rig.root.resolve("bare");
    rig.environment.remove("LD_LIBRARY_PATH");
    InstalledPlugin release = install("idle", true);
    Files.createDirectories(bare.resolve("var/lib/kubelet/device-plugins"));
    Files.move(rig.root.resolve("var/run"), bare.resolve("var/run"));

    PluginProcess plugin = release.start("-hostRoot=" + bare);

    Rig.awaitProbe(plugin, "/readyz", 200, "This node has no Ascend NPUs");
  }

  private InstalledPlugin install(String newName, boolean volcano) throws IOException {
    name = newName;
    helm.install(name, "devicePlugin: {volcano: %s}".formatted(volcano));
    return InstalledPlugin.on(name, rig, plane, helm, name);
  }
}
