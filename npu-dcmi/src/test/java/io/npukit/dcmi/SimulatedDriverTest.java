package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SimulatedDriverTest {
  private static final FaultCode CODE = FaultCode.parse("80E01801");

  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @MethodSource("io.npukit.dcmi.SimulatedDriver#machines")
  void answersAsTheNativeDriverDoesOnTheSameMachine(String machine) throws Exception {
    SimulatedLibrary library = rig.install(machine);
    Driver real = rig.open();
    SimulatedDriver simulated = SimulatedDriver.of(machine);
    assertThat(simulated.scan()).isEqualTo(real.scan());

    library.raise(0, CODE.value());
    simulated.raise(new PhysicalId(0), CODE);
    library.setLinkUp(0, false);
    simulated.setLinkUp(new PhysicalId(0), false);
    library.setDeviceIp(0, "10.1.2.3");
    simulated.setDeviceIp(new PhysicalId(0), "10.1.2.3");
    library.setLost(1, true);
    simulated.setLost(new PhysicalId(1), true);

    assertThat(answers(simulated)).isEqualTo(answers(real));
  }

  @Test
  void sendsAnEventForEachChangeOfAFault() {
    SimulatedDriver driver = SimulatedDriver.of("910-8");
    List<FaultEvent> events = new ArrayList<>();
    value(driver.subscribe(events::add));

    for (int i = 0; i < 2; i++) {
      driver.raise(new PhysicalId(3), CODE);
    }
    driver.clear(new PhysicalId(3), CODE);

    assertThat(events)
        .extracting(event -> event.chip().value(), FaultEvent::kind)
        .containsExactly(tuple(3, FaultEvent.Kind.RAISED), tuple(3, FaultEvent.Kind.RECOVERED));
  }

  @Test
  void unknownMachinesAndChipsAreRefusedWithTheChoices() {
    assertThatThrownBy(() -> SimulatedDriver.of("910"))
        .hasMessageContainingAll("910-8", "300I-Duo-8");
    assertThatThrownBy(() -> SimulatedDriver.of("a2-8").setLost(new PhysicalId(8), true))
        .hasMessageContaining("0 to 7");
  }

  private static List<Reading<?>> answers(Driver driver) {
    List<Reading<?>> answers = new ArrayList<>();
    answers.add(driver.subscribe(event -> {}));
    for (Chip chip : value(driver.rescan()).chips()) {
      answers.add(driver.health(chip.address()));
      answers.add(driver.faultCodes(chip.address()));
      answers.add(driver.networkHealthy(chip.address()));
      answers.add(driver.deviceIp(chip.address()));
      answers.add(driver.superPod(chip.address()));
      answers.add(driver.processCount(chip.address()));
      answers.add(driver.aiCoreCount(chip.address()));
      answers.add(driver.hbmMegabytes(chip.address()));
      answers.add(driver.vnpuCount(chip.address()));
    }
    return answers;
  }
}
