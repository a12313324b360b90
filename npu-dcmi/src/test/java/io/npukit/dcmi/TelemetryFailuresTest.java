package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.failed;
import static io.npukit.dcmi.Rig.value;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_CHIPS;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_FUNCTIONS;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.Telemetry.Ddr;
import io.npukit.dcmi.Telemetry.HccsCounters;
import io.npukit.dcmi.Telemetry.Unit;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What telemetry makes of old drivers, refusals and answers that cannot be true. */
class TelemetryFailuresTest {
  private static final String ALL_RATES = "dcmi_get_device_multi_utilization_rate";
  private static final String ONE_RATE = "dcmi_get_device_utilization_rate";
  private static final String HCCS = "dcmi_get_hccs_link_bandwidth_info";
  private static final String PCIE = "dcmi_get_pcie_link_bandwidth_info";

  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({
    "A2-8, celsius, dcmi_get_device_temperature, -275, -276",
    "A2-8, watts, dcmi_get_device_power_info, 0, -1",
    "300I-Pro-4, watts, dcmi_mcu_get_power_info, 0, -1",
    "A2-8, volts, dcmi_get_device_voltage, 0x7FFFFFFE, 0x7FFFFFFF",
    "A2-8, volts, dcmi_get_device_voltage, 0, 0xFFFFFFFF",
    "A2-8, megahertz, dcmi_get_device_frequency, 0x7FFFFFFE, 0x7FFFFFFF",
    "A2-8, aiCore, dcmi_get_device_multi_utilization_rate, 100, 101",
    "910-4, aiCore, dcmi_get_device_utilization_rate:ai-core, 0, 0xFFFFFFFF",
    "910-4, hbmRate, dcmi_get_device_utilization_rate:hbm, 100, 101",
    "A2-8, mainboard, dcmi_get_mainboard_id, 0, 0xFFFFFFFF",
    "910-4, ddr, dcmi_get_device_memory_info_v3, 15001, 15002",
    "A2-8, hbm, dcmi_get_device_hbm_info, 3100, 3099",
    "A2-8, hbm, dcmi_get_device_hbm_info:celsius, 0, -1",
    "A2-8, processes, dcmi_get_device_resource_info, 1024, 1025",
    "A2-8, hccsRates, dcmi_get_hccs_link_bandwidth_info, 0, -1"
  })
  void anImpossibleValueFailsThatReadingOfThatChipAlone(
      String machine, String reading, String function, long possible, long impossible)
      throws Exception {
    SimulatedLibrary library = rig.install(machine);
    Telemetry telemetry = scanned();

    library.answer(function, 1, impossible);
    Map<String, Reading<?>> readings = Readings.of(telemetry, rig.address(1));
    assertThat(readings.remove(reading)).isEqualTo(failed(function.replaceAll(":.*", ""), -8005));
    assertThat(readings.values()).noneMatch(Reading.Failed.class::isInstance);
    assertThat(Readings.supported(telemetry, rig.address(0))).containsKey(reading);

    library.answer(function, 1, possible);
    assertThat(Readings.supported(telemetry, rig.address(1))).containsKey(reading);
  }

  @Test
  void impossibleProcessesAndVnpuLoadsFail() throws Exception {
    SimulatedLibrary library = rig.install("300I-Pro-4");
    library.addProcess(0, -1, 1);
    library.addProcess(1, 1, -1);
    library.createVnpu(0, 100, "vir02");
    library.answer(SimulatedLibrary.VNPU_USAGE, 0, 101);
    Telemetry telemetry = scanned();

    assertThat(telemetry.processes(rig.address(0))).isEqualTo(failed(Binding.PROCESSES, -8005));
    assertThat(telemetry.processes(rig.address(1))).isEqualTo(failed(Binding.PROCESSES, -8005));
    assertThat(telemetry.vnpuUsage(rig.address(0), new VnpuId(100)))
        .isEqualTo(failed(Binding.DEVICE_INFO, -8005));
  }

