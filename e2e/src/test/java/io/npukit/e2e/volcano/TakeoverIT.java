package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.ids;
import static io.npukit.e2e.volcano.BoundPod.visible;
import static io.npukit.e2e.volcano.DeviceInfo.CONFIG;
import static io.npukit.e2e.volcano.DeviceInfo.SEPARATED;
import static io.npukit.e2e.volcano.Recorded.CONFIGURATION;
import static io.npukit.e2e.volcano.Recorded.KUBELET_IDS;
import static io.npukit.e2e.volcano.Recorded.NODE_IP;
import static io.npukit.e2e.volcano.Recorded.NO_SUPER_POD;
import static io.npukit.e2e.volcano.Recorded.PREDICATE_TIME;
import static io.npukit.e2e.volcano.Recorded.REAL;
import static io.npukit.e2e.volcano.Recorded.SERVED;
import static io.npukit.e2e.volcano.Recorded.configurationV3;
import static io.npukit.e2e.volcano.Recorded.configurationV7;
import static io.npukit.e2e.volcano.Recorded.deviceList;
import static io.npukit.e2e.volcano.Recorded.envs;
import static io.npukit.e2e.volcano.Recorded.names;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.CheckpointForm;
import io.npukit.testkit.kubelet.DeviceList;
import io.npukit.testkit.kubelet.PodResourcesApi;
import io.npukit.testkit.plugin.PluginProcess;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A node passes from the vendor's plugin to ours and back, while its pods run. */
class TakeoverIT {
  @RegisterExtension final VolcanoNode node = new VolcanoNode();

  @ParameterizedTest(name = "checkpoint {0}, pod resources {1}")
  @CsvSource({"BY_NUMA_NODE, V1", "PLAIN_ARRAY, ABSENT", "ABSENT, V1"})
  void theRunningPodsAndTheSeparationsOfV7AreKeptFromTheFirstWordOn(
      CheckpointForm checkpoint, PodResourcesApi api) throws Exception {
    node.server910(kubelet -> kubelet.checkpoint(checkpoint).podResources(api));
    BoundPod job2 = leftByVendor("job2", ids(7, 6), 0, 1);
    BoundPod job1 = leftByVendor("job1", ids(5), 2);
    job2.annotate(
        Map.of(
            KUBELET_IDS,
            names(6, 7),
            CONFIGURATION,
            configurationV7("job2", job2.id().uid(), 0, 1)));
    job1.annotate(Map.of(CONFIGURATION, configurationV7("job1", job1.id().uid(), 2)));
    Map<String, String> list = deviceList("Ascend910", 4, 5, 6, 7);
    list.put(NPU + "-Unhealthy", names(3));
    String config = DeviceInfo.config(list, Instant.now().getEpochSecond(), NO_SUPER_POD);
    node.deviceInfo.create(DeviceInfoMap.LABELS, Map.of(CONFIG, config, SEPARATED, names(3)));
    node.driver().raise(2, SEPARATE);

    DeviceList first = node.start();

    // The ID 5 stands for the faulty chip; the separated one may go by any ID that no pod holds.
    // Only the ConfigMap tells of that one, which Allocate waits for and the first list does not.
    DeviceList full = node.kubelet().awaitList(NPU, it -> it.unhealthyIds().size() == 2);
    assertThat(List.of(first, full))
        .allSatisfy(
            it ->
                assertThat(it.unhealthyIds())
                    .containsAll(ids(5))
                    .doesNotContainAnyElementsOf(ids(6, 7)));
    node.deviceInfo.awaitUnhealthy(2, 3);
    node.driver().recover(2, SEPARATE);
    node.deviceInfo.awaitFree(4, 5, 6, 7);
    node.kubelet().awaitAllocatable(NPU, 7);
    BoundPod job4 = node.bind("job4", 4, 5, 6, 7);
    assertThat(visible(job4.run())).containsExactlyInAnyOrder(4, 5, 6, 7);
    job4.awaitServed(4, 5, 6, 7);
    assertThat(node.deviceInfo.historyAfter(0))
        .allSatisfy(
            version -> {
              assertThat(version.free()).doesNotContain(0, 1, 2, 3);
              assertThat(version.unhealthy()).contains(3);
              assertThat(version.data()).containsEntry(SEPARATED, names(3));
            });
    assertThat(podsWrittenTo()).doesNotContain("job2", "job1");

    job1.finish();
    node.deviceInfo.awaitFree(2);
  }

  @ParameterizedTest
  @Timeout(180)
  @ValueSource(strings = {"Ascend910.sock", "npu-core.sock"})
  void whileTheVendorsPluginListensNeitherTheDriverNorTheApiServerIsTouched(String socket)
      throws Exception {
    node.server910().driver().trace();
    try (ServerSocketChannel vendor = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      vendor.bind(UnixDomainSocketAddress.of(node.kubelet().devicePlugins().resolve(socket)));
      node.launch("-volcanoType=true", "-hotReset=2");
      for (int looks = 0; looks < 5; looks++) {
        vendor.accept().close();
      }

      Rig.awaitProbe(node.plugin, "/readyz", 503, socket);
      assertThat(node.requests()).isEmpty();
      assertThat(node.driver().callCount("dcmi_init")).isZero();
      assertThat(node.kubelet().registrations()).isEmpty();
    }

    node.deviceInfo.awaitFree(0, 1, 2, 3, 4, 5, 6, 7);
    node.kubelet().awaitAllocatable(node.resource(), 8);
    assertThat(node.driver().callCount("dcmi_init")).isPositive();
  }

