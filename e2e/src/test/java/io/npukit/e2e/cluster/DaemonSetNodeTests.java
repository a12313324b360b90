package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.TestCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.Checkout;
import io.npukit.e2e.chart.Helm;
import io.npukit.e2e.chart.Manifest;
import io.npukit.e2e.chart.Variant;
import io.npukit.testkit.cluster.VendorRole;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our image in a DaemonSet. The guest has no pod network, so each uses the host's. */
abstract class DaemonSetNodeTests {
  private static final String IMAGE = "npukit:" + Manifest.version();
  private static final Path ARCHIVE =
      Checkout.ROOT.resolve(
          "distribution/target/release/npukit-%s-image-linux-amd64.tar"
              .formatted(Manifest.version()));

  /** No proxy serves the API server's Service in the guest, and its certificate has this name. */
  private static final List<String> API_SERVER =
      List.of(
          "{name: KUBERNETES_SERVICE_HOST, value: kubernetes}",
          "{name: KUBERNETES_SERVICE_PORT, value: '6443'}");

  private static final String IMPORT =
      """
      ctr -n k8s.io images import /npukit-image.tar
      rm /npukit-image.tar
      echo "$(sed -n 's|.*server: https://\\(.*\\):.*|\\1|p' /share/kubeconfig) kubernetes" >> /etc/hosts
      """;
  private static final String SEAL =
      """
      rm -f /var/run/cdi/npukit.json
      cd /share
      sed 's/token: .*/token: %s/' kubeconfig | /opt/npukit/bin/cert-importer -kubeConfig=-
      """;
  private static final String SYSTEM = "--namespace=kube-system";

  private final TestCluster cluster;
  private final GuestPlugin hostPlugin;

  DaemonSetNodeTests(TestCluster cluster, GuestPlugin hostPlugin) {
    this.cluster = cluster;
    this.hostPlugin = hostPlugin;
  }

  @BeforeEach
  void loadTheImageAndClearTheNode() {
    hostPlugin.ensureStopped();
    if (!cluster.inGuest("ctr -n k8s.io images list -q").contains(IMAGE)) {
      cluster.node().copyIn(ARCHIVE, "/npukit-image.tar");
      cluster.inGuest(IMPORT);
    }
    kubectl("delete", "configmap", deviceInfo(), "--ignore-not-found");
  }

  @AfterEach
  void leaveTheNodeWithoutAPlugin(@TempDir Path home) {
    cluster.inGuest("cat /var/log/pods/kube-system_*/*/*.log >> /share/daemonset.log || true");
    Helm.on(cluster.plane(), home).uninstall("kube-system");
    kubectl("delete", "daemonsets", "--all");
    patiently("the plugin's pod to go").until(() -> pluginPod(".metadata.name").isEmpty());
    cluster.inGuest("rm -rf /etc/mindx-dl");
    hostPlugin.awaitAllocatable(0);
  }

  @Test
  void theChartRunsTheImageOnAReadOnlyRootAndAPodGetsItsChips(@TempDir Path home) {
    Helm.on(cluster.plane(), home)
        .install("kube-system", "devicePlugin: {hostNetwork: true, extraEnv: " + API_SERVER + "}");

    awaitServing("/opt/npukit/bin/device-plugin");
    Pod job = startFourChips("by-chart");
    patiently("the plugin to publish through its ServiceAccount")
        .untilAsserted(
            () -> {
              assertThat(job.field(".metadata.annotations")).contains("huawei.com/AscendReal");
              assertThat(kubectl("get", "configmaps", "-o=name")).contains(deviceInfo());
            });
    assertThat(inPluginsContainer("touch /tmp/file; npukit status"))
        .contains("Read-only file system", "The driver works.", "default/by-chart");
    assertThat(cluster.inGuest("ls /dev")).doesNotContain("termination-log");
    assertThat(pluginPod(".status.containerStatuses[0].restartCount")).isEqualTo("0");
  }

  @Test
  @Tag("slow")
  void theVendorsManifestRunsTheImageAndOursTakesOverUnderARunningJob() {
    Variant variant = Variant.ASCEND_910;
    kubectl("label", "node", cluster.node().name(), variant.nodeLabel(), "--overwrite");
    cluster.inGuest("mkdir -p /var/log/mindx-dl/devicePlugin");

    // The vendor's limit is meant for a real CPU. Half of an emulated one starves the JVM's start.
    String vendors = variant.vendorManifest(IMAGE).replace("limits: {cpu: 500m, ", "limits: {");
    cluster.plane().apply(onTheHostsNetwork(vendors));

    awaitServing("/bin/bash");
    Pod first = startFourChips("by-vendors");
    String container = first.field(".status.containerStatuses[0].containerID");

    String variables = "env:\n            - " + String.join("\n            - ", API_SERVER) + "\n";
    cluster
        .plane()
        .apply(onTheHostsNetwork(Manifest.shipped(variant).text()).replace("env:\n", variables));

    awaitServing("/opt/npukit/bin/device-plugin");
    assertThat(startFourChips("by-ours").main().visibleChips())
        .doesNotContainAnyElementsOf(first.main().visibleChips());
    first.main().awaitHeartbeat();
    assertThat(first.field(".status.containerStatuses[0].containerID")).isEqualTo(container);
  }

