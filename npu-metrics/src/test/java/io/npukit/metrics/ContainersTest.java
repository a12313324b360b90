package io.npukit.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Tenant;
import io.npukit.testkit.metrics.Scrape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContainersTest {
  @TempDir Path root;

  @Test
  void aChipsOneContainerLabelsItsSeriesAndGetsThoseOfAContainer() throws IOException {
    try (Bench bench = new Bench(root, "910-8")) {
      bench.tenants.add(tenant("train", 2, Optional.empty()));
      bench.library.addProcess(2, 77, 3 << 19);
      bench.library.addProcess(2, 77, 1 << 20);
      String[] pod = {
        "id", "2", "namespace", "team", "pod_name", "train", "container_name", "main"
      };

      bench.eventually(
          page -> {
            assertThat(page.values("npu_chip_info_temperature", pod)).containsExactly(42.0);
            assertThat(page.values("container_npu_utilization")).containsExactly(12.0);
            assertThat(page.values("container_npu_total_memory", pod)).containsExactly(32_768.0);
            assertThat(page.values("container_npu_used_memory", pod)).containsExactly(3200.0);
            assertThat(page.values("npu_chip_info_process_info_num", pod)).containsExactly(2.0);
            assertThat(
                    page.values(
                        "npu_chip_info_process_info",
                        "process_id",
                        "77",
                        "container_name",
                        "team_train_main",
                        "container_id",
                        ""))
                .containsExactly(2.5);
          });
      assertThat(bench.scrape().find("npu_container_info"))
          .singleElement()
          .satisfies(
              info ->
                  assertThat(info.labels())
                      .containsOnlyKeys(
                          "npuID",
                          "model_name",
                          "vdie_id",
                          "pcie_bus_info",
                          "namespace",
                          "pod_name",
                          "container_name",
                          "containerID",
                          "containerName")
                      .containsAllEntriesOf(
                          Map.of("npuID", "2", "containerName", "team_train_main")));

      bench.tenants.clear();

      assertThat(bench.scrape().series())
          .noneMatch(it -> it.labels().containsValue("train") || it.name().contains("container"));
    }
  }

  @Test
  void aSharedChipNamesNoPodAndAnyNameStaysText() throws IOException {
    try (Bench bench = new Bench(root, "300I-Pro-4")) {
      String odd = "a\"} 1\nup{x=\"\\";
      bench.tenants.add(tenant("one", 0, Optional.empty()));
      bench.tenants.add(tenant("two", 0, Optional.empty()));
      bench.tenants.add(tenant(odd, 1, Optional.empty()));

      bench.eventually(
          page -> {
            assertThat(
                    page.values(
                        "npu_chip_info_utilization", "pod_name", "not_displayed_for_multi_pod"))
                .containsExactly(10.0);
            assertThat(page.values("container_npu_total_memory")).containsExactly(21_528.0);
            assertThat(page.find("npu_container_info"))
                .extracting(it -> it.labels().get("pod_name"))
                .containsExactly(odd);
          });
    }
  }

  @Test
  void eachHeldVnpuOfA310PHasSeriesOfItsOwnAndItsChipStillOnlyOne() throws IOException {
    try (Bench bench = new Bench(root, "300I-Pro-4")) {
      bench.library.createVnpu(1, 116, "vir02");
      bench.library.createVnpu(1, 117, "vir01");
      bench.library.createVnpu(1, 118, "vir01");
      bench.tenants.add(tenant("small", 1, Optional.of(new VnpuId(116))));
      bench.tenants.add(tenant("tiny", 1, Optional.of(new VnpuId(117))));
      Map<String, String> labels =
          Map.of(
              "id",
              "1",
              "model_name",
              "310P3-Ascend-V1",
              "v_dev_id",
              "116",
              "aicore_count",
              "2.00",
              "namespace",
              "team",
              "pod_name",
              "small",
              "container_name",
              "main",
              "is_virtual",
              "true");

      bench.eventually(
          page -> {
            assertThat(page.find("vnpu_pod_aicore_utilization"))
                .hasSize(2)
                .contains(new Scrape.Series("vnpu_pod_aicore_utilization", labels, 19));
            assertThat(page.values("vnpu_pod_total_memory", "pod_name", "small"))
                .containsExactly(6_291_456.0);
            assertThat(page.values("vnpu_pod_used_memory", "pod_name", "tiny"))
                .containsExactly(117_000.0);
            assertThat(page.find("npu_container_info")).hasSize(2);
            assertThat(page.find("npu_chip_info_utilization")).hasSize(4);
            assertThat(page.find("container_npu_utilization")).isEmpty();
            assertThat(page.values("machine_npu_nums")).containsExactly(6.0);
          });
    }
  }

  private static Tenant tenant(String pod, int chip, Optional<VnpuId> vnpu) {
    return new Tenant(new PodName("team", pod), "main", new PhysicalId(chip), vnpu);
  }
}
