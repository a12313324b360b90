package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.TestCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.e2e.chart.Helm;
import io.npukit.kubelet.DraCheckpoint;
import io.npukit.kubelet.PreparedDevice;
import io.npukit.testkit.cluster.ClusterException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Dynamic Resource Allocation under the real scheduler and kubelet. The chart gives the classes,
 * the claim templates and the rights; the plugin runs outside a pod, where a test can kill it.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DraNodeTests {
  private static final String DRIVER = "npu.huawei.com";
  private static final String NAMESPACE = "dra";
  private static final String RING_OF_4 = "npu-ring-of-4";
  private static final String VALUES =
      """
      devicePlugin: {dra: true, nodeSelector: {matches: nothing}}
      claimTemplates: {namespaces: [default]}
      """;
  private static final String CLAIM =
      """
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: {name: %s, namespace: default}
      spec:
        devices:
          requests:
          - name: npus
            exactly:
              deviceClassName: npu.huawei.com
              count: %d
              selectors:
              - cel: {expression: 'device.attributes["npu.huawei.com"].physicId in %s'}
      """;
  private static final String LEDGER = "/var/lib/kubelet/device-plugins/npukit/ledger.json";
  private static final int[] ALL = IntStream.range(0, 8).toArray();

  private final TestCluster cluster;
  private final GuestPlugin plugin;
  private final GuestDriver driver;
  private Path folder;
  private String token;

  DraNodeTests(TestCluster cluster, GuestPlugin plugin) {
    this.cluster = cluster;
    this.plugin = plugin;
    this.driver = new GuestDriver(cluster);
  }

  @BeforeAll
  void installTheChart(@TempDir Path home) {
    folder = home;
    Helm.on(cluster.plane(), folder).install(NAMESPACE, VALUES);
  }

  @AfterAll
  void leaveTheClusterWithoutDra() {
    plugin.ensureStopped();
    Helm.on(cluster.plane(), folder).uninstall(NAMESPACE);
    kubectl("delete", "resourceslices", "--all");
  }

  @BeforeEach
  void offerAllChips() {
    token = cluster.plane().serviceAccountToken(NAMESPACE, "npukit-device-plugin");
    plugin.ensureRunningForDra(token);
    awaitOffered(ALL);
  }

  @AfterEach
  void endThePodsAndFindNothingLeft() throws IOException {
    plugin.ensureRunningForDra(token);
    kubectl("delete", "pods,resourceclaims", "--all");

    assertThat(kubeletsClaims()).isEmpty();
    assertThat(ledgersClaims()).isEmpty();
    patiently("no chip to have a holder").untilAsserted(() -> assertThat(holders()).isEmpty());
  }

  @Test
  void withChips0And1TakenARingOfFourIsChips4To7() {
    assertSees(startWith("pair", 0, 1), 0, 1);

    Pod job = startFromTemplate("job", RING_OF_4);

    assertSees(job, 4, 5, 6, 7);
    assertThat(job.main().mounts())
        .filteredOn(mount -> mount.contains(" " + GuestDriver.LIBRARIES + " "))
        .singleElement()
        .asString()
        .contains(" ro,");
    assertThat(Integer.parseInt("0" + plugin.chips("allocatable"))).isZero();
  }

  @Test
  void aClaimThatNoRingCanHoldWaitsUntilOneCan() {
    startWith("in-ring-0", 0);
    startWith("in-ring-1", 5);

    Pod job = new PodManifest(cluster, "waiting").claimFrom(Pod.MAIN, RING_OF_4).create();
    awaitUnschedulable(job);
    kubectl("delete", "pod", "in-ring-1");

    assertSees(running(job), 4, 5, 6, 7);
  }

  @Test
  void twoPodsShareAClaimUntilTheLastOneEnds() throws IOException {
    Pod first = startWith("shared", 2, 3);
    Pod second = running(new PodManifest(cluster, "second").claim(Pod.MAIN, "shared").create());

    assertSees(first, 2, 3);
    assertSees(second, 2, 3);
    DraCheckpoint.Entry recorded = kubeletsClaims().get(0);
    assertThat(recorded.claim().uid()).isEqualTo(uidOf("shared"));
    assertThat(recorded.podUids())
        .containsExactlyInAnyOrder(first.field(".metadata.uid"), second.field(".metadata.uid"));
    assertThat(recorded.devices())
        .extracting(PreparedDevice::device)
        .containsExactlyInAnyOrder("npu-2", "npu-3");

    kubectl("delete", "pod", "shared");

    second.main().awaitHeartbeat();
    assertThat(ledgersClaims()).containsExactly(uidOf("shared"));
    awaitHolder("default/second", 2, 3);
  }

  @Test
  void aFaultyChipIsNotAllocatedUntilItRecovers() {
    Pod wantsChip3;
    driver.raiseFault(3);
    try {
      awaitOffered(0, 1, 2, 4, 5, 6, 7);
      wantsChip3 = createWith("wants-3", 3);
      awaitUnschedulable(wantsChip3);
      assertSees(startFromTemplate("around", RING_OF_4), 4, 5, 6, 7);
      assertThat(wantsChip3.field(".spec.nodeName")).isEmpty();
    } finally {
      driver.endFault(3);
    }

    assertSees(running(wantsChip3), 3);
  }

  @Test
  void aClaimOutlivesAKilledPluginWhoseSlicesTheKubeletWiped() {
    Pod survivor = startWith("survivor", 4, 5);
    String container = containerId(survivor);

    plugin.kill();
    awaitOffered();
    cluster.inGuest("rm -r /var/run/cdi/*");
    plugin.ensureRunningForDra(token);

    awaitOffered(ALL);
    awaitHolder("default/survivor", 4, 5);
    assertThat(ledgersClaims()).containsExactly(uidOf("survivor"));
    // The kubelet does not prepare the claim again, so this needs the CDI spec to be back.
    assertSees(
        running(new PodManifest(cluster, "joiner").claim(Pod.MAIN, "survivor").create()), 4, 5);
    survivor.main().awaitHeartbeat();
    assertThat(containerId(survivor)).isEqualTo(container);
  }

  @Test
  void aLostLedgerIsRebuiltAndAPodDeletedMeanwhileIsUnprepared() {
    startWith("stays", 0);
    startWith("leaves", 7);

    plugin.kill();
    cluster.inGuest("rm " + LEDGER);
    kubectl("delete", "pod", "leaves", "--wait=false");
    plugin.ensureRunningForDra(token);

    patiently("the pod to go")
        .until(() -> kubectl("get", "pod", "leaves", "--ignore-not-found").isEmpty());
    awaitHolder("default/stays", 0);
    assertThat(ledgersClaims()).containsExactly(uidOf("stays"));
  }

  @Test
  void aClaimOutlivesAKubeletRestartAndTheWipedSlicesComeBack() {
    Pod survivor = startWith("before", 0, 1);
    String container = containerId(survivor);
    List<String> slices = sliceUids();

    cluster.node().restartKubelet();

    patiently("new slices")
        .untilAsserted(
            () -> assertThat(sliceUids()).isNotEmpty().doesNotContainAnyElementsOf(slices));
    awaitOffered(ALL);
    assertSees(startFromTemplate("after", RING_OF_4), 4, 5, 6, 7);
    survivor.main().awaitHeartbeat();
    assertThat(containerId(survivor)).isEqualTo(container);
    assertThat(ledgersClaims()).hasSize(2).contains(uidOf("before"));
  }

  @Test
  void chipsOfADevicePluginsPodStayOutOfTheSlicesUntilItEnds() {
    plugin.ensureRunning("nodes");
    List<Integer> taken = Pod.start(cluster, "classic", 4).main().visibleChips();
    kubectl("delete", "resourceslices", "--all");

    plugin.ensureRunningForDra(token);

    patiently("slices").until(() -> !offered().isEmpty());
    assertThat(offered())
        .isEqualTo(names(Arrays.stream(ALL).filter(chip -> !taken.contains(chip)).toArray()));
    kubectl("delete", "pod", "classic");
    awaitOffered(ALL);
    assertSees(startFromTemplate("whole", "npu-whole-node"), ALL);
  }

  @Test
  void theKubeletFollowsTheHealthStream() {
    cluster.inGuest("echo 'featureGates: {ResourceHealthStatus: true}' >> /etc/kubelet.yaml");
    try {
      cluster.node().restartKubelet();
      awaitUnhealthy();
      driver.raiseFault(6);
      try {
        awaitUnhealthy(6);
      } finally {
        driver.endFault(6);
      }
      awaitUnhealthy();
    } finally {
      cluster.inGuest("sed -i /^featureGates/d /etc/kubelet.yaml");
      cluster.node().restartKubelet();
    }
  }

  /** Creates a claim for exactly these chips, and a pod of the same name that uses it. */
  private Pod createWith(String name, int... chips) {
    cluster.plane().apply(CLAIM.formatted(name, chips.length, Arrays.toString(chips)));
    return new PodManifest(cluster, name).claim(Pod.MAIN, name).create();
  }

  private Pod startWith(String name, int... chips) {
    return running(createWith(name, chips));
  }

  private Pod startFromTemplate(String name, String template) {
    return running(new PodManifest(cluster, name).claimFrom(Pod.MAIN, template).create());
  }

  private static Pod running(Pod pod) {
    pod.awaitPhase("Running");
    pod.main().awaitReport();
    return pod;
  }

  private static void assertSees(Pod pod, int... chips) {
    assertThat(pod.main().devices())
        .containsExactlyInAnyOrderElementsOf(GuestDriver.nodesFor(Arrays.stream(chips)));
  }

  /** The scheduler also calls a pod unschedulable while its claim is still being made. */
  private static void awaitUnschedulable(Pod pod) {
    patiently("the scheduler to find no chips for " + pod.name())
        .failFast(() -> assertThat(pod.field(".spec.nodeName")).isEmpty())
        .untilAsserted(
            () ->
                assertThat(pod.field(".status.conditions")).contains("cannot allocate all claims"));
  }

  private static String containerId(Pod pod) {
    return pod.field(".status.containerStatuses[0].containerID");
  }

  private void awaitOffered(int... chips) {
    patiently("the slices to list " + Arrays.toString(chips))
        .untilAsserted(() -> assertThat(offered()).isEqualTo(names(chips)));
  }

  private List<String> offered() {
    return words(kubectl("get", "resourceslices", "-o=jsonpath={.items[*].spec.devices[*].name}"));
  }

  private List<String> sliceUids() {
    return words(kubectl("get", "resourceslices", "-o=jsonpath={.items[*].metadata.uid}"));
  }

  private String uidOf(String claim) {
    return kubectl("get", "resourceclaim", claim, "-o=jsonpath={.metadata.uid}");
  }

  /** Waits until the kubelet has these chips as unhealthy, and all others as healthy. */
  private void awaitUnhealthy(int... chips) {
    Map<String, String> wanted = new TreeMap<>();
    names(ALL).forEach(name -> wanted.put(name, "Healthy"));
    names(chips).forEach(name -> wanted.put(name, "Unhealthy"));
    patiently("the kubelet to have " + wanted)
        .untilAsserted(() -> assertThat(kubeletsHealth()).isEqualTo(wanted));
  }

  private Map<String, String> kubeletsHealth() {
    Map<String, String> health = new TreeMap<>();
    JsonObject drivers = json("cat /var/lib/kubelet/dra_health_state 2> /dev/null || echo {}");
    if (drivers.has(DRIVER)) {
      for (JsonElement each :
          drivers.getAsJsonObject(DRIVER).getAsJsonObject("Devices").asMap().values()) {
        JsonObject device = each.getAsJsonObject();
        health.put(device.get("DeviceName").getAsString(), device.get("Health").getAsString());
      }
    }
    return health;
  }

  private List<DraCheckpoint.Entry> kubeletsClaims() throws IOException {
    String text = cluster.inGuest("cat /var/lib/kubelet/dra_manager_state");
    return DraCheckpoint.read(Files.writeString(folder.resolve("checkpoint"), text), DRIVER);
  }

  /** Returns the UIDs. */
  private List<String> ledgersClaims() {
    JsonObject ledger = json("cat " + LEDGER + " 2> /dev/null || echo {}");
    return !ledger.has("claims")
        ? List.of()
        : ledger.getAsJsonArray("claims").asList().stream()
            .map(claim -> claim.getAsJsonObject().get("uid").getAsString())
            .toList();
  }

  /** Waits until this pod alone holds these chips, and nobody any other. */
  private void awaitHolder(String pod, int... chips) {
    Map<Integer, List<String>> wanted = new TreeMap<>();
    Arrays.stream(chips).forEach(chip -> wanted.put(chip, List.of(pod)));
    patiently("the status to show " + wanted)
        .ignoreException(ClusterException.class)
        .untilAsserted(() -> assertThat(holders()).isEqualTo(wanted));
  }

  /** Returns the pods by chip, as {@code npukit status} has them. */
  private Map<Integer, List<String>> holders() {
    Map<Integer, List<String>> holders = new TreeMap<>();
    for (JsonElement each : json("/opt/npukit/bin/npukit status --json").getAsJsonArray("chips")) {
      JsonObject chip = each.getAsJsonObject();
      if (chip.get("inUse").getAsBoolean()) {
        holders.put(
            chip.get("id").getAsInt(),
            chip.getAsJsonArray("pods").asList().stream().map(JsonElement::getAsString).toList());
      }
    }
    return holders;
  }

  private JsonObject json(String script) {
    return JsonParser.parseString(cluster.inGuest(script)).getAsJsonObject();
  }

  private String kubectl(String... arguments) {
    return cluster.plane().kubectl(arguments);
  }

  private static List<String> names(int... chips) {
    return Arrays.stream(chips).mapToObj(chip -> "npu-" + chip).toList();
  }

  private static List<String> words(String text) {
    return Arrays.stream(text.split(" ")).filter(word -> !word.isEmpty()).sorted().toList();
  }
}
