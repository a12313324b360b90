package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.SHORT;
import static io.npukit.dcmi.Rig.await;
import static io.npukit.dcmi.Rig.failed;
import static io.npukit.dcmi.Rig.ids;
import static io.npukit.dcmi.Rig.value;
import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_CHIPS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.npukit.testkit.dcmi.SimulatedChip;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScanTest {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({
    "310B-1, ASCEND_310B",
    "200I-SoC-1, ASCEND_310P",
    "300I-Pro-4, ASCEND_310P",
    "310P-mixed-4, ASCEND_310P",
    "310P-sparse-4, ASCEND_310P",
    "310P-high-4, ASCEND_310P",
    "300I-16, ASCEND_310",
    "910-8, ASCEND_910",
    "A2-PCIe-8, ASCEND_A2",
    "300I-A2-2, ASCEND_A2",
    "A3-16, ASCEND_A3",
    "unknown-variant-8, ASCEND_A2",
    "unknown-family-2,"
  })
  void identifiesEveryChipByAskingTheDriver(String machine, Family family) throws Exception {
    List<SimulatedChip> chips = rig.install(machine).machine().chips();

    List<Chip> expected =
        chips.stream()
            .map(
                chip ->
                    new Chip(
                        new PhysicalId(chip.physicalId()),
                        new LogicId(chip.logicId()),
                        rig.address(chip.physicalId()),
                        Optional.ofNullable(family),
                        chip.name(),
                        Optional.of(chip.product()).filter(product -> !product.isEmpty()),
                        OptionalInt.of(chip.boardId()),
                        chip.pciAddress()))
            .toList();
    assertThat(value(rig.open().scan())).isEqualTo(new Inventory(expected, List.of()));
  }

  @Test
  void aHostWithoutCardsHasACompleteEmptyInventory() throws Exception {
    rig.install("no-cards");

    assertThat(value(rig.open().scan())).isEqualTo(new Inventory(List.of(), List.of()));
  }

  @Test
  void aSecondScanAsksOnlyForTheCardList() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    Driver driver = rig.open();
    Inventory first = value(driver.scan());
    library.trace();

    assertThat(value(driver.scan())).isEqualTo(first);
    assertThat(library.directory().resolve("libdcmi.report"))
        .hasContent("call dcmi_get_card_list -1");
  }

  @Test
  void aBootingCardIsAGapUntilItHasBootedAndInitRunsAgain() throws Exception {
    SimulatedLibrary library = rig.install("300I-Duo-8");
    library.setBooting(2, true);
    Driver driver = rig.open();
    library.setBooting(2, false);

    Inventory early = value(driver.scan());
    assertThat(ids(early)).containsExactly(0, 1, 4, 5, 6, 7);
    assertThat(early.gaps()).singleElement().asString().contains("booting");
    Inventory late = value(driver.rescan());
    assertThat(late.chips()).hasSize(8);
    assertThat(late.complete()).isTrue();
  }

  @Test
  void aChipThatVanishesShiftsLogicIdsButNotPhysicalOnes() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    Driver driver = rig.open();
    value(driver.scan());
    library.setRemoved(0, true);

    assertThat(value(driver.rescan()).chips())
        .extracting(chip -> chip.physicalId().value(), chip -> chip.logicId().value())
        .containsExactly(tuple(1, 1), tuple(2, 2), tuple(3, 0));
  }

  @Test
  void aLostChipThatWasIdentifiedStaysListedEvenAfterAnInit() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    Driver driver = rig.open();
    Inventory before = value(driver.scan());
    library.setLost(5, true);

    assertThat(value(driver.scan())).isEqualTo(before);
    assertThat(value(driver.rescan())).isEqualTo(before);
    library.fail(Binding.PHYSICAL_ID, 5, -8008);
    assertThat(value(driver.rescan())).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, -8012})
  void aLostChipDoesNotInheritTheIdentityOfTheOneThatHadItsAddress(int physicalIdCode)
      throws Exception {
    SimulatedLibrary library = rig.install("300I-Duo-8");
    Driver driver = rig.open();
    value(driver.scan());
    library.setRemoved(0, true);
    library.setLost(1, true);
    library.fail(Binding.PHYSICAL_ID, 1, physicalIdCode);

    Inventory inventory = value(driver.rescan());
    assertThat(ids(inventory)).containsExactly(2, 3, 4, 5, 6, 7);
    assertThat(inventory.gaps()).hasSize(1);
  }

  @Test
  void aChipThatIsLostFromTheStartIsAGapUntilItAnswers() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    library.setLost(2, true);
    Driver driver = rig.open();

    Inventory inventory = value(driver.scan());
    assertThat(ids(inventory)).containsExactly(0, 1, 3);
    assertThat(inventory.gaps()).singleElement().asString().contains("card 8 chip 0", "-8012");
    library.setLost(2, false);
    assertThat(ids(value(driver.scan()))).containsExactly(0, 1, 2, 3);
  }

  @Test
  void chipsAndCardsThatHangDoNotHideTheOthers() throws Exception {
    SimulatedLibrary library = rig.install("300I-Duo-8");
    library.hang("dcmi_get_device_board_info", 0);
    library.hang(Binding.CHIP_COUNT, 2);
    Driver driver = rig.open(SHORT);

    await()
        .untilAsserted(
            () -> {
              Inventory inventory = value(driver.scan());
              assertThat(ids(inventory)).containsExactly(1, 4, 5, 6, 7);
              assertThat(inventory.gaps())
                  .containsExactly(
                      "Cannot count the chips of card 5: dcmi_get_device_num_in_card did not answer in time.",
                      "Cannot identify card 2 chip 0: dcmi_get_device_board_info did not answer in time.");
            });
    assertThat(library.hungCalls()).isEqualTo(2);
  }

  @Test
  void twoChipsWithOnePhysicalIdAreBothGaps() throws Exception {
    rig.install("910-4").answer(Binding.PHYSICAL_ID, 3, 1);

    Inventory inventory = value(rig.open().scan());
    assertThat(ids(inventory)).containsExactly(0, 2);
    assertThat(inventory.gaps()).hasSize(2).allMatch(gap -> gap.contains("same physical ID, 1"));
  }

  @ParameterizedTest
  @CsvSource({
    "dcmi_get_device_phyid_from_logicid, 256",
    "dcmi_get_device_logic_id, -1",
    "dcmi_get_device_num_in_card, 5",
    "dcmi_get_device_num_in_card, 0",
    "dcmi_get_device_board_info, 4294967295"
  })
  void anImpossibleAnswerIsAGap(String function, long answer) throws Exception {
    rig.install("910-4").answer(function, 1, answer);

    Inventory inventory = value(rig.open().scan());
    assertThat(ids(inventory)).containsExactly(0, 2, 3);
    assertThat(inventory.gaps()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "300T-2, dcmi_get_device_board_info",
    "A2-PCIe-8, dcmi_get_device_board_info",
    "200I-SoC-1, dcmi_get_product_type",
    "unknown-family-2, dcmi_get_device_pcie_info_v2"
  })
  void aFailedFieldThatDecidesTheWiringIsAGapAndIsAskedAgain(String machine, String function)
      throws Exception {
    SimulatedLibrary library = rig.install(machine);
    library.fail(function, 0, -8006);
    Driver driver = rig.open();

    Inventory inventory = value(driver.scan());
    assertThat(ids(inventory)).doesNotContain(0);
    assertThat(inventory.gaps()).singleElement().asString().contains(function, "timeout");
    library.restore(function, 0);
    assertThat(ids(value(driver.scan()))).isEqualTo(library.machine().physicalIds());
  }

  @Test
  void aCardWhoseProductCannotBeReadIsServedAndAskedAgain() throws Exception {
    SimulatedLibrary library = rig.install("300I-Pro-4");
    library.fail("dcmi_get_product_type", 0, -8005);
    Driver driver = rig.open();

    assertThat(value(driver.scan()).chips().get(0).product()).isEmpty();
    library.reset();
    assertThat(value(driver.scan()).chips().get(0).product()).contains("Atlas 300I Pro");
    library.fail("dcmi_get_product_type", 0, -8005);
    assertThat(value(driver.rescan()).chips().get(0).product()).contains("Atlas 300I Pro");
  }

  @Test
  void aFailedInitNeverReadsAsAHostWithoutChips() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    Driver driver = rig.open();
    library.fail(Binding.INIT, ALL_CHIPS, -8005);

    assertThat(driver.rescan()).isEqualTo(failed(Binding.INIT, -8005));
    assertThat(driver.scan()).isEqualTo(failed(Binding.INIT, -8005));
    library.reset();
    assertThat(value(driver.scan()).chips()).hasSize(4);
  }

  @Test
  void anOldDriverIsServedThroughTheOlderTwins() throws Exception {
    SimulatedLibrary library =
        rig.install(
            "910-8",
            Binding.CARD_LIST,
            Binding.CHIP_COUNT,
            Binding.FAULT_CODES,
            Binding.SUBSCRIBE,
            "dcmi_get_device_chip_info_v2",
            "dcmi_get_device_board_info",
            "dcmi_get_device_pcie_info_v2");
    library.raise(3, 0x80E01801L);
    Driver driver = rig.open();

    assertThat(value(driver.scan()).chips())
        .hasSize(8)
        .extracting(Chip::family, Chip::name, Chip::boardId, Chip::pciAddress)
        .containsOnly(
            tuple(
                Optional.of(Family.ASCEND_910), "910ProB", OptionalInt.of(0x28), Optional.empty()));
    assertThat(value(driver.faultCodes(rig.address(3))))
        .containsExactly(new FaultCode(0x80E01801L));
    assertThat(driver.subscribe(event -> {}))
        .isEqualTo(new Reading.Unsupported<>(Binding.SUBSCRIBE));
  }

  @Test
  void namesAreCutAtTheirFieldAndHoldOnlyPrintableAscii() throws Exception {
    SimulatedLibrary library = rig.install("300T-2");
    library.send("name 0 910\u001b[2Jé");
    library.send("name 1 " + "9".repeat(40));

    assertThat(value(rig.open().scan()).chips())
        .extracting(Chip::name)
        .containsExactly("910?[2J??", "9".repeat(32));
  }
}
