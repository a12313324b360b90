package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.ids;
import static io.npukit.e2e.volcano.DeviceInfo.CONFIG;
import static io.npukit.e2e.volcano.DeviceInfo.SEPARATED;
import static io.npukit.e2e.volcano.Recorded.CONFIGURATION;
import static io.npukit.e2e.volcano.Recorded.KUBELET_IDS;
import static io.npukit.e2e.volcano.Recorded.NODE_IP;
import static io.npukit.e2e.volcano.Recorded.NO_SUPER_POD;
import static io.npukit.e2e.volcano.Recorded.PREDICATE_TIME;
import static io.npukit.e2e.volcano.Recorded.REAL;
import static io.npukit.e2e.volcano.Recorded.SERVED;
import static io.npukit.e2e.volcano.Recorded.configurationV7;
import static io.npukit.e2e.volcano.Recorded.deviceList;
import static io.npukit.e2e.volcano.Recorded.envs;
import static io.npukit.e2e.volcano.Recorded.faults;
import static io.npukit.e2e.volcano.Recorded.names;
import static io.npukit.e2e.volcano.Waits.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.DeviceList;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The plugin goes through the runs that were {@linkplain Recorded recorded} from the vendor's. */
class RecordedTracesIT {
  @RegisterExtension final VolcanoNode node = new VolcanoNode();

  @Test
  void aTrainingServerWritesWhatTheVendorsPluginWrites() throws Exception {
    node.server910().kubelet().ignorePreferences();
    node.serve("-serverId=podUID");

    assertIdle("Ascend910", 0, 1, 2, 3, 4, 5, 6, 7);
    assertNodeMetadata(
        Map.of(
            "mind-cluster/npu-chip-memory", "32G",
            "node.kubernetes.io/npu.chip.name", "910ProB",
            "servertype", "Ascend910-32"));

    BoundPod job8 = node.bind("job8", 0, 1, 2, 3, 4, 5, 6, 7);
    // The first is the answer of v3.0, the second that of v7.3.
    assertThat(job8.run().env()).isIn(envs("0,1,2,3,4,5,6,7"), envs("7,6,5,4,3,2,1,0"));
    assertAnnotated(job8, names(0, 1, 2, 3, 4, 5, 6, 7), 0, 1, 2, 3, 4, 5, 6, 7);
    job8.remove();

    BoundPod job2 = node.bind("job2", 0, 1);
    assertThat(job2.run()).isEqualTo(Allocation.ofEnv(ids(7, 6), envs("0,1")));
    assertAnnotated(job2, names(6, 7), 0, 1);
    assertPublished(
        node.deviceInfo.awaitFree(2, 3, 4, 5, 6, 7), deviceList("Ascend910", 2, 3, 4, 5, 6, 7));

    BoundPod job1 = node.bind("job1", 2);
    assertThat(job1.run()).isEqualTo(Allocation.ofEnv(ids(5), envs("2")));
    assertAnnotated(job1, names(5), 2);
    BoundPod job4 = node.bind("job4", 4, 5, 6, 7);
    assertThat(job4.run()).isEqualTo(Allocation.ofEnv(ids(4, 3, 2, 1), envs("4,5,6,7")));
    assertAnnotated(job4, names(1, 2, 3, 4), 4, 5, 6, 7);
    job1.remove();
    job4.remove();
    node.deviceInfo.awaitFree(2, 3, 4, 5, 6, 7);

    assertFaultOfChip0(ids(6, 7), List.of(2, 3, 4, 5, 6, 7));
  }

  @Test
  void anInferenceServerWritesWhatTheVendorsPluginWrites() throws Exception {
    node.machine("310P-sparse-4", UnaryOperator.identity()).kubelet().ignorePreferences();
    node.serve();

    assertIdle("Ascend310P", 0, 2, 3, 5);
    assertNodeMetadata(
        Map.of("node.kubernetes.io/npu.chip.name", "310P3", "servertype", "Ascend310P-8"));

    BoundPod job2 = node.bind("job2", 0, 2);
    List<String> kubeletIds = List.of("Ascend310P-5", "Ascend310P-3");
    assertThat(job2.run()).isEqualTo(Allocation.ofEnv(kubeletIds, envs("0,2")));
    assertThat(job2.awaitServed(0, 2))
        .isEqualTo(
            Map.of(
                "huawei.com/Ascend310P",
                "Ascend310P-0,Ascend310P-2",
                PREDICATE_TIME,
                SERVED,
                REAL,
                "Ascend310P-0,Ascend310P-2",
                KUBELET_IDS,
                "Ascend310P-3,Ascend310P-5"));
    assertPublished(node.deviceInfo.awaitFree(3, 5), deviceList("Ascend310P", 3, 5));

    assertFaultOfChip0(kubeletIds, List.of(3, 5));
  }

