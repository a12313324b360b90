package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.failed;
import static io.npukit.dcmi.Rig.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.dcmi.SimulatedVnpu;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VnpusTest {
  private static final OptionalInt ANY = OptionalInt.empty();

  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @ValueSource(ints = {-1, 99, 1124, 65535})
  void anIdOutsideTheDriversRangeCannotBeExpressed(int id) {
    assertThatIllegalArgumentException().isThrownBy(() -> new VnpuId(id));
  }

  @Test
  void slotsFollowThePhysicalIdAndTheFamily() {
    assertThat(VnpuId.slotsOf(new PhysicalId(2), Family.ASCEND_310P))
        .hasSize(8)
        .isSorted()
        .startsWith(new VnpuId(132));
    assertThat(VnpuId.slotsOf(new PhysicalId(63), Family.ASCEND_A2))
        .hasSize(16)
        .endsWith(new VnpuId(1123));
    assertThat(VnpuId.slotsOf(new PhysicalId(64), Family.ASCEND_A2)).isEmpty();
    assertThat(VnpuId.slotsOf(new PhysicalId(0), Family.ASCEND_310)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "300I-Pro-4, 8, vir01=7 vir02=3 vir02_1c=4 vir04=1 vir04_3c=2 vir04_3c_ndvpp=2 vir04_4c_dvpp=1",
    "910-8, 32, vir01=0 vir02=16 vir04=8 vir08=4 vir16=2",
    "A2-8-910B2, 24, vir03_1c_8g=0 vir06_1c_16g=4 vir12_3c_32g=2 vir05_1c_16g=0",
    "A2-8, 20, vir05_1c_16g=4 vir10_3c_32g=2 vir05_1c_8g=0",
    "A2-8-910B4, 20, vir05_1c_8g=4 vir10_3c_16g=2 vir10_3c_16g_nm=2 vir10_4c_16g_m=1 vir05_1c_16g=0",
    "A2-8-910B4-1, 20, vir05_1c_16g=4 vir10_3c_32g=2 vir05_1c_8g=0",
    "A3-16, 20, vir05_1c_16g=4 vir10_3c_32g=2",
    "unknown-variant-8, 28, vir07_1c_16g=4 vir14_3c_32g=2 vir05_1c_16g=0"
  })
  void eachTemplateFitsAsOftenAsOnTheHardware(String machine, int cores, String counts)
      throws Exception {
    rig.install(machine).send("grow 512");
    Driver driver = rig.open();
    ChipAddress chip = rig.address(1);
    assertThat(value(driver.aiCoreCount(chip))).isEqualTo(cores);

    for (String entry : counts.split(" ", -1)) {
      String[] words = entry.split("=", -1);
      int count = Integer.parseInt(words[1]);
      for (int slot = 0; slot < count; slot++) {
        assertThat(value(create(driver, 116 + slot, words[0])).id().value()).isEqualTo(116 + slot);
      }
      assertThat(create(driver, 116 + count, words[0]))
          .as(entry)
          .isEqualTo(failed(VnpuBinding.CREATE, -8001));
      List<Vnpu> made = value(driver.vnpus(chip));
      assertThat(made).hasSize(count).allMatch(vnpu -> vnpu.template().equals(words[0]));
      made.forEach(vnpu -> value(driver.destroyVnpu(chip, vnpu.id())));
    }
    assertThat(value(driver.vnpus(chip))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "300I-Pro-4, vir04_4c_dvpp, vir04_3c, vir04_3c_ndvpp",
    "A2-8-910B4, vir10_4c_16g_m, vir10_3c_16g, vir10_3c_16g_nm"
  })
  void aTemplateWithAllMediaEnginesPairsOnlyWithOneThatHasNone(
      String machine, String all, String some, String none) throws Exception {
    rig.install(machine).createVnpu(1, 116, all);
    Driver driver = rig.open();

    assertThat(create(driver, 117, some)).isEqualTo(failed(VnpuBinding.CREATE, -8001));
    assertThat(value(create(driver, 117, none)).template()).isEqualTo(none);
  }

  @Test
  void listsInAscendingOrderWithGroupAndUse() throws Exception {
    SimulatedLibrary library = rig.install("300I-Pro-4");
    Driver driver = rig.open();
    Vnpu late =
        value(driver.createVnpu(rig.address(1), new VnpuId(121), "vir02", OptionalInt.of(3)));
    library.createVnpu(1, 117, "vir04_3c");
    library.setVnpuUsed(117, true);

    assertThat(late).isEqualTo(new Vnpu(new VnpuId(121), "vir02", OptionalInt.of(3), false));
    assertThat(value(driver.vnpus(rig.address(1))))
        .containsExactly(new Vnpu(new VnpuId(117), "vir04_3c", OptionalInt.of(0), true), late);
    assertThat(value(driver.vnpus(rig.address(0)))).isEmpty();
    assertThat(library.vnpus())
        .containsExactly(
            new SimulatedVnpu(1, 117, "vir04_3c", ANY, true),
            new SimulatedVnpu(1, 121, "vir02", OptionalInt.of(3), false));
  }

  @Test
  void aLoneOneCoreVnpuHoldsBothCoresOfItsGroup() throws Exception {
    rig.install("300I-Pro-4");
    Driver driver = rig.open();
    for (int group = 0; group < 3; group++) {
      value(
          driver.createVnpu(
              rig.address(1), new VnpuId(116 + group), "vir01", OptionalInt.of(group)));
    }

    assertThat(create(driver, 120, "vir04_3c")).isEqualTo(failed(VnpuBinding.CREATE, -8001));
    assertThat(value(create(driver, 120, "vir02")).group()).hasValue(3);
    assertThat(value(create(driver, 121, "vir01")).group().orElseThrow()).isLessThan(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {115, 116, 124, 132})
  void refusesAnIdThatIsTakenOrNotTheChips(int id) throws Exception {
    SimulatedLibrary library = rig.install("300I-Pro-4");
    library.createVnpu(1, 116, "vir01");

    assertThat(create(rig.open(), id, "vir01")).isEqualTo(failed(VnpuBinding.CREATE, -8001));
    assertThat(library.vnpus()).hasSize(1);
  }

  @Test
  void aRequestThatCannotBeEncodedNeverReachesTheDriver() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    library.trace();
    Driver driver = rig.open();

    assertThat(
            List.of(
                create(driver, 116, ""),
                create(driver, 116, "vir02\0x"),
                create(driver, 116, "v".repeat(32)),
                driver.createVnpu(rig.address(1), new VnpuId(116), "vir02", OptionalInt.of(-1))))
        .containsOnly(failed(VnpuBinding.CREATE, -8001));
    assertThat(library.callCount(VnpuBinding.CREATE)).isZero();
  }

  @Test
  void returnsTheIdThatTheDriverReports() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    Driver driver = rig.open();

    library.answer(VnpuBinding.CREATE, 1, 120);
    assertThat(value(create(driver, 116, "vir02")))
        .isEqualTo(new Vnpu(new VnpuId(120), "vir02", ANY, false));
    library.answer(VnpuBinding.CREATE, 1, 65535);
    assertThat(create(driver, 117, "vir02")).isEqualTo(failed(VnpuBinding.CREATE, -8005));
  }

  @Test
  void destroysOnlyAnUnusedVnpuOfThatChip() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    library.setVnpuCount(1, 2);
    library.setVnpuUsed(116, true);
    Driver driver = rig.open();
    VnpuId id = new VnpuId(116);

    assertThat(driver.destroyVnpu(rig.address(0), id))
        .isEqualTo(failed(VnpuBinding.DESTROY, -8008));
    assertThat(driver.destroyVnpu(rig.address(1), id))
        .isEqualTo(failed(VnpuBinding.DESTROY, -8001));
    library.setVnpuUsed(116, false);
    assertThat(value(driver.destroyVnpu(rig.address(1), id))).isTrue();
    assertThat(library.vnpus()).containsExactly(new SimulatedVnpu(1, 117, "vir02", ANY, false));
  }

  @ParameterizedTest
  @ValueSource(ints = {-8005, -8255})
  void aVnpuThatCannotBeReadFailsTheWholeList(int code) throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    library.setVnpuCount(1, 2);
    library.fail(SimulatedLibrary.VNPU_QUERY, 1, code);
    Driver driver = rig.open();

    assertThat(driver.vnpus(rig.address(1))).isEqualTo(failed(Binding.DEVICE_INFO, code));
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 3, 33})
  void aCountBeyondTheListedIdsFailsTheWholeList(int count) throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    library.setVnpuCount(1, 2);
    library.answer(Binding.DEVICE_INFO, 1, count);

    assertThat(rig.open().vnpus(rig.address(1))).isEqualTo(failed(Binding.DEVICE_INFO, -8005));
  }

  @Test
  void unknownUseCountsAsUse() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    library.setVnpuCount(1, 1);
    library.answer(SimulatedLibrary.VNPU_QUERY, 1, 0xFFFF_FFFFL);

    assertThat(value(rig.open().vnpus(rig.address(1))))
        .singleElement()
        .matches(Vnpu::usedByContainer);
  }

  @Test
  void a310HasNone() throws Exception {
    rig.install("300I-16");
    Driver driver = rig.open();

    assertThat(driver.vnpus(rig.address(1))).isInstanceOf(Reading.Unsupported.class);
    assertThat(create(driver, 116, "vir01")).isInstanceOf(Reading.Unsupported.class);
  }

  @Test
  void deviceNodesComeAndGo(@TempDir Path root) throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    SimulatedHost.layOut(root, library);
    library.createVnpu(0, 100, "vir04");
    library.createVnpu(0, 101, "vir04");
    assertThat(nodes(root)).containsExactlyInAnyOrder("vdavinci100", "vdavinci101");
    Driver driver = rig.open();

    value(create(driver, 118, "vir02"));
    value(driver.destroyVnpu(rig.address(0), new VnpuId(100)));
    assertThat(nodes(root)).containsExactlyInAnyOrder("vdavinci101", "vdavinci118");
    library.destroyVnpu(101);
    assertThat(nodes(root)).containsExactly("vdavinci118");
    library.forgetVnpus();
    assertThat(nodes(root)).isEmpty();
    assertThat(value(driver.vnpus(rig.address(1)))).isEmpty();
  }

  /** A second copy of the library shares no memory with the first, like a later process. */
  @Test
  void vnpusOutliveTheirCreator() throws Exception {
    SimulatedLibrary library = rig.install("300I-Pro-4");
    Driver first = rig.open();
    value(create(first, 116, "vir02"));
    Vnpu kept = value(create(first, 117, "vir04"));
    value(first.destroyVnpu(rig.address(1), new VnpuId(116)));

    try (SimulatedLibrary later = SimulatedLibrary.create("300I-Pro-4")) {
      Files.copy(library.controlFile(), later.controlFile(), StandardCopyOption.REPLACE_EXISTING);
      try (Driver second = rig.builder().libraryPath(later.directory().toString()).open()) {
        assertThat(value(second.vnpus(rig.address(1)))).containsExactly(kept);
      }
      assertThat(later.violations()).isEmpty();
    }
  }

  private Reading<Vnpu> create(Driver driver, int id, String template) {
    return driver.createVnpu(rig.address(1), new VnpuId(id), template, ANY);
  }

  private static List<String> nodes(Path root) {
    return List.of(root.resolve("dev").toFile().list((folder, name) -> name.startsWith("vdav")));
  }
}
