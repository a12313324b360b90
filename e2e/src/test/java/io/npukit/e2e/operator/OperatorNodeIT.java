package io.npukit.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Step;
import io.npukit.testkit.host.SimulatedPackage;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The operator's own pods, from the release's image, under a real kernel, kubelet and systemd. */
@Tag("guest")
@Tag("slow")
class OperatorNodeIT {
  private static final String OLD = "25.2.0";
  private static final String NEW = "25.5.0";
  private static final String POOL = "training";
  private static final String BOOT_ID = "cat /proc/sys/kernel/random/boot_id";
  private static final String CONTAINERD_PID = "systemctl show -P MainPID containerd";

  @RegisterExtension
  @Order(1)
  static final OperatorRig rig = OperatorRig.stopped().waitingAtMost(Duration.ofMinutes(20));

  @RegisterExtension
  @Order(2)
  static final GuestNode guest = new GuestNode(rig);

  private final String node = guest.name();

  @Test
  void aBareNodeComesToRunNpuPodsAndGetsANewDriverThroughAReboot() {
    String firstBoot = guest.sh(BOOT_ID);
    setUpTheBareNode();
    requireThatDiscoveryHoldsUpNoShutdown();
    String job = startJobThatSeesItsChip("before");

    installTheNewDriverAfter(job);
    rig.awaitBlocked(node, "ApprovalNeeded");
    assertThat(guest.sh(BOOT_ID)).isEqualTo(firstBoot);
    assertThat(rig.node(node).status().host().orElseThrow().probe().version()).isNotEqualTo(NEW);

    rig.approveReboot(node);
    String reportedBoot = rig.awaitReady(node, NEW).status().host().orElseThrow().bootId();
    assertThat(guest.sh(BOOT_ID)).isEqualTo(reportedBoot).isNotEqualTo(firstBoot);
    startJobThatSeesItsChip("after");

    assertThat(rig.steps(node))
        .containsSubsequence(
            Step.INSTALLING,
            Step.READY,
            Step.DRAINING,
            Step.INSTALLING,
            Step.AWAITING_REBOOT,
            Step.REBOOTING,
            Step.VALIDATING,
            Step.READY)
        .containsOnlyOnce(Step.REBOOTING)
        .doesNotContain(Step.FAILED);
    assertThat(guest.host().journal("driver-installed"))
        .containsExactly("driver-installed " + OLD, "driver-installed " + NEW);
    assertThat(guest.host().journal("runtime-installed")).hasSize(1);
  }

  private void setUpTheBareNode() {
    assertThat(guest.sh("ls /dev /usr/local")).doesNotContain("davinci", "Ascend");
    String containerd = guest.sh(CONTAINERD_PID);
    rig.operator().start("-image=" + GuestNode.IMAGE);

    rig.applyCluster(
        "runtime: {integration: RuntimeClass, editConfig: true, packages: %s}"
            .formatted(guest.offerOnDisk(SimulatedPackage.runtime("7.3.0"))));
    applyPool(OLD, guest.offerOnDisk(SimulatedPackage.driver(OLD)));

    rig.awaitReady(node, OLD);
    rig.awaitCondition(Kind.NODE, node, "RuntimeReady", true);
    assertThat(guest.sh(CONTAINERD_PID)).isNotEqualTo(containerd);
    assertThat(guest.sh("containerd config dump"))
        .contains("runtimes.ascend]", "default_runtime_name = \"runc\"");
    assertThat(guest.sh("id -gn HwHiAiUser; ls /dev"))
        .startsWith("HwHiAiUser")
        .doesNotContain("termination-log");
  }

  /** A shutdown sends each container SIGTERM, and waits 90 s for one that ignores it. */
  private void requireThatDiscoveryHoldsUpNoShutdown() {
    String pod = Api.podPath(running(Part.DISCOVERY).orElseThrow());
    Supplier<JsonElement> container =
        () -> KubeJson.items(rig.api().get(pod), "status", "containerStatuses").get(0);
    String id = KubeJson.text(container.get(), "containerID").replace("containerd://", "");

    guest.sh("ctr -n k8s.io tasks kill --signal SIGTERM " + id);

    rig.await(
        "discovery to end on SIGTERM",
        () -> KubeJson.text(container.get(), "lastState", "terminated", "exitCode").equals("0"),
        node);
  }

  /** The agent's pod is replaced while the installer has removed the old files, and waits. */
  private void installTheNewDriverAfter(String job) {
    guest.host().setGateClosed(true);
    applyPool(NEW, guest.offerInImage(SimulatedPackage.driver(NEW).needingReboot()));
    rig.awaitStep(node, Step.DRAINING);
    assertThat(phaseOf(rig.api().get(job))).isEqualTo("Running");
    assertThat(guest.host().journal("driver-package " + NEW))
        .noneMatch(run -> run.contains("--quiet"));
    rig.api().delete(job);

    rig.awaitStep(node, Step.INSTALLING);
    rig.await("the installer", () -> !guest.host().journal("driver-waiting").isEmpty(), node);
    JsonObject agent = running(Part.AGENT).orElseThrow();
    rig.api().delete(Api.podPath(agent));
    rig.await(
        "another agent",
        () ->
            running(Part.AGENT).filter(pod -> !Api.uidOf(pod).equals(Api.uidOf(agent))).isPresent(),
        node);
    guest.host().setGateClosed(false);
  }

  /** Discovery's label is all that selects the node. Polls are few, to spare the guest. */
  private static void applyPool(String version, String packages) {
    rig.applyPool(
        POOL,
        """
        nodeSelector: {}
        driver: {mode: HostInstall, version: "%s", packages: %s}
        recovery: {probeSeconds: 600}
        devices: {plugin: {args: [-listWatchPeriod=60]}}
        """
            .formatted(version, packages));
  }

  /** The scheduler places the pod, so the node must be uncordoned and offer its chips. */
  private String startJobThatSeesItsChip(String name) {
    String manifest =
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: %s}
        spec:
          runtimeClassName: %s
          restartPolicy: Never
          terminationGracePeriodSeconds: 1
          containers:
          - name: main
            image: %s
            command: [sh, -c, 'echo $ASCEND_VISIBLE_DEVICES /dev/davinci[0-9]*; exec sleep 86400']
            resources: {limits: {%s: "1"}}
        """
            .formatted(name, Names.RUNTIME_CLASS, guest.busybox(), GuestNode.NPU);
    String path = Api.podPath(rig.api().apply(manifest).get(0));
    rig.await(name + " to start", () -> !phaseOf(rig.api().get(path)).equals("Pending"), node);
    assertThat(phaseOf(rig.api().get(path))).as(() -> rig.describe(node)).isEqualTo("Running");

    String log = "cut -d' ' -f4- /var/log/pods/default_%s_*/main/0.log".formatted(name);
    String seen =
        rig.awaitValue(
            name + " to print", () -> Optional.of(guest.sh(log)).filter(text -> !text.isEmpty()));
    assertThat(seen).matches("([0-3]) /dev/davinci\\1");
    return path;
  }

  private Optional<JsonObject> running(Part part) {

    return rig.podsOn(node).stream()
        .filter(
            pod -> KubeJson.text(pod, "metadata", "labels", Names.COMPONENT).equals(part.word()))
        .filter(pod -> phaseOf(pod).equals("Running"))
        .findAny();
  }

  private static String phaseOf(JsonObject pod) {
    return KubeJson.text(pod, "status", "phase");
  }
}
