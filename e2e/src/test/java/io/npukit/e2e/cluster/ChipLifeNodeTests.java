package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.TestCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Dynamic vNPUs and resets under a real kubelet, on an A2 driver of their own. */
abstract class ChipLifeNodeTests {
  private static final String FOLDER = "/usr/local/Ascend/a2";
  private static final String CORES = "huawei.com/npu-core";
  private static final int VNPU_MAJOR = 0xf1;

  private final TestCluster cluster;
  private final GuestPlugin plugin;

  ChipLifeNodeTests(TestCluster cluster, GuestPlugin plugin) {
    this.cluster = cluster;
    this.plugin = plugin;
  }

  @Test
  void aVnpuIsGoneAfterItsPodAndAFaultyIdleGroupIsResetAndServesAgain() throws IOException {
    try (SimulatedLibrary library = SimulatedLibrary.create("A2-8")) {
      library.placeVnpuDevices("/dev", VNPU_MAJOR);
      cluster.node().copyIn(library.directory(), FOLDER);
    }
    plugin.startForVolcanoOn(
        FOLDER, "-presetVirtualDevice=false -hotReset=2 -stateDir=/var/lib/npukit-a2");
    try {
      awaitAllCores();
      assertSliceOfChip3("before");

      cluster.inGuest("echo raise 3 80e18005 2 >> " + FOLDER + "/libdcmi.control");
      patiently("the reset")
          .until(() -> pluginSaid("Resetting the chips [0, 1, 2, 3, 4, 5, 6, 7]"));
      patiently("the chips to return").until(() -> lastVerdictOnChip3().endsWith("is healthy."));
      awaitAllCores();
      assertSliceOfChip3("after");
    } finally {
      plugin.terminate();
    }
  }

  private void assertSliceOfChip3(String name) {
    Pod pod = new PodManifest(cluster, name).slice(Pod.MAIN, 5, "3-vir05_1c_16g").create();
    pod.awaitPhase("Running");
    pod.main().awaitReport();
    assertThat(pod.main().visibleChips()).containsExactly(148);
    assertThat(pod.main().devices())
        .contains("/dev/davinci148 f1:94")
        .noneMatch(it -> it.startsWith("/dev/davinci3 "));

    cluster.plane().kubectl("delete", "pod", name);

    patiently("the vNPU to go")
        .until(() -> cluster.node().run("test -e /dev/vdavinci148").status() != 0);
  }

  private void awaitAllCores() {
    String path = "-o=jsonpath={.status.allocatable." + CORES.replace(".", "\\.") + "}";
    patiently("160 cores")
        .until(
            () ->
                cluster.plane().kubectl("get", "node", cluster.node().name(), path).equals("160"));
  }

  private boolean pluginSaid(String text) {
    return cluster.inGuest("cat /share/plugin.log").contains(text);
  }

  private String lastVerdictOnChip3() {
    return cluster.inGuest("grep 'Chip 3 is ' /share/plugin.log | tail -n 1");
  }
}
