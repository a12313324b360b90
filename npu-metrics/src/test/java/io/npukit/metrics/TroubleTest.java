package io.npukit.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.dcmi.SimulatedHccnTool;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.metrics.Scrape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TroubleTest {
  private static final String TEMPERATURE = "npu_chip_info_temperature";
  private static final String THERMOMETER = "dcmi_get_device_temperature";

  @TempDir Path root;

  @Test
  void aFailedOrImpossibleReadingDropsJustItsSeriesAndCountsAnError() throws IOException {
    try (Bench bench = new Bench(root, "910-4")) {
      bench.eventually(page -> assertThat(page.find("npu_chip_info_hbm_used_memory")).hasSize(4));

      bench.library.fail("dcmi_get_device_hbm_info", 1, -8005);
      bench.library.answer(THERMOMETER, 2, -276);

      bench.eventually(
          page -> {
            assertThat(page.values("npu_chip_info_hbm_used_memory"))
                .containsExactly(3000.0, 3200.0, 3300.0);
            assertThat(page.values(TEMPERATURE)).containsExactly(40.0, 41.0, 43.0);
            assertThat(page.find("npu_chip_info_hbm_utilization")).hasSize(4);
            assertThat(failing(page)).containsExactly("hbm", "temperature");
          });
      bench.library.restore(THERMOMETER, 2);
      bench.eventually(page -> assertThat(page.find(TEMPERATURE)).hasSize(4));
    }
  }

  @Test
  void aHungReadingIsDroppedAndShownAndHoldsUpNeitherHealthNorMoreThreads() throws IOException {
    try (Bench bench = new Bench(root, "910-4")) {
      bench.eventually(page -> assertThat(page.find(TEMPERATURE)).hasSize(4));

      bench.library.hang(THERMOMETER, SimulatedLibrary.ALL_CHIPS);
      bench.eventually(page -> assertThat(bench.library.hungCalls()).isEqualTo(4));
      bench.library.raise(3, 0x80E18402L);

      bench.eventually(
          page -> {
            assertThat(page.find(TEMPERATURE)).isEmpty();
            assertThat(page.values("npukit_chip_available")).containsExactly(1.0, 1.0, 1.0, 0.0);
            assertThat(page.values("npu_chip_info_health_status"))
                .containsExactly(1.0, 1.0, 1.0, 0.0);
            assertThat(page.values("npukit_driver_stuck_calls", "function", THERMOMETER))
                .containsExactly(4.0);
            assertThat(page.values("npukit_driver_stalls_total", "function", THERMOMETER).get(0))
                .isGreaterThan(8);
          });
      assertThat(bench.library.hungCalls()).isEqualTo(4);
      bench.library.release(THERMOMETER, SimulatedLibrary.ALL_CHIPS);
      bench.eventually(page -> assertThat(page.find(TEMPERATURE)).hasSize(4));
    }
  }

  @Test
  void faultsShowByTheirCodesLevelAndReason() throws IOException {
    try (Bench bench = new Bench(root, "910-4")) {
      bench.library.raise(1, 0x80E18402L);
      bench.library.raise(1, 0x80CB8001L);

      bench.eventually(
          page -> {
            assertThat(page.series())
                .filteredOn(it -> it.name().startsWith("npu_chip_info_error_code"))
                .extracting(it -> (long) it.value())
                .containsExactlyInAnyOrder(0x80E18402L, 0x80CB8001L);
            assertThat(page.find("npu_chip_info_error_code_1", "id", "1")).hasSize(1);
            assertThat(page.values("npukit_chip_fault_level")).containsExactly(0.0, 8.0, 0.0, 0.0);
            assertThat(
                    page.find(
                        "npukit_chip_fault", "id", "1", "code", "80CB8001", "level", "RestartNPU"))
                .hasSize(1);
            assertThat(
                    page.find(
                        "npukit_chip_unavailable", "availability", "withdrawn", "reason", "fault"))
                .hasSize(1);
            assertThat(page.values("machine_unhealthy_npu_nums")).containsExactly(1.0);
          });
    }
  }

  @Test
  void aLostChipKeepsItsNameAndShowsItsCodeButNoOldValue() throws IOException {
    try (Bench bench = new Bench(root, "300I-Pro-4")) {
      bench.eventually(page -> assertThat(page.find(TEMPERATURE)).hasSize(4));

      bench.library.setLost(2, true);

      bench.eventually(
          page -> {
            assertThat(page.values(TEMPERATURE)).containsExactly(40.0, 41.0, 43.0);
            assertThat(page.find("npu_chip_info_health_status", "id", "2")).isEmpty();
            assertThat(page.find("npu_chip_info_name", "id", "2", "name", "310P3-Ascend-V1"))
                .hasSize(1);
            assertThat(page.values("npu_chip_info_error_code", "id", "2"))
                .containsExactly((double) 0x40F84E00);
            assertThat(page.values("machine_unknown_npu_nums")).containsExactly(1.0);
          });
      bench.library.setLost(2, false);
      bench.eventually(
          page -> assertThat(page.values("machine_healthy_npu_nums")).containsExactly(4.0));
    }
  }

  @Test
  void aChipThatIsUnidentifiedAtFirstIsShownAllTheSame() throws IOException {
    try (Bench bench =
        new Bench(root, "910-4", library -> library.fail("dcmi_get_device_die_v2", 1, -8005))) {
      bench.eventually(
          page -> {
            assertThat(page.values(TEMPERATURE, "vdie_id", "")).containsExactly(41.0);
            assertThat(failing(page)).containsExactly("die_id");
          });
    }
  }

  @Test
  void aFailingToolCostsOnlyTheNetworksSeriesAndAMissingOneIsNoError() throws IOException {
    try (Bench bench = new Bench(root, "300T-2")) {
      bench.eventually(page -> assertThat(page.find("npu_chip_optical_temp")).hasSize(2));

      Files.delete(root.resolve("usr/local/Ascend/driver/tools/hccn_tool"));
      bench.eventually(page -> assertThat(page.find("npu_chip_optical_temp")).isEmpty());
      SimulatedHccnTool.install(root, "#!/bin/sh\necho 'link status: UP'; [ \"$2\" = 0 ]\n");

      bench.eventually(
          page -> {
            assertThat(page.find("npu_chip_info_link_status"))
                .extracting(it -> it.labels().get("id"))
                .containsExactly("0");
            assertThat(page.find(TEMPERATURE)).hasSize(2);
            assertThat(failing(page)).hasSize(6).allMatch(reading -> reading.startsWith("hccn_"));
          });
    }
  }

  @Test
  void theFileOfGroupsIsFollowedLive() throws IOException {
    try (Bench bench = new Bench(root, "300T-2")) {
      bench.eventually(page -> assertThat(page.find("npu_chip_info_hbm_used_memory")).hasSize(2));
      Path file = root.resolve("usr/local/metricConfiguration.json");

      Files.writeString(file, "[{\"metricsGroup\": \"hbm\", \"state\": \"OFF\"}]");
      bench.eventually(page -> assertThat(page.find("npu_chip_info_hbm_used_memory")).isEmpty());
      Files.delete(file);

      bench.eventually(page -> assertThat(page.find("npu_chip_info_hbm_used_memory")).hasSize(2));
    }
  }

  @Test
  void aBrokenDriverIsNotCountedAsNoChips() throws IOException {
    try (Bench bench =
        new Bench(root, "910-4", it -> it.fail("dcmi_init", SimulatedLibrary.ALL_CHIPS, -8005))) {
      bench.eventually(
          page ->
              assertThat(page.values("npukit_driver_condition", "condition", "broken"))
                  .containsExactly(1.0));

      assertThat(bench.scrape().find("machine_npu_nums")).isEmpty();
    }
  }

  private static List<String> failing(Scrape page) {
    return page.find("npukit_reading_errors_total").stream()
        .filter(it -> it.value() > 0)
        .map(it -> it.labels().get("reading"))
        .toList();
  }
}
