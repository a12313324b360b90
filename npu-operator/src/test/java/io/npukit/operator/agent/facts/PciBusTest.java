package io.npukit.operator.agent.facts;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.operator.host.HostTree;
import io.npukit.testkit.host.HostFolder;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PciBusTest {
  @TempDir Path root;
  private HostTree files;
  private int functions;

  @BeforeEach
  void makeHost() throws IOException {
    files = new HostTree(root);
  }

  @ParameterizedTest
  @CsvSource({
    "A2-8,910b,8",
    "300I-Duo-8,310p,8",
    "300I-16,310,16",
    "A3-16,'',16",
    "310B-1,'',0",
    "no-cards,'',0"
  })
  void countsTheChipsOfAKunpengServerWithoutItsCompressionEngine(
      String machine, String chip, int chips) throws IOException {
    try (HostFolder host = HostFolder.builder(machine).kunpeng().create()) {
      assertThat(PciBus.scan(new HostTree(host.root()))).isEqualTo(new PciBus(chip, chips));
    }
  }

  @Test
  void aHostWithoutABusHasNoChips() throws IOException {
    assertThat(PciBus.scan(files).chips()).isZero();
  }

  @Test
  void anotherVendorsDeviceWithTheSameIdIsNoChip() throws IOException {
    function("0x8086", "0xd802", "0x0100");

    assertThat(PciBus.scan(files).chips()).isZero();
  }

  @Test
  void virtualFunctionsAndChipsKeptForGuestsDoNotCount() throws IOException {
    files.link(
        function("0x19e5", "0xd802", "0x0100") + "/driver",
        Path.of("../../bus/pci/drivers/devdrv"));
    files.link(function("0x19e5", "0xd802", "0x0100") + "/physfn", Path.of("../0000:00:00.0"));
    files.link(
        function("0x19e5", "0xd802", "0x0100") + "/driver",
        Path.of("../../bus/pci/drivers/vfio-pci"));

    assertThat(PciBus.scan(files)).isEqualTo(new PciBus("910b", 1));
  }

  @Test
  void onlyA310pCanBeADuo() throws IOException {
    function("0x19e5", "0xd801", "0x0110");

    assertThat(PciBus.scan(files)).isEqualTo(new PciBus("910", 1));
  }

  @Test
  void mixedChipsHaveNoWord() throws IOException {
    function("0x19E5", "0xD500", "0x0110");
    function("0x19e5", "0xd802", "0x0100");

    assertThat(PciBus.scan(files)).isEqualTo(new PciBus("", 3));
  }

  /** As in sysfs, the bus only links to the function's folder. */
  private String function(String vendor, String device, String subsystem) throws IOException {
    String address = "0000:0" + functions++ + ":00.0";
    String folder = "/sys/devices/" + address;
    files.write(folder + "/vendor", vendor + "\n");
    files.write(folder + "/device", device + "\n");
    files.write(folder + "/subsystem_device", subsystem + "\n");
    files.link("/sys/bus/pci/devices/" + address, Path.of("../../../devices", address));
    return folder;
  }
}