  @Test
  void aChipWithoutALinkStaysFreeAndIsListedAsTheVendorListsIt() throws Exception {
    node.server910().serve();
    BoundPod job1 = node.bind("job1", 0);
    job1.run();
    // By default the server ID is that of v3.0, and the rest adds to it what v7.3 does.
    String configuration = job1.awaitServed(0).get(CONFIGURATION);
    assertThat(configuration).isEqualTo(configurationV7("job1", NODE_IP, 0));

    node.driver().setLinkUp(5, false);
    node.deviceInfo.await(info -> assertThat(info.networkUnhealthy()).containsExactly(5));
    node.driver().raise(5, 0x81078603L);

    DeviceInfo info = node.deviceInfo.await(each -> assertThat(each.config()).contains("81078603"));
    Map<String, String> expected = deviceList("Ascend910", 1, 2, 3, 4, 5, 6, 7);
    expected.put(NPU + "-NetworkUnhealthy", names(5));
    expected.put(
        NPU + "-Fault",
        faults("CardNetworkUnhealthy", names(5), "PreSeparateNPU", "81078603", faultTime(info)));
    assertPublished(info, expected);
    assertThat(node.kubelet().allocatable(NPU)).isEqualTo(8);
  }

  private void assertIdle(String type, int... chips) {
    DeviceInfo idle = node.deviceInfo.current();
    assertThat(Admin.strings(node.deviceInfo.object(), "metadata", "labels"))
        .isEqualTo(Map.of("mx-consumer-cim", "true"));
    assertThat(node.deviceInfo.object().getAsJsonObject("metadata").has("ownerReferences"))
        .isFalse();
    assertThat(idle.data())
        .containsOnlyKeys("Description", CONFIG, SEPARATED)
        .containsEntry(SEPARATED, "");
    assertPublished(idle, deviceList(type, chips));
  }

  private void assertNodeMetadata(Map<String, String> labels) {
    boolean networked = node.type().equals("Ascend910");
    String devices =
        node.driver().machine().physicalIds().stream()
            .sorted()
            .map(
                chip ->
                    "\"%s-%s\":{\"IP\":\"%s\",\"SuperDeviceID\":0}"
                        .formatted(node.type(), chip, networked ? Recorded.address(chip) : ""))
            .collect(joining(",", "{", "}"));
    eventually(
        () -> {
          Map<String, String> annotations = node.annotations();
          annotations.remove("node.alpha.kubernetes.io/ttl"); // The controller manager's.
          assertThat(annotations)
              .isEqualTo(
                  Map.of(
                      "baseDeviceInfos",
                      devices,
                      "serverIndex",
                      "-2",
                      "serverType",
                      "",
                      "superPodID",
                      "-2"));
          assertThat(node.labels()).isEqualTo(labels);
        });
  }

  private static void assertAnnotated(BoundPod pod, String kubeletIds, int... chips) {
    assertThat(pod.awaitServed(chips))
        .isEqualTo(
            Map.of(
                NPU, names(chips),
                PREDICATE_TIME, SERVED,
                REAL, names(chips),
                KUBELET_IDS, kubeletIds,
                CONFIGURATION, configurationV7(pod.id().name(), pod.id().uid(), chips)));
  }

  /**
   * Differs from the recording in one point: the free list loses a chip, to equal the idle count.
   */
  private void assertFaultOfChip0(List<String> idsOfItsPod, List<Integer> recordedFree) {
    node.driver().raise(0, SEPARATE);

    DeviceInfo info = node.deviceInfo.awaitUnhealthy(0);
    assertThat(info.free()).isSubsetOf(recordedFree).isSorted().hasSize(recordedFree.size() - 1);
    String chip = names(node.type(), 0);
    Map<String, String> expected =
        deviceList(node.type(), info.free().stream().mapToInt(id -> id).toArray());
    expected.put(node.resource() + "-Unhealthy", chip);
    expected.put(
        node.resource() + "-Fault",
        faults("CardUnhealthy", chip, "SeparateNPU", "80E18402", faultTime(info)));
    assertPublished(info, expected);
    DeviceList list =
        node.kubelet().awaitList(node.resource(), each -> !each.unhealthyIds().isEmpty());
    assertThat(list.unhealthyIds()).hasSize(1).isSubsetOf(idsOfItsPod);
  }

  private static void assertPublished(DeviceInfo info, Map<String, String> deviceList) {
    assertRecent(Instant.ofEpochSecond(info.updateTime()));
    assertThat(info.config())
        .isEqualTo(DeviceInfo.config(deviceList, info.updateTime(), NO_SUPER_POD));
  }

  private static long faultTime(DeviceInfo info) {
    Matcher time = Pattern.compile("fault_time\\\\\":(\\d+)").matcher(info.config());
    assertThat(time.find()).as(info.config()).isTrue();
    long millis = Long.parseLong(time.group(1));
    assertRecent(Instant.ofEpochMilli(millis));
    return millis;
  }

  private static void assertRecent(Instant time) {
    assertThat(Duration.between(time, Instant.now()).abs()).isLessThan(Duration.ofMinutes(2));
  }
}