  @Test
  void theRunningPodsOfV3AreKeptUnderItsOwnRole() throws Exception {
    node.server910().under(Role.V3_0);
    leftByVendor("job2", ids(7, 6), 0, 1)
        .annotate(Map.of(CONFIGURATION, configurationV3("job2", 0, 1)));
    leftByVendor("job1", ids(5), 2).annotate(Map.of(CONFIGURATION, configurationV3("job1", 2)));
    leftByVendor("job4", ids(4, 3, 2, 1), 4, 5, 6, 7)
        .annotate(Map.of(CONFIGURATION, configurationV3("job4", 4, 5, 6, 7)));
    Map<String, String> list =
        Map.of(NPU, names(3), NPU + "-NetworkUnhealthy", "", NPU + "-Unhealthy", "");
    node.deviceInfo.create(
        Map.of(), Map.of(CONFIG, DeviceInfo.config(list, Instant.now().getEpochSecond(), "")));
    node.driver().raise(3, SEPARATE);

    assertThat(node.start().unhealthyIds()).isEqualTo(ids(0));

    node.deviceInfo.awaitUnhealthy(3);
    node.driver().recover(3, SEPARATE);
    node.deviceInfo.awaitFree(3);
    node.kubelet().awaitAllocatable(NPU, 8);
    BoundPod last = node.bind("last", 3);
    assertThat(last.run()).isEqualTo(Allocation.ofEnv(ids(0), envs("3")));
    last.awaitServed(3);
    assertThat(node.deviceInfo.historyAfter(0))
        .allSatisfy(version -> assertThat(version.free()).isSubsetOf(3));
    assertThat(podsWrittenTo()).doesNotContain("job2", "job1", "job4");
    assertThat(Admin.strings(node.deviceInfo.object(), "metadata", "labels"))
        .isEqualTo(DeviceInfoMap.LABELS);
  }

  @Test
  void aPodWithTheWholeNodeThatTheVendorNeverAnnotatedIsCompleted() throws Exception {
    int[] all = {0, 1, 2, 3, 4, 5, 6, 7};
    BoundPod job8 = node.server910().bind("job8", all);
    job8.runFromBefore(ids(7, 6, 5, 4, 3, 2, 1, 0), 7, 6, 5, 4, 3, 2, 1, 0);
    String config =
        DeviceInfo.config(
            deviceList("Ascend910", all), Instant.now().getEpochSecond(), NO_SUPER_POD);
    node.deviceInfo.create(DeviceInfoMap.LABELS, Map.of(CONFIG, config, SEPARATED, ""));

    node.start();

    assertThat(job8.awaitServed(all))
        .containsEntry(CONFIGURATION, configurationV7("job8", NODE_IP, all));
    assertThat(node.deviceInfo.historyAfter(0)).allMatch(version -> version.free().isEmpty());
  }

  @Test
  void podsThatTheVendorSwappedAreKnownByTheChipsThatTheyReallyHave() throws Exception {
    node.server910();
    BoundPod first = leftByVendor("first", ids(7), 1);
    BoundPod second = leftByVendor("second", ids(6), 0);
    first.annotate(Map.of(NPU, names(0), CONFIGURATION, configurationV3("first", 1)));
    second.annotate(Map.of(NPU, names(1), CONFIGURATION, configurationV3("second", 0)));
    node.start();
    node.deviceInfo.awaitFree(2, 3, 4, 5, 6, 7);

    first.finish();

    node.deviceInfo.awaitFree(1, 2, 3, 4, 5, 6, 7);
    assertThat(second.awaitServed(0)).containsEntry(NPU, names(0));
    assertThat(node.deviceInfo.history()).noneMatch(version -> version.free().contains(0));
  }

  @Test
  void whatThePluginLeavesIsAllThatTheVendorsNeedsToTakeOver() throws Exception {
    node.server910().serve();
    BoundPod steered = node.bind("steered", 0, 1);
    steered.run();
    node.kubelet().ignorePreferences();
    BoundPod aliased = node.bind("aliased", 2, 3);
    aliased.run();
    aliased.awaitServed(2, 3);
    steered.awaitServed(0, 1);
    node.deviceInfo.edit(SEPARATED, names(4));
    node.deviceInfo.awaitFree(5, 6, 7);

    node.plugin.signal(PluginProcess.Signal.TERM);

    assertThat(node.plugin.awaitExit(PATIENCE)).isZero();
    DeviceInfo left = node.deviceInfo.current();
    assertThat(left.hasValidCheckCode()).isTrue();
    assertThat(left.free()).containsExactly(5, 6, 7);
    assertThat(left.data()).containsEntry(SEPARATED, names(4));
    assertThat(steered.annotations())
        .containsAllEntriesOf(
            Map.of(REAL, names(0, 1), KUBELET_IDS, names(0, 1), PREDICATE_TIME, SERVED));
    assertThat(aliased.annotations())
        .containsAllEntriesOf(
            Map.of(REAL, names(2, 3), KUBELET_IDS, names(6, 7), PREDICATE_TIME, SERVED));
    assertThat(node.kubelet().devicePlugins().resolve("Ascend910.sock")).doesNotExist();
  }

  private BoundPod leftByVendor(String name, List<String> kubeletIds, int... chips) {
    BoundPod pod =
        node.pod(name)
            .placedOn(chips)
            .annotated(
                Map.of(
                    PREDICATE_TIME,
                    SERVED,
                    REAL,
                    names(chips),
                    KUBELET_IDS,
                    String.join(",", kubeletIds)))
            .bind();
    pod.runFromBefore(kubeletIds, chips);
    return pod;
  }

  private List<String> podsWrittenTo() {
    return node.requests().stream()
        .filter(request -> request.isWrite() && request.resource().startsWith("pods"))
        .map(AuditLog.Request::name)
        .toList();
  }
}
