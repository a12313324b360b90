package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.failed;
import static io.npukit.dcmi.Rig.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.Telemetry.ChipProcess;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SimulatedTelemetryTest {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @MethodSource("io.npukit.dcmi.SimulatedDriver#machines")
  void hasTheReadingsThatTheLibraryHasForTheSameMachine(String machine) throws Exception {
    rig.install(machine);
    Telemetry library = rig.open().telemetry();
    Telemetry simulated = SimulatedDriver.of(machine).telemetry();

    Map<String, Object> first = Readings.supported(simulated, rig.address(0));
    Map<String, Object> second = Readings.supported(simulated, rig.address(1));
    assertThat(first.keySet()).isEqualTo(Readings.supported(library, rig.address(0)).keySet());
    assertThat(first.get("die")).isNotEqualTo(second.get("die"));
    assertThat(first.get("celsius")).isNotEqualTo(second.get("celsius"));
  }

  @Test
  void followsTheDriversFaultsProcessesLossAndEnd() {
    SimulatedDriver driver = SimulatedDriver.of("910-4");
    Telemetry telemetry = driver.telemetry();
    Chip chip = value(driver.scan()).chips().get(1);

    driver.raise(chip.physicalId(), new FaultCode(7));
    driver.setProcessCount(chip.physicalId(), 2);
    assertThat(value(telemetry.faultCodes(chip.address()))).containsExactly(new FaultCode(7));
    assertThat(value(telemetry.processes(chip.address())))
        .map(ChipProcess::pid)
        .containsExactly(4100, 4101);
    driver.setLost(chip.physicalId(), true);
    assertThat(telemetry.celsius(chip.address()))
        .isEqualTo(failed("dcmi_get_device_temperature", -8012));
    driver.close();
    assertThat(Readings.of(telemetry, chip.address()).values())
        .hasOnlyElementsOfType(Reading.Stalled.class);
  }

  @Test
  void aVnpuHasTheCoresOfItsTemplate() {
    SimulatedDriver driver = SimulatedDriver.of("300I-Duo-8");
    ChipAddress chip = value(driver.scan()).chips().get(0).address();
    value(driver.createVnpu(chip, new VnpuId(100), "vir04_3c", OptionalInt.empty()));

    assertThat(value(driver.telemetry().vnpuUsage(chip, new VnpuId(100))).aiCores()).isEqualTo(4);
    assertThat(driver.telemetry().vnpuUsage(chip, new VnpuId(101)))
        .isEqualTo(failed(Binding.DEVICE_INFO, -8001));
  }

  @Test
  void aChipWithVnpusHasNoBandwidth() {
    SimulatedDriver driver = SimulatedDriver.of("A2-8");
    ChipAddress chip = value(driver.scan()).chips().get(0).address();
    value(driver.createVnpu(chip, new VnpuId(100), "vir05_1c_16g", OptionalInt.empty()));

    assertThat(Readings.supported(driver.telemetry(), chip))
        .containsKey("hccs")
        .doesNotContainKeys("hccsRates", "pcie");
  }
}
