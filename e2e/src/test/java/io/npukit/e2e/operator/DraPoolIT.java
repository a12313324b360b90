package io.npukit.e2e.operator;

import static io.npukit.e2e.operator.ScriptedPool.NEW;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Taints;
import io.npukit.operator.workloads.Ownership;
import io.npukit.operator.workloads.Resource;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Pools that choose DRA. The real scheduler allocates the claims, from slices that stand in for the
 * plugin's.
 */
class DraPoolIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.running();

  private static final String DRA = "devices: {owner: DRA}\n";
  private static final String GPU = "gpu.example.com";
  private static final String CHIP_CLASS = Resource.DEVICE_CLASSES.path("", Names.CHIP_CLASS);
  private static final String VNPU_CLASS = Resource.DEVICE_CLASSES.path("", Names.VNPU_CLASS);

  private final Deployed deployed = new Deployed(rig);

  @Test
  void anUpgradeEvictsOnlyThePodWithNpusAndWaitsForItsEndAndForOneInDoubt() {
    ScriptedPool pool = ScriptedPool.ready(rig, "up", 1, DRA + "upgrade: {jobs: Evict}");
    ScriptedNode node = pool.node(1);
    assertThat(arguments(deployed.awaitPod(node, Part.PLUGIN))).contains("-dra=true");
    rig.api()
        .apply(
            """
            apiVersion: resource.k8s.io/v1
            kind: DeviceClass
            metadata: {name: %1$s}
            spec: {selectors: [{cel: {expression: 'device.driver == "%1$s"'}}]}
            """
                .formatted(GPU));
    String npuJob = startJob("train", node, Names.DRA_DRIVER);
    String gpuJob = startJob("render", node, GPU);
    String doubted = pod("doubted", "nodeName: up-1", "resourceClaimName: missing");
    node.setDeletionHeld("train", true);

    pool.want(NEW);

    rig.await("the eviction", () -> Ownership.isEnding(rig.api().get(npuJob)), node.name());
    assertThat(rig.awaitBlocked(node.name(), "Evicting"))
        .contains("allow: default/train.", "no pod evicted: default/doubted.");
    node.setDeletionHeld("train", false);
    assertThat(rig.awaitBlocked(node.name(), "WaitingForPods"))
        .startsWith("These pods hold NPUs: default/doubted.");
    assertThat(node.journal("")).isEmpty();
    assertThat(Ownership.isEnding(rig.api().get(doubted))).isFalse();

    rig.api().delete(doubted);
    rig.awaitReady(node.name(), NEW);
    assertThat(Ownership.isEnding(rig.api().get(gpuJob))).isFalse();
    assertThat(rig.requests(OperatorRig.OPERATOR_USER)).noneMatch(it -> it.status() == 403);
    rig.api().delete(Kind.POOL.path("up"));
  }

  @Test
  void thePluginOutlastsTheOwnerThePoolAndTheCleanupUntilTheClaimsPodHasEnded() throws Exception {
    ScriptedNode node = ScriptedPool.ready(rig, "back", 1, DRA).node(1);
    String job = startJob("infer", node, Names.DRA_DRIVER);

    rig.patchPool("back", "devices: {owner: Plugin}");
    JsonObject plugin =
        deployed.awaitPod(node, Part.PLUGIN, pod -> !arguments(pod).contains("-dra=true"));
    deployed.awaitGone(CHIP_CLASS, VNPU_CLASS);

    rig.patchPool("back", "devices: {owner: HAMi}");
    rig.await("the taint", () -> Taints.hasOurs(rig.api().get(node.path())), node.name());
    assertThat(rig.awaitCondition(Kind.NODE, node.name(), "DevicesExposed", false).message())
        .contains("for the claims of default/infer");
    rig.patchPool("back", "devices: {owner: None}");
    rig.await("its end", () -> !Taints.hasOurs(rig.api().get(node.path())), node.name());
    rig.awaitPool(
        "back",
        "to keep its plugin",
        pool -> pool.status().components().toString().contains("It stays on the nodes"));
    assertThat(CleanupIT.cleanUp(rig, 1)).contains("without the plugin: default/infer.");

    rig.api().delete(Kind.POOL.path("back"));
    deployed.awaitGone(Deployed.daemonSet("npukit-agent-back"));
    rig.awaitCondition(Kind.NODE, node.name(), "Assigned", false);
    rig.holdsFor(
        Duration.ofSeconds(1),
        "the plugin stays",
        () -> rig.api().find(Api.podPath(plugin)).filter(it -> !Ownership.isEnding(it)).isPresent(),
        node.name());

    rig.finishJob(job);
    deployed.awaitGone(Deployed.daemonSet("npukit-plugin-back"), Api.podPath(plugin));
  }

  /** Offers one device of a driver, and returns the path of a running pod that has claimed it. */
  private static String startJob(String name, ScriptedNode node, String driver) {
    rig.api()
        .apply(
            """
            apiVersion: resource.k8s.io/v1
            kind: ResourceSlice
            metadata: {name: %1$s}
            spec:
              driver: %3$s
              nodeName: %2$s
              pool: {name: %2$s, generation: 1, resourceSliceCount: 1}
              devices: [{name: one, attributes: {type: {string: chip}}}]
            ---
            apiVersion: resource.k8s.io/v1
            kind: ResourceClaimTemplate
            metadata: {name: %1$s}
            spec: {spec: {devices: {requests: [{name: one, exactly: {deviceClassName: %3$s}}]}}}
            """
                .formatted(name, node.name(), driver));
    String pod =
        pod(
            name,
            "nodeSelector: {kubernetes.io/hostname: %s}".formatted(node.name()),
            "resourceClaimTemplateName: " + name);
    rig.await(
        name + " to run",
        () -> KubeJson.text(rig.api().get(pod), "status", "phase").equals("Running"),
        node.name());
    return pod;
  }

  private static String pod(String name, String place, String claim) {
    String pod =
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: %s}
        spec:
          %s
          restartPolicy: Never
          resourceClaims: [{name: devices, %s}]
          containers: [{name: main, image: localhost/job:1, resources: {claims: [{name: devices}]}}]
        """;
    return Api.podPath(rig.api().apply(pod.formatted(name, place, claim)).get(0));
  }

  private static List<String> arguments(JsonObject pod) {
    return KubeJson.items(Deployed.container(pod), "args").stream()
        .map(JsonElement::getAsString)
        .toList();
  }
}