  @Test
  @Tag("slow")
  void theChartRunsOnASealedKubeConfigWithoutATokenAndGivesChipsThroughCdi(@TempDir Path home) {
    cluster.inGuest(SEAL.formatted(VendorRole.V7_3.grant(cluster.plane())));

    Helm.on(cluster.plane(), home)
        .install(
            "kube-system",
            "devicePlugin: {hostNetwork: true, volcano: true, sealedKubeConfig: true,"
                + " deviceInjection: cdi}");

    awaitServing("/opt/npukit/bin/device-plugin");
    Container job = Pod.start(cluster, "by-cdi", 8).main();
    assertThat(job.devices())
        .containsExactlyInAnyOrderElementsOf(GuestDriver.nodesFor(IntStream.range(0, 8)));
    assertThat(job.mounts()).anyMatch(mount -> mount.contains(" " + GuestDriver.LIBRARIES + " "));
    assertThat(kubectl("get", "configmaps", "-o=name")).contains(deviceInfo());
    assertThat(inPluginsContainer("cat /proc/mounts")).doesNotContain("serviceaccount");
  }

  @Test
  @Tag("slow")
  @NeedsDra
  void theChartRunsTheDraDriverAndAClaimFromItsTemplateGetsARing(@TempDir Path home) {
    Helm.on(cluster.plane(), home)
        .install(
            "kube-system",
            "{claimTemplates: {namespaces: [default]},"
                + (" devicePlugin: {dra: true, hostNetwork: true, extraEnv: " + API_SERVER + "}}"));

    awaitReady("/opt/npukit/bin/device-plugin");
    Pod job = new PodManifest(cluster, "by-claim").claimFrom(Pod.MAIN, "npu-ring-of-4").create();
    try {
      job.awaitPhase("Running");
      job.main().awaitReport();
      assertThat(Set.copyOf(job.main().devices()))
          .isIn(
              Set.copyOf(GuestDriver.nodesFor(IntStream.range(0, 4))),
              Set.copyOf(GuestDriver.nodesFor(IntStream.range(4, 8))));
      assertThat(job.main().mounts())
          .anyMatch(mount -> mount.contains(" " + GuestDriver.LIBRARIES + " "));
      assertThat(inPluginsContainer("npukit status")).contains("default/by-claim");
    } finally {
      // The pod cannot end once the driver has gone.
      cluster.plane().kubectl("delete", "pod", job.name());
    }
  }

  /** Waits until the plugin's pod {@linkplain #awaitReady is ready}, with all chips. */
  private void awaitServing(String command) {
    awaitReady(command);
    hostPlugin.awaitAllocatable(8);
  }

  /** Waits until the one pod of the plugin has this command and is ready. */
  private void awaitReady(String command) {
    String state = ".spec.containers[0].command[0]} {.items[*].status.containerStatuses[0].ready";
    patiently("the plugin's pod to be ready")
        .failFast(
            () ->
                assertThat(pluginPod(".status.containerStatuses[0].lastState"))
                    .doesNotContain("terminated"))
        .untilAsserted(() -> assertThat(pluginPod(state)).isEqualTo(command + " true"));
  }

  private Pod startFourChips(String name) {
    Pod pod = Pod.start(cluster, name, 4);
    List<Integer> chips = pod.main().visibleChips();
    assertThat(chips.stream().sorted().toList()).isIn(List.of(0, 1, 2, 3), List.of(4, 5, 6, 7));
    assertThat(pod.main().devices())
        .containsExactlyInAnyOrderElementsOf(
            GuestDriver.nodesFor(chips.stream().mapToInt(Integer::intValue)));
    return pod;
  }

  /** Does what {@code kubectl exec} would, had the API server a way to the node. */
  private String inPluginsContainer(String script) {
    String id = pluginPod(".status.containerStatuses[0].containerID").replace("containerd://", "");
    return cluster.inGuest(
        "ctr -n k8s.io tasks exec --exec-id test %s sh -c '%s'".formatted(id, script));
  }

  private static String onTheHostsNetwork(String manifest) {
    return manifest.replace("      containers:\n", "      hostNetwork: true\n      containers:\n");
  }

  private String deviceInfo() {
    return "mindx-dl-deviceinfo-" + cluster.node().name();
  }

  private String pluginPod(String field) {
    return kubectl("get", "pods", "-o=jsonpath={.items[*]" + field + "}");
  }

  private String kubectl(String... arguments) {
    return cluster
        .plane()
        .kubectl(Stream.concat(Stream.of(SYSTEM), Stream.of(arguments)).toArray(String[]::new));
  }
}
