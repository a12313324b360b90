package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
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
    library.setLost(1, true);
    simulated.setLost(new PhysicalId(1), true);

    assertThat(answers(simulated)).isEqualTo(answers(real));
  }

  @ParameterizedTest
  @MethodSource("io.npukit.dcmi.SimulatedDriver#machines")
  void splitsChipsAsTheNativeDriverDoes(String machine) throws Exception {
    SimulatedLibrary library = rig.install(machine);
    Driver real = rig.open();
    value(real.scan());
    SimulatedDriver simulated = SimulatedDriver.of(machine);
    List<String> templates = new ArrayList<>(library.machine().templates(1));
    templates.add("vir99");
    ChipAddress chip = rig.address(1);
    Random random = new Random(1);

    for (int step = 0; step < 500; step++) {
      VnpuId id = new VnpuId(115 + random.nextInt(10));
      String template = templates.get(random.nextInt(templates.size()));
      OptionalInt group =
          random.nextBoolean() ? OptionalInt.empty() : OptionalInt.of(random.nextInt(5));
      if (random.nextBoolean()) {
        assertThat(simulated.createVnpu(chip, id, template, group))
            .isEqualTo(real.createVnpu(chip, id, template, group));
      } else {
        assertThat(simulated.destroyVnpu(chip, id)).isEqualTo(real.destroyVnpu(chip, id));
      }
      assertThat(simulated.vnpus(chip)).isEqualTo(real.vnpus(chip));
    }
    assertThat(simulated.reset(chip)).isEqualTo(real.reset(chip));
  }

  @ParameterizedTest
  @MethodSource("io.npukit.dcmi.SimulatedDriver#machines")
  void resetsAsTheNativeDriverDoes(String machine) throws Exception {
    SimulatedLibrary library = rig.install(machine);
    Driver real = rig.open();
    SimulatedDriver simulated = SimulatedDriver.of(machine);
    List<Chip> chips = value(real.scan()).chips();
    for (Chip chip : chips) {
      library.raise(chip.physicalId().value(), CODE.value());
      simulated.raise(chip.physicalId(), CODE);
      library.setProcessCount(chip.physicalId().value(), 1);
      simulated.setProcessCount(chip.physicalId(), 1);
    }

    assertThat(simulated.reset(rig.address(1))).isEqualTo(real.reset(rig.address(1)));
    assertThat(simulated.resetOutOfBand(rig.address(0)))
        .isEqualTo(real.resetOutOfBand(rig.address(0)));

    for (Chip chip : chips) {
      assertThat(simulated.hasBooted(chip.address())).isEqualTo(real.hasBooted(chip.address()));
      assertThat(simulated.health(chip.address())).isEqualTo(real.health(chip.address()));
    }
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
      answers.add(driver.vnpus(chip.address()));
      answers.add(driver.hasBooted(chip.address()));
      answers.add(driver.brotherCard(chip.address()));
    }
    return answers;
  }
}
