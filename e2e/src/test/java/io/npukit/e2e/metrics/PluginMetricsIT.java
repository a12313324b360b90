package io.npukit.e2e.metrics;

import static io.npukit.e2e.metrics.Pages.holders;
import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.ids;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_CHIPS;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_FUNCTIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.e2e.life.Admin;
import io.npukit.e2e.life.SideBySide;
import io.npukit.e2e.plugin.Rig;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PluginMetricsIT {
  private static final String TEMPERATURE = "npu_chip_info_temperature";

  @RegisterExtension final Rig rig = new Rig();
  private final Admin admin = new Admin(rig);

  @Test
  @SideBySide
  void aChipCarriesItsPodsNamesThroughAKubeletRestartAndUntilThePodEnds() throws Exception {
    rig.node("910-8");
    admin.runningPod("trainer", 3);
    Pages pages = new Pages(Rig.portOf(rig.start()));
    pages.eventually(page -> assertThat(holders(page)).containsExactly("3 team/trainer/main"));

    rig.kubelet.stop();
    rig.library.answer("dcmi_get_device_temperature", 3, 77);
    pages.eventually(page -> assertThat(page.values(TEMPERATURE, "id", "3")).containsExactly(77.0));
    assertThat(holders(pages.now())).containsExactly("3 team/trainer/main");
    rig.kubelet.restart();
    pages.eventually(page -> assertThat(rig.kubelet.registrations()).hasSize(2));
    assertThat(holders(pages.now())).containsExactly("3 team/trainer/main");

    rig.kubelet.release("team/trainer");
    pages.eventually(page -> assertThat(page.find(TEMPERATURE, "pod_name", "")).hasSize(8));
  }

  @Test
  @SideBySide
  void allocationsIllegalPlacementsAndResetsAreCounted() throws Exception {
    Pages pages = new Pages(Rig.portOf(rig.serve910("-hotReset=2")));
    rig.library.neverBoot(ALL_CHIPS);
    rig.library.raise(0, 0x80CB8001L);
    pages.eventually(
        page -> {
          assertThat(page.values("npukit_resets_total", "result", "accepted")).containsExactly(1.0);
          assertThat(page.find("npukit_chip_unavailable", "reason", "resetting")).hasSize(4);
          assertThat(page.values(TEMPERATURE)).containsExactly(44.0, 45.0, 46.0, 47.0);
          assertThat(page.values("machine_npu_nums")).containsExactly(8.0);
        });
    assertThatThrownBy(() -> rig.kubelet.allocate(NPU, ids(0))).hasMessageContaining("reset");
    rig.library.setBootTime(ALL_CHIPS, Duration.ZERO);
    rig.kubelet.awaitAllocatable(NPU, 8);

    rig.kubelet.allocate(NPU, ids(0, 1));
    rig.kubelet.allocate(NPU, ids(3, 4));

    pages.eventually(
        page -> {
          assertThat(page.values("npukit_allocations_total")).containsExactly(2.0, 1.0);
          assertThat(page.values("npukit_illegal_placements_total")).containsExactly(1.0, 0.0);
          assertThat(page.values("npukit_allocation_duration_seconds_count")).containsExactly(3.0);
          assertThat(page.find(TEMPERATURE)).hasSize(8);
        });
  }

  @Test
  @SideBySide
  void aDriverThatHangsInEveryCallFailsNoScrape() throws Exception {
    Pages pages = new Pages(Rig.portOf(rig.serve910()));
    pages.eventually(page -> assertThat(page.find(TEMPERATURE)).hasSize(8));

    rig.library.hang(ALL_FUNCTIONS, ALL_CHIPS);
    pages.eventually(
        page -> {
          assertThat(page.values("npukit_driver_stuck_calls")).anyMatch(calls -> calls > 0);
          assertThat(page.find("npukit_chip_unavailable", "reason", "not_answering")).hasSize(8);
        });
    rig.library.release(ALL_FUNCTIONS, ALL_CHIPS);

    pages.eventually(
        page -> {
          assertThat(page.values("npukit_driver_stuck_calls")).containsOnly(0.0);
          assertThat(page.values("npukit_chip_available")).containsOnly(1.0);
          assertThat(page.find(TEMPERATURE)).hasSize(8);
        });
  }
}
