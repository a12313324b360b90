package io.npukit.e2e.volcano;

import static io.npukit.e2e.volcano.Recorded.PREDICATE_TIME;
import static io.npukit.e2e.volcano.Recorded.REAL;
import static io.npukit.e2e.volcano.Recorded.SERVED;
import static io.npukit.e2e.volcano.Recorded.VISIBLE;
import static io.npukit.e2e.volcano.Waits.eventually;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.dcmi.SimulatedVnpu;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.ContainerRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A pod gets a vNPU for as long as it lives, and no other vNPU is touched. */
class DynamicVnpuIT {
  private static final String CORES = "huawei.com/npu-core";

  @RegisterExtension final VolcanoNode node = new VolcanoNode();

  @ParameterizedTest
  @CsvSource({
    "310P-sparse-4, vir01 vir02 vir02_1c vir04",
    "310P-sparse-4, vir04_3c vir04_3c_ndvpp vir04_4c_dvpp",
    "A2-8-910B2, vir06_1c_16g vir12_3c_32g",
    "A2-8, vir05_1c_16g vir10_3c_32g",
    "A2-8-910B4, vir05_1c_8g vir10_3c_16g vir10_3c_16g_nm vir10_4c_16g_m"
  })
  void eachTemplateIsMadeOnTheChipThatTheSchedulerNames(String machine, String list)
      throws Exception {
    start(machine);
    List<String> templates = List.of(list.split(" "));
    for (String template : templates) {
      int chip = List.of(0, 2, 3, 5).get(templates.indexOf(template));
      int id = 100 + 16 * chip;

      Allocation answer = slice("pod" + chip, chip, template).run();

      assertThat(answer.env())
          .containsEntry(VISIBLE, "" + id)
          .containsEntry("ASCEND_RUNTIME_OPTIONS", "VIRTUAL");
      assertThat(node.driver().vnpus())
          .anyMatch(it -> it.id() == id && it.chip() == chip && it.template().equals(template));
    }
  }

  @Test
  void aVnpuIsAnnotatedSparedWhileInUseAndGoneAfterItsPodButAnAdminsStays() throws Exception {
    node.machine("310P-sparse-4", identity()).driver().createVnpu(0, 100, "vir01");
    start();
    BoundPod brief = slice("brief", 0, "vir02");
    BoundPod stuck = slice("stuck", 2, "vir02");
    BoundPod silent = slice("silent", 3, "vir02");
    List.of(stuck, silent, brief).forEach(BoundPod::run);
    eventually(() -> assertThat(brief.annotations().get(REAL)).matches("Ascend310P-2c-101-0_\\d"));
    assertThat(brief.annotations()).containsEntry(PREDICATE_TIME, SERVED);
    node.deviceInfo.awaitFree(5);

    node.driver().setVnpuUsed(132, true);
    stuck.finish();
    brief.finish();
    awaitVnpus(100, 132, 148);

    node.driver().setVnpuUsed(132, false);
    awaitVnpus(100, 148);
    node.deviceInfo.awaitFree(2, 5);
  }

  @Test
  void aWholeChipWaitsForTheVnpuOfAnEndedPodButNotForAnAdmins() throws Exception {
    node.machine("310P-sparse-4", identity()).driver().createVnpu(2, 132, "vir01");
    start();
    BoundPod before = slice("before", 0, "vir04");
    before.run();
    before.finish();

    BoundPod whole = claiming("whole", "0,3", 16);
    assertThat(whole.run().env()).containsEntry(VISIBLE, "0,3");
    whole.awaitServed(0, 3);
    assertRefused(claiming("taken", "2", 8), "NoNPUResource");
    assertRefused(slice("on-whole", 3, "vir01"), "NPUSegmentFailed");
    awaitVnpus(132);
  }

  @Test
  void aLivePodsVnpuExistsAgainUnderItsIdBeforeThePluginRegistersAfterAReboot() throws Exception {
    start("310P-sparse-4");
    BoundPod first = slice("first", 0, "vir02");
    first.run();
    slice("second", 0, "vir04").run();
    first.remove();
    awaitVnpus(101);

    node.kill();
    node.driver().forgetVnpus();
    start();

    assertThat(node.driver().vnpus())
        .singleElement()
        .matches(it -> it.id() == 101 && it.template().equals("vir04"));
  }

  @Test
  void onTakeoverTheVnpuThatALivePodNamesBecomesOurs() throws Exception {
    node.machine("310P-sparse-4", identity()).driver().createVnpu(0, 100, "vir02");
    node.driver().createVnpu(0, 101, "vir02");
    BoundPod old = slice("old", 0, "vir02");
    old.annotate(Map.of(REAL, "Ascend310P-2c-101-0_1", PREDICATE_TIME, SERVED));
    Map<String, String> env = Map.of(VISIBLE, "101", "ASCEND_RUNTIME_OPTIONS", "VIRTUAL");
    node.kubelet()
        .seed(
            old.id(),
            old.containers(),
            Map.of("main", Allocation.ofEnv(List.of("npu-core-30", "npu-core-31"), env)));
    old.setPhase("Running");
    start();
    eventually(() -> assertThat(node.stateFolder().resolve("vnpus.json")).exists());

    node.driver().raise(0, 0x80E18402L);
    node.kubelet()
        .awaitList(
            CORES,
            list -> list.unhealthyIds().size() == 8 && list.unhealthyIds().contains("npu-core-31"));
    old.remove();

    awaitVnpus(100);
  }

  @Test
  void aTemplateOfASimilarChipOrAFailingDriverIsRefusedInTheSchedulersWords() throws Exception {
    start("A2-8-910B4-1");

    assertRefused(slice("small-memory", 0, "vir05_1c_8g"), "NPUSegmentFailed");
    assertRefused(slice("nowhere", 9, "vir05_1c_16g"), "NoNPUResource");
    BoundPod unplaced =
        node.pod("unplaced").containers(ContainerRequest.app("main", CORES, 5)).bind();
    unplaced.run();
    eventually(() -> assertThat(unplaced.annotations()).containsEntry(CORES, "0-vir05_1c_16g"));

    node.driver().fail("dcmi_create_vdevice", 1, -8005);
    assertRefused(slice("unlucky", 1, "vir05_1c_16g"), "NPUSegmentFailed");
    node.deviceInfo.awaitFree(1, 2, 3, 4, 5, 6, 7);
  }

  private void start(String machine) throws IOException {
    node.machine(machine, identity());
    start();
  }

  private void start() throws IOException {
    node.launch("-volcanoType=true", "-presetVirtualDevice=false");
    node.kubelet().awaitList(CORES, list -> !list.healthyIds().isEmpty());
  }

  private BoundPod slice(String name, int chip, String template) {
    return claiming(name, chip + "-" + template, Integer.parseInt(template.substring(3, 5)));
  }

  private BoundPod claiming(String name, String claim, int cores) {
    return node.pod(name)
        .placedBlindly()
        .containers(ContainerRequest.app("main", CORES, cores))
        .annotated(Map.of(CORES, claim, PREDICATE_TIME, "1"))
        .bind();
  }

  private void awaitVnpus(Integer... ids) {
    eventually(
        () ->
            assertThat(node.driver().vnpus())
                .map(SimulatedVnpu::id)
                .containsExactlyInAnyOrder(ids));
  }

  private static void assertRefused(BoundPod pod, String word) {
    assertThat(pod.assertRefused()).contains(word);
    pod.reportRejected();
  }
}
