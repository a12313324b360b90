package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.failed;
import static io.npukit.dcmi.Rig.value;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_CHIPS;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.dcmi.SimulatedReset;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResetsTest {
  private static final String ATTACH = "dcmi_rescan_soc";

  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({
    "300I-16, 5, 5, 5",
    "300I-Pro-4, 2, 2, 2",
    "300I-Duo-8, 3, 2, 2 3",
    "300T-2, 1, 1, 1",
    "910-8, 4, 4, 4 5 6 7",
    "A2-8, 3, 3, 0 1 2 3 4 5 6 7",
    "A2-16, 3, 3, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15",
    "A2-PCIe-8, 3, 3, 3",
    "300I-A2-2, 1, 1, 1",
    "A3-16, 11, 11, 2 3 10 11",
    "A3-8, 3, 3, 2 3"
  })
  void aResetTakesDownTheProductsGroup(String machine, int chip, int called, String chips)
      throws Exception {
    List<Integer> group = Stream.of(chips.split(" ")).map(Integer::valueOf).toList();
    SimulatedLibrary library = rig.install(machine);
    library.neverBoot(ALL_CHIPS);
    Driver driver = rig.open();
    value(driver.scan());

    assertThat(value(driver.reset(rig.address(chip)))).isTrue();

    assertThat(library.resets()).containsExactly(new SimulatedReset(called, true, group, false));
    assertThat(notBooted(library, driver)).isEqualTo(group);
    assertThat(driver.health(rig.address(chip))).isEqualTo(failed(Binding.HEALTH, -8012));
    library.setBootTime(ALL_CHIPS, Duration.ZERO);
    assertThat(notBooted(library, driver)).isEmpty();
  }

  @Test
  void aChipIsBackWhenItsBootTimeHasPassed() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    library.setBootTime(0, Duration.ofMillis(20));
    library.setBootTime(1, Duration.ofHours(1));
    Driver driver = rig.open();

    value(driver.reset(rig.address(0)));

    Rig.await().until(() -> notBooted(library, driver).equals(List.of(1)));
    assertThat(value(driver.rescan()).gaps()).hasSize(1);
  }

  @Test
  void aResetEndsProcessesAndTheFaultsThatDoNotSurviveIt() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    library.setProcessCount(1, 2);
    List.of(1, 4).forEach(chip -> library.raise(chip, 0x80E01801L));
    library.raise(1, 0x80C98008L);
    library.surviveResets(1, 0x80C98008L);
    Driver driver = rig.open();

    value(driver.reset(rig.address(0)));

    assertThat(library.resets()).singleElement().matches(SimulatedReset::killedProcess);
    assertThat(value(driver.processCount(rig.address(1)))).isZero();
    assertThat(value(driver.faultCodes(rig.address(1))))
        .containsExactly(new FaultCode(0x80C98008L));
    assertThat(value(driver.faultCodes(rig.address(4))))
        .containsExactly(new FaultCode(0x80E01801L));
  }

  @Test
  void aGroupWithAVnpuIsNotReset() throws Exception {
    SimulatedLibrary library = rig.install("A2-8");
    library.createVnpu(7, 212, "vir05_1c_16g");

    assertThat(rig.open().reset(rig.address(0))).isEqualTo(failed(ResetBinding.RESET, -8002));
    assertThat(library.resets()).isEmpty();
  }

  @Test
  void anSocCannotBeReset() throws Exception {
    rig.install("310B-1");

    assertThat(rig.open().reset(rig.address(0))).isInstanceOf(Reading.Unsupported.class);
  }

  @Test
  void theCardIdThatMeansEveryCardNeverReachesTheDriver() throws Exception {
    SimulatedLibrary library = rig.install("A3-16");
    library.trace();

    assertThat(rig.open().reset(new ChipAddress(new CardId(255), 0)))
        .isEqualTo(failed(ResetBinding.RESET, -8001));
    assertThat(library.callCount(ResetBinding.RESET)).isZero();
  }

  @Test
  void outOfBandBringsBackAChipThatInBandCannot() throws Exception {
    SimulatedLibrary library = rig.install("A3-16");
    library.setLost(1, true);
    library.fail(SimulatedLibrary.IN_BAND_RESET, ALL_CHIPS, -8015);
    Driver driver = rig.open();

    assertThat(driver.reset(rig.address(1))).isEqualTo(failed(ResetBinding.RESET, -8015));
    assertThat(value(driver.resetOutOfBand(rig.address(1)))).isTrue();

    assertThat(library.resets())
        .containsExactly(new SimulatedReset(1, false, List.of(0, 1, 8, 9), false));
    assertThat(notBooted(library, driver)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "dcmi_get_device_outband_channel_state, 0, 0",
    "dcmi_pre_reset_soc, 0, 0",
    "dcmi_set_device_reset, 0, 0",
    "dcmi_rescan_soc, 1, 4"
  })
  void aFailedStepIsNamedAndOnlyTheLastLeavesChipsDetached(String step, int resets, int detached)
      throws Exception {
    SimulatedLibrary library = rig.install("A3-16");
    library.fail(step, 0, -8005);
    Driver driver = rig.open();

    assertThat(driver.resetOutOfBand(rig.address(0))).isEqualTo(failed(step, -8005));
    assertThat(library.resets()).hasSize(resets);
    assertThat(notBooted(library, driver)).hasSize(detached);
  }

  @Test
  void nothingIsDetachedWhileTheChannelIsDown() throws Exception {
    SimulatedLibrary library = rig.install("A3-16");
    library.trace();
    library.answer(ResetBinding.CHANNEL_STATE, 0, 0);

    assertThat(rig.open().resetOutOfBand(rig.address(0)))
        .isEqualTo(failed(ResetBinding.CHANNEL_STATE, -8016));
    assertThat(library.callCount(ResetBinding.DETACH)).isZero();
  }

  @Test
  void nothingIsDetachedByADriverThatCannotAttach() throws Exception {
    SimulatedLibrary library = rig.install("A3-16", ATTACH);
    Driver driver = rig.open();

    assertThat(driver.resetOutOfBand(rig.address(0))).isEqualTo(new Reading.Unsupported<>(ATTACH));
    assertThat(notBooted(library, driver)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 17})
  void onlyStage16IsBooted(int stage) throws Exception {
    rig.install("910-4").answer(ResetBinding.BOOT_STATUS, 0, stage);

    assertThat(value(rig.open().hasBooted(rig.address(0)))).isFalse();
  }

  @Test
  void brothersNameEachOther() throws Exception {
    rig.install("A3-16").answer(ResetBinding.BROTHER, 0, -2);
    Driver driver = rig.open();

    assertThat(value(driver.brotherCard(rig.address(3)))).contains(rig.address(10).card());
    assertThat(value(driver.brotherCard(rig.address(10)))).contains(rig.address(3).card());
    assertThat(driver.brotherCard(rig.address(0))).isEqualTo(failed(ResetBinding.BROTHER, -8005));
  }

  @Test
  void anA3MayHaveNoBrothers() throws Exception {
    rig.install("A3-8");

    assertThat(value(rig.open().brotherCard(rig.address(3)))).isEmpty();
  }

  @Test
  void otherFamiliesHaveNeitherBrothersNorOutOfBandResets() throws Exception {
    rig.install("A2-8");
    Driver driver = rig.open();
    value(driver.scan());

    assertThat(driver.brotherCard(rig.address(0))).isInstanceOf(Reading.Unsupported.class);
    assertThat(driver.resetOutOfBand(rig.address(0))).isInstanceOf(Reading.Unsupported.class);
  }

  private List<Integer> notBooted(SimulatedLibrary library, Driver driver) {
    return library.machine().physicalIds().stream()
        .filter(chip -> !driver.hasBooted(rig.address(chip)).toOptional().orElse(false))
        .toList();
  }
}
