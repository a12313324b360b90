package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.Telemetry.ChipProcess;
import io.npukit.dcmi.Telemetry.Ddr;
import io.npukit.dcmi.Telemetry.Ecc;
import io.npukit.dcmi.Telemetry.Hbm;
import io.npukit.dcmi.Telemetry.HccsBandwidth;
import io.npukit.dcmi.Telemetry.HccsCounters;
import io.npukit.dcmi.Telemetry.HccsRate;
import io.npukit.dcmi.Telemetry.Model;
import io.npukit.dcmi.Telemetry.PcieBandwidth;
import io.npukit.dcmi.Telemetry.SioErrors;
import io.npukit.dcmi.Telemetry.Spread;
import io.npukit.dcmi.Telemetry.VnpuUsage;
import io.npukit.testkit.dcmi.SimulatedChip;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each reading of each product, against the table in docs/testing.md. */
class TelemetryTest {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({
    "300I-16, watts vector ddr processes",
    "310B-1, watts vector ddr",
    "300I-Duo-8, watts vector ddr processes",
    "310P-high-4, watts vector ddr processes",
    "200I-SoC-1, vector ddr",
    "910-8, watts ddr processes network hbm hbmRate ecc",
    "A2-8, watts vector overall cube processes network hbm hbmRate ecc mainboard hccs hccsRates pcie",
    "A2-PCIe-8, watts vector overall cube processes network hbm hbmRate ecc mainboard pcie",
    "300I-A2-2, watts vector overall cube processes hbm hbmRate ecc mainboard pcie",
    "A3-16, watts vector overall cube processes network hbm hbmRate ecc mainboard hccs hccsRates sio",
    "unknown-family-2, watts vector processes"
  })
  void everyChipGivesItsOwnValuesAndNothingThatItLacksWhetherScannedOrNot(
      String machine, String has) throws Exception {
    SimulatedLibrary library = rig.install(machine);
    library.send("grow 512");
    library.machine().physicalIds().forEach(chip -> library.setProcessCount(chip, 2));
    Driver driver = rig.open();
    List<String> present = List.of((Readings.UNIVERSAL + " " + has).split(" "));

    for (boolean scanned : List.of(false, true)) {
      if (scanned) {
        value(driver.rescan());
      }
      for (SimulatedChip chip : library.machine().chips()) {
        Map<String, Object> expected = expected(chip);
        expected.keySet().retainAll(present);
        assertThat(Readings.supported(driver.telemetry(), rig.address(chip.physicalId())))
            .as("chip %d, scanned: %s", chip.physicalId(), scanned)
            .containsOnlyKeys(present)
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void rawUnitsBecomeExactDecimals() throws Exception {
    rig.install("A2-8");
    Telemetry telemetry = rig.open().telemetry();

    assertThat(value(telemetry.watts(rig.address(0)))).isEqualTo(75.3);
    assertThat(value(telemetry.volts(rig.address(2)))).isEqualTo(0.82);
  }

  @Test
  void theTwoVersionsAreToldApart() throws Exception {
    rig.install("910-4").send("grow 512");
    Telemetry telemetry = rig.open().telemetry();

    assertThat(value(telemetry.interfaceVersion())).isEqualTo("24.1.0");
    assertThat(value(telemetry.driverVersion())).isEqualTo("24.1.0.3");
  }

  @Test
  void faultsKeepTheDriversOrder() throws Exception {
    SimulatedLibrary library = rig.install("A2-8");
    List<Long> codes = List.of(0x80E01801L, 7L, 0x80C98008L, 3L);
    codes.forEach(code -> library.raiseQuietly(1, code, 1));
    library.setLinkUp(1, false);
    Telemetry telemetry = rig.open().telemetry();

    assertThat(value(telemetry.faultCodes(rig.address(1)))).map(FaultCode::value).isEqualTo(codes);
    assertThat(value(telemetry.health(rig.address(1)))).isEqualTo(Severity.MINOR);
    assertThat(value(telemetry.networkHealthy(rig.address(1)))).isFalse();
  }

  @Test
  void processesComeWithTheirPidsAndBytes() throws Exception {
    SimulatedLibrary library = rig.install("A2-8");
    library.addProcess(3, 4_194_303, 60L << 30);
    library.addProcess(3, 17, 0);
    Telemetry telemetry = rig.open().telemetry();

    assertThat(value(telemetry.processes(rig.address(3))))
        .containsExactly(new ChipProcess(4_194_303, 60L << 30), new ChipProcess(17, 0));
    assertThat(value(telemetry.processes(rig.address(2)))).isEmpty();
  }

  @Test
  void eachVnpuHasItsOwnUsageAndAMissingOneFails() throws Exception {
    SimulatedLibrary library = rig.install("300I-Duo-8");
    library.send("grow 512");
    library.createVnpu(1, 116, "vir02");
    library.createVnpu(1, 117, "vir04");
    Telemetry telemetry = rig.open().telemetry();

    assertThat(value(telemetry.vnpuUsage(rig.address(1), new VnpuId(116))))
        .isEqualTo(new VnpuUsage(2, 19, 6L << 20, 116_000));
    assertThat(value(telemetry.vnpuUsage(rig.address(1), new VnpuId(117))))
        .isEqualTo(new VnpuUsage(4, 20, 12L << 20, 117_000));
    assertThat(telemetry.vnpuUsage(rig.address(1), new VnpuId(118)))
        .isEqualTo(Rig.failed(Binding.DEVICE_INFO, -8001));
  }

  @Test
  void countersAreUnsigned() throws Exception {
    SimulatedLibrary library = rig.install("A3-16");
    library.answer(SimulatedLibrary.HCCS_COUNTERS_64, 0, -1);
    library.answer(SimulatedLibrary.SIO_ERRORS, 0, 65_535);
    library.answer("dcmi_get_device_ecc_info", 0, 4_000_000_000L);
    Telemetry telemetry = rig.open().telemetry();
    ChipAddress chip = rig.address(0);

    assertThat(Long.toUnsignedString(value(telemetry.hccsCounters(chip)).get(0).sent()))
        .isEqualTo("18446744073709551615");
    assertThat(value(telemetry.sioErrors(chip)).sent()).isEqualTo(65_535);
    assertThat(value(telemetry.hbmEcc(chip)).singleBitErrors()).isEqualTo(4_000_000_000L);
  }

  private Map<String, Object> expected(SimulatedChip chip) {
    int p = chip.physicalId();
    int first = p - rig.address(p).index();
    int tenths =
        switch (chip.family()) {
          case "310", "310B" -> 81 + p;
          case "310P" -> 421 + 10 * first;
          default -> 753 + 10 * p;
        };
    int ddr = Map.of("310", 7759, "310B", 15609, "310P", 21527).getOrDefault(chip.family(), 15000);
    int hbm = chip.family().equals("910") || chip.name().equals("910B4") ? 32768 : 65536;
    Map<String, Object> values = new HashMap<>();
    values.put("model", new Model(chip.name(), "Ascend", "V1"));
    values.put(
        "die", "A00000pp-0B0000pp-00C000pp-000D00pp-0000E0pp".replace("pp", "%02X".formatted(p)));
    values.put("serial", "SN" + (1000 + first));
    values.put("mainboard", chip.family().equals("A3") ? 0x18 : 0x02);
    values.put("health", Severity.NONE);
    values.put("faults", List.of());
    values.put("network", true);
    values.put("celsius", 40 + p);
    values.put("watts", Double.valueOf(tenths + "e-1"));
    values.put("volts", Double.valueOf((80 + p) + "e-2"));
    values.put("megahertz", 1000 + 10 * p);
    values.putAll(Map.of("aiCore", 10 + p, "vector", 30 + p, "overall", 50 + p, "cube", 70 + p));
    values.put("hbmRate", 5 + p);
    values.put("ddr", new Ddr(ddr + p, 1000 + 100 * p));
    values.put("hbm", new Hbm(hbm, 3000 + 100 * p, 35 + p, 20 + p));
    values.put("ecc", new Ecc(p % 2 == 0, 300 + p, 200 + p, 600 + p, 500 + p, 120 + p, 100 + p));
    values.put("processes", List.of(process(100 * p), process(100 * p + 1)));
    values.put("hccs", links().mapToObj(link -> counters(link, 100 * p + link)).toList());
    values.put(
        "hccsRates",
        new HccsBandwidth(
            Readings.WINDOW,
            7 * p + 3.5,
            7 * p + 3.9375,
            links()
                .mapToObj(link -> new HccsRate(link, p + link / 8.0, p + link / 8.0 + 0.0625))
                .toList()));
    values.put(
        "pcie",
        new PcieBandwidth(
            spread(p + 3),
            spread(p + 6),
            spread(p + 9),
            spread(p + 12),
            spread(p + 15),
            spread(p + 18)));
    values.put("sio", new SioErrors(700 + p, 800 + p));
    return values;
  }

  private static IntStream links() {
    return IntStream.rangeClosed(1, 7);
  }

  private static ChipProcess process(int offset) {
    return new ChipProcess(4000 + offset, (256L + offset) << 20);
  }

  private static HccsCounters counters(int link, int offset) {
    return new HccsCounters(link, 7_000_000_000L + offset, 8_000_000_000L + offset, offset);
  }

  private static Spread spread(int min) {
    return new Spread(min, min + 2, min + 1);
  }
}