  @Test
  void aLostChipFailsEveryReadingUntilItReturns() throws Exception {
    SimulatedLibrary library = rig.install("A2-8");
    Telemetry telemetry = scanned();
    Map<String, Object> before = Readings.supported(telemetry, rig.address(2));

    library.setLost(2, true);
    Map<String, Reading<?>> lost = Readings.of(telemetry, rig.address(2));
    assertThat(before.keySet())
        .isNotEmpty()
        .allMatch(name -> lost.get(name) instanceof Reading.Failed);
    library.setLost(2, false);
    assertThat(Readings.supported(telemetry, rig.address(2))).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"300I-16", "300I-Duo-8", "910-4", "A2-8", "A3-16"})
  void whatAFamilyLacksIsNeverAsked(String machine) throws Exception {
    SimulatedLibrary library = rig.install(machine);
    Telemetry telemetry = scanned();
    Set<String> supported = Readings.supported(telemetry, rig.address(0)).keySet();

    // On a chip of which nothing is remembered, any call would now show as a failure.
    library.fail(ALL_FUNCTIONS, ALL_CHIPS, -8009);
    Readings.of(telemetry, rig.address(2))
        .forEach(
            (name, reading) ->
                assertThat(reading)
                    .as(name)
                    .isInstanceOf(
                        supported.contains(name)
                            ? Reading.Failed.class
                            : Reading.Unsupported.class));
    assertThat(telemetry.vnpuUsage(rig.address(2), new VnpuId(132)))
        .isInstanceOf(machine.contains("Duo") ? Reading.Failed.class : Reading.Unsupported.class);
  }

  @ParameterizedTest
  @CsvSource({"0x28, 0", "0x29, 0", "0x69, 0", "0x30, 1"})
  void networkHealthIsNotAskedOfA2BoardsWithoutRoce(int board, int calls) throws Exception {
    SimulatedLibrary library = rig.install("A2-8");
    library.answer("dcmi_get_device_board_info", 0, board);
    library.trace();

    assertThat(scanned().networkHealthy(rig.address(0)))
        .isInstanceOf(calls == 0 ? Reading.Unsupported.class : Reading.Value.class);
    assertThat(library.callCount(Binding.NETWORK_HEALTH)).isEqualTo(calls);
  }

  @Test
  void aRecentDriverGivesAllRatesInOneCall() throws Exception {
    SimulatedLibrary library = rig.install("A3-16");
    library.trace();

    assertThat(scanned().utilization(rig.address(1)).values())
        .map(Rig::value)
        .containsExactly(11, 31, 51, 71);
    assertThat(library.callCount(ALL_RATES)).isEqualTo(1);
    assertThat(library.callCount(ONE_RATE)).isZero();
  }

  @Test
  void singleRatesHaveTheirOwnOutcomesAndOnlyTheUnsupportedKindIsRemembered() throws Exception {
    SimulatedLibrary library = rig.install("A2-8", ALL_RATES);
    library.fail(SimulatedLibrary.CUBE_RATE, 1, -8255);
    library.fail(SimulatedLibrary.VECTOR_RATE, 1, -8006);
    Telemetry telemetry = scanned();

    assertThat(telemetry.utilization(rig.address(1)))
        .isEqualTo(
            Map.of(
                Unit.AI_CORE,
                new Reading.Value<>(11),
                Unit.VECTOR,
                failed(ONE_RATE, -8006),
                Unit.OVERALL,
                new Reading.Value<>(51),
                Unit.CUBE,
                new Reading.Unsupported<>(ONE_RATE)));
    library.restore(ALL_FUNCTIONS, ALL_CHIPS);
    assertThat(telemetry.utilization(rig.address(1)))
        .containsEntry(Unit.VECTOR, new Reading.Value<>(31))
        .containsEntry(Unit.CUBE, new Reading.Unsupported<>(ONE_RATE));
    assertThat(value(telemetry.utilization(rig.address(2)).get(Unit.CUBE))).isEqualTo(72);
    assertThat(value(telemetry.hbmUtilization(rig.address(1)))).isEqualTo(6);
  }

  @Test
  void anOldDriverGivesDdrUseAsAPercentageOfTheSize() throws Exception {
    SimulatedLibrary library = rig.install("910-4", "dcmi_get_device_memory_info_v3");
    library.answer("dcmi_get_memory_info", 1, 101);
    Telemetry telemetry = scanned();

    assertThat(value(telemetry.ddr(rig.address(0)))).isEqualTo(new Ddr(15_000, 2_250));
    assertThat(telemetry.ddr(rig.address(1))).isEqualTo(failed("dcmi_get_memory_info", -8005));
  }

  @Test
  void theModelComesFromTheOldCallIfTheNewOneFails() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    library.fail("dcmi_get_device_chip_info_v2", ALL_CHIPS, -8005);

    assertThat(value(scanned().model(rig.address(0))).name()).isEqualTo("910A");
  }

  @ParameterizedTest
  @ValueSource(ints = {-8255, -8001})
  void hccsCountersFallBackTo32UnsignedBits(int code) throws Exception {
    rig.install("A2-8").fail(SimulatedLibrary.HCCS_COUNTERS_64, 1, code);

    assertThat(value(scanned().hccsCounters(rig.address(1))))
        .hasSize(7)
        .endsWith(
            new HccsCounters(7, 7_000_000_107L - (1L << 32), 8_000_000_107L - (1L << 32), 107));
  }

  @Test
  void anUnsupportedCommandDisablesNoOtherOfTheSameFunction() throws Exception {
    SimulatedLibrary library = rig.install("A3-16");
    library.fail(SimulatedLibrary.SIO_ERRORS, 0, -8255);
    Driver driver = rig.open();
    ChipAddress chip = rig.address(0);

    assertThat(driver.telemetry().sioErrors(chip)).isInstanceOf(Reading.Unsupported.class);
    assertThat(value(driver.telemetry().hccsCounters(chip))).hasSize(7);
    assertThat(value(driver.vnpus(chip))).isEmpty();
  }

  @Test
  void bandwidthIsUnsupportedOnlyWhileTheChipHasVnpus() throws Exception {
    SimulatedLibrary library = rig.install("A2-8");
    Telemetry telemetry = scanned();

    library.setVnpuCount(0, 1);
    assertThat(Readings.of(telemetry, rig.address(0)))
        .containsEntry("hccsRates", new Reading.Unsupported<>(HCCS))
        .containsEntry("pcie", new Reading.Unsupported<>(PCIE));
    library.setVnpuCount(0, 0);
    assertThat(Readings.supported(telemetry, rig.address(0))).containsKeys("hccsRates", "pcie");
  }

  @Test
  void aRefusalOnAWholeChipIsAFailure() throws Exception {
    rig.install("A2-8").fail(PCIE, 0, -8002);

    assertThat(scanned().pcieBandwidth(rig.address(0), Readings.WINDOW))
        .isEqualTo(failed(PCIE, -8002));
  }

  @Test
  void aClosedDriverMeasuresNothing() throws Exception {
    rig.install("910-4");
    Driver driver = rig.open();
    value(driver.scan());
    Telemetry telemetry = driver.telemetry();
    driver.close();

    assertThat(Readings.of(telemetry, rig.address(0)).values())
        .hasOnlyElementsOfType(Reading.Stalled.class);
    assertThat(telemetry.driverVersion()).isInstanceOf(Reading.Stalled.class);
  }

  private Telemetry scanned() throws DriverException {
    Driver driver = rig.open();
    value(driver.scan());
    return driver.telemetry();
  }
}
