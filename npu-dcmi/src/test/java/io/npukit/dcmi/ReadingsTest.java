package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.failed;
import static io.npukit.dcmi.Rig.value;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_CHIPS;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_FUNCTIONS;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingsTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void sizesAreReadAndAnImpossibleOneFails() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    Driver driver = rig.open();
    library.answer("dcmi_get_device_hbm_info", 1, -1);

    assertThat(value(driver.aiCoreCount(rig.address(0)))).isEqualTo(32);
    assertThat(value(driver.hbmMegabytes(rig.address(0)))).isEqualTo(32768);
    assertThat(driver.hbmMegabytes(rig.address(1))).isInstanceOf(Reading.Failed.class);
  }

  @Test
  void healthIsTheWorstActiveFaultOfThatChipAlone() throws Exception {
    SimulatedLibrary library = rig.install("A3-16");
    Driver driver = rig.open();
    library.raiseQuietly(3, 0x80E01801L, 1);
    library.raiseQuietly(3, 0x40F84E00L, 3);
    library.raiseQuietly(3, 0, 0);

    assertThat(value(driver.health(rig.address(3)))).isEqualTo(Severity.CRITICAL);
    assertThat(value(driver.faultCodes(rig.address(3))))
        .containsExactlyInAnyOrder(FaultCode.parse("80E01801"), FaultCode.parse("40F84E00"));
    assertThat(value(driver.health(rig.address(2)))).isEqualTo(Severity.NONE);
    library.recoverQuietly(3, 0x40F84E00L);
    assertThat(value(driver.health(rig.address(3)))).isEqualTo(Severity.MINOR);
  }

  @Test
  void aHealthOfAllOnesIsALostChipAndAnyOtherUnlistedOneIsCritical() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    library.answer(Binding.HEALTH, 0, 0xFFFFFFFFL);
    library.answer(Binding.HEALTH, 1, 4);
    Driver driver = rig.open();

    assertThat(driver.health(rig.address(0))).isEqualTo(failed(Binding.HEALTH, -8008));
    assertThat(value(driver.health(rig.address(1)))).isEqualTo(Severity.CRITICAL);
  }

  @ParameterizedTest
  @CsvSource({"0, true", "6, true", "1, false", "3, false", "8, false", "99, false"})
  void aPortIsHealthyWhenItWorksOrIsInitialising(int state, boolean healthy) throws Exception {
    rig.install("A2-8").answer(Binding.NETWORK_HEALTH, 1, state);

    assertThat(value(rig.open().networkHealthy(rig.address(1)))).isEqualTo(healthy);
  }

  @Test
  void theFullestAnswersFitWithRoomForALargerLayout() throws Exception {
    SimulatedLibrary library = rig.install("300I-Pro-4");
    library.send("grow 512");
    library.setProcessCount(1, 64);
    library.setVnpuCount(1, 32);
    IntStream.rangeClosed(1, 128).forEach(code -> library.raiseQuietly(1, code, 1));
    Driver driver = rig.open();

    assertThat(value(driver.scan()).chips()).hasSize(4);
    assertThat(value(driver.processCount(rig.address(1)))).isEqualTo(64);
    assertThat(value(driver.vnpus(rig.address(1)))).hasSize(32);
    assertThat(value(driver.faultCodes(rig.address(1)))).hasSize(128);
    assertThat(library.violations()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 1025})
  void aCountThatDoesNotFitItsBufferIsAFailure(int count) throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    Driver driver = rig.open();
    library.answer(ALL_FUNCTIONS, ALL_CHIPS, count);

    assertThat(driver.scan()).isEqualTo(failed(Binding.CARD_LIST, -8005));
    assertThat(driver.faultCodes(rig.address(0))).isEqualTo(failed(Binding.FAULT_CODES, -8005));
    assertThat(driver.processCount(rig.address(0))).isEqualTo(failed(Binding.PROCESSES, -8005));
    assertThat(driver.vnpus(rig.address(0))).isEqualTo(failed(Binding.DEVICE_INFO, -8005));
  }

  @Test
  void unsupportedIsRememberedForThatChipAndFunctionOnly() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    library.fail(Binding.DEVICE_INFO, 0, -8255);
    library.trace();
    Driver driver = rig.open();

    for (int i = 0; i < 3; i++) {
      assertThat(driver.vnpus(rig.address(0)))
          .isEqualTo(new Reading.Unsupported<>(Binding.DEVICE_INFO));
    }
    assertThat(library.callCount(Binding.DEVICE_INFO)).isEqualTo(1);
    assertThat(value(driver.vnpus(rig.address(1)))).isEmpty();
    assertThat(value(driver.processCount(rig.address(0)))).isZero();
  }

  @Test
  void otherErrorsAreNeverRemembered() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    library.fail(Binding.HEALTH, 0, -8002);
    Driver driver = rig.open();

    assertThat(driver.health(rig.address(0)).describe())
        .isEqualTo("dcmi_get_device_health returned -8002 (not permitted)");
    library.restore(Binding.HEALTH, 0);
    assertThat(value(driver.health(rig.address(0)))).isEqualTo(Severity.NONE);
  }
}
