package io.npukit.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.npukit.testkit.metrics.Scrape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ProductsTest {
  private static final String PRODUCT = "npu_chip_info_product_type";

  @TempDir Path root;

  static Stream<Arguments> products() {
    return Stream.of(
        product("300I-16", 0, p -> new ExpectedValues(p, (81 + p) / 10.0).vector().ddr(7759)),
        product(
            "310B-1",
            0,
            p -> new ExpectedValues(p, (81 + p) / 10.0).vector().ddr(15_609).noProcesses()),
        product("300I-Duo-8", 4, p -> card310P(p, p - p % 2)),
        product("310P-sparse-4", 4, p -> card310P(p, p)),
        product("910-8", 8, p -> training(p).ddr(15_000).hbm(32_768).roce()),
        product("A2-8", 8, p -> training(p).allRates().hbm(65_536).hccs(1).pcie().roce()),
        product("300I-A2-2", 2, p -> training(p).allRates().hbm(32_768).pcie()),
        product("A3-16", 8, p -> training(p).allRates().hbm(65_536).hccs(1).sio().roce()),
        product("A3-8", 4, p -> training(p).allRates().hbm(65_536).hccs(2).sio().roce()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("products")
  void eachChipHasJustItsProductsMetricsWithItsOwnValues(
      String machine, int cards, IntFunction<ExpectedValues> expected) throws IOException {
    try (Bench bench = new Bench(root, machine)) {
      List<Integer> chips = bench.library.machine().physicalIds();
      bench.eventually(
          page -> {
            chips.forEach(p -> assertThat(valuesOf(page, p)).isEqualTo(expected.apply(p).all));
            assertThat(page.values("machine_npu_nums")).containsExactly((double) chips.size());
            assertThat(page.values("machine_healthy_npu_nums"))
                .containsExactly((double) chips.size());
            assertThat(page.values("machine_card_nums"))
                .isEqualTo(cards == 0 ? List.of() : List.of((double) cards));
            assertThat(page.values("npukit_reading_errors_total")).containsOnly(0.0);
          });
    }
  }

  @Test
  void theLabelsAreTheVendors() throws IOException {
    Map<String, String> chip =
        Map.of(
            "id", "0",
            "vdie_id", "A0000000-0B000000-00C00000-000D0000-0000E000",
            "pcie_bus_info", "0000:C1:00.0",
            "namespace", "",
            "pod_name", "",
            "container_name", "");
    try (Bench bench = new Bench(root, "910-8")) {
      bench.eventually(
          page -> {
            assertThat(labels(page, "npu_chip_info_utilization"))
                .containsExactly(with(chip, "model_name", "910ProB-Ascend-V1"));
            assertThat(labels(page, "npu_chip_info_name"))
                .containsExactly(with(chip, "name", "910ProB-Ascend-V1"));
            assertThat(
                    page.find("npu_chip_info_serial_number", "id", "3", "serial_number", "SN1003"))
                .hasSize(1);
            assertThat(
                    page.values(
                        "node_base_info", "exporterVersion", "v1", "driverVersion", "24.1.0"))
                .containsExactly(1.0);
            assertThat(page.values("npu_exporter_version_info", "exporterVersion", "v1"))
                .containsExactly(1.0);
          });
    }
  }

  private static List<Map<String, String>> labels(Scrape page, String name) {
    return page.find(name, "id", "0").stream().map(Scrape.Series::labels).toList();
  }

  private static Map<String, String> with(Map<String, String> labels, String name, String value) {
    Map<String, String> more = new TreeMap<>(labels);
    more.put(name, value);
    return more;
  }

  private static Map<String, Double> valuesOf(Scrape page, int chip) {
    Map<String, Double> values = new TreeMap<>();
    for (Scrape.Series series : page.series()) {
      if (!series.name().startsWith("npukit_") && ("" + chip).equals(series.labels().get("id"))) {
        String kind = series.labels().getOrDefault("pcie_bw_type", "");
        assertThat(values.put((series.name() + " " + kind).strip(), series.value())).isNull();
      }
    }
    return values;
  }

  private static Arguments product(String machine, int cards, IntFunction<ExpectedValues> values) {
    return arguments(machine, cards, values);
  }

  private static ExpectedValues training(int p) {
    return new ExpectedValues(p, (753 + 10 * p) / 10.0);
  }

  private static ExpectedValues card310P(int p, int firstOfCard) {
    return new ExpectedValues(p, (421 + 10 * firstOfCard) / 10.0)
        .vector()
        .ddr(21_527)
        .put(PRODUCT, 1);
  }
}
