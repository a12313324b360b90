package io.npukit.cli.doctor;

import static io.npukit.cli.doctor.SoundNode.STATE;
import static io.npukit.cli.doctor.SoundNode.VERSION_INFO;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.cli.doctor.SoundNode.Result;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DriverChecksTest {
  private static final String HOLDS =
      "{\"version\":1,\"separated\":[],\"listed\":[],\"failed\":[],\"labelled\":[],\"linkFailed\":[],\"linkLabelled\":[],\"paused\":true}";

  @RegisterExtension final SoundNode node = new SoundNode();

  @Test
  void aNodeWithoutNpusReadsDifferentlyFromOneWithoutItsDriver() throws Exception {
    node.environment.clear();
    assertThat(node.doctor().problem("driver"))
        .contains("/dev/davinci0, but no driver", "install the Ascend driver");

    node.delete("dev");
    node.delete("sys");
    assertThat(node.doctor().warning("driver")).contains("This node has no Ascend NPUs");
  }

  @Test
  void aDriverThatDoesNotStartIsAProblemWithItsCode() {
    node.library.fail("dcmi_init", SimulatedLibrary.ALL_CHIPS, -8005);

    assertThat(node.doctor().problem("driver")).contains("dcmi_init", "-8005");
  }

  @Test
  void aFaultyALostAndABootingChipAreEachNamed() {
    node.library.raise(3, 0x80E18402L);
    node.library.fail("dcmi_get_device_health", 5, -8012);
    node.library.setBooting(7, true);

    assertThat(node.doctor().warning("driver"))
        .contains("Chip 3 has a major alarm", "80E18402", "Chip 5", "-8012", "booting");
  }

  @Test
  void aLibraryThatOthersMayChangeIsNamedAndNotLoaded() throws Exception {
    Files.setPosixFilePermissions(
        node.library.library(), PosixFilePermissions.fromString("rwxrwxrwx"));
    node.driver =
        patient -> {
          throw new AssertionError("loaded");
        };

    assertThat(node.doctor().problem("library")).contains("chmod go-w " + node.library.library());
  }

  @ParameterizedTest
  @ValueSource(strings = {HOLDS, "damaged"})
  void theDriverIsNotLoadedWhileTheNodeIsOrMayBePaused(String holds) throws Exception {
    node.write(STATE + "holds.json", holds);
    node.driver =
        patient -> {
          throw new AssertionError("loaded");
        };
    Map<Path, String> before = node.tree();

    Result result = node.doctor();

    assertThat(result.warning("driver")).contains("paused, so the driver was not loaded");
    assertThat(result.of("library", Level.OK)).contains("libdcmi.so");
    assertThat(node.tree()).isEqualTo(before);
  }

  @Test
  void anUnfinishedInstallationIsAProblem() throws Exception {
    node.write("etc/ascend_install.info", "Driver_Install_Status=incomplete\n");
    node.delete(VERSION_INFO);

    Result result = node.doctor();

    assertThat(result.problem("installation")).contains("status as incomplete");
    assertThat(result.of("installation", Level.WARNING)).contains("version.info is missing");
  }

  @Test
  void anUpgradeThatIsNotRunningYetAsksForAReboot() throws Exception {
    node.write(VERSION_INFO, "Version=99.0\n");

    assertThat(node.doctor().warning("installation"))
        .contains("99.0 is installed, but 24.1.0.3 is running", "Reboot");
  }

  @Test
  void theDriversFolderComesFromTheRecordHoweverThatWasSaved() throws Exception {
    node.write(
        "etc/ascend_install.info",
        "\uFEFFdriver_install_path_param = \"/opt/npu\" \r\n\r\nDRIVER_INSTALL_STATUS=Complete\r\n");
    node.write("opt/npu/driver/version.info", "\uFEFFVERSION=24.1.0\r\n");
    node.write("opt/npu/driver/lib64/driver/libdcmi.so", "");
    node.environment.clear();

    Result result = node.doctor();

    assertThat(result.of("installation", Level.OK))
        .contains("24.1.0 is installed in /opt/npu/driver");
    assertThat(result.of("installation", Level.PROBLEM))
        .contains("LD_LIBRARY_PATH=" + node.root + "/opt/npu/driver/lib64/driver:")
        .doesNotContain("status");
  }

  @Test
  void aFileOverTheLimitIsRefused() throws Exception {
    node.write(VERSION_INFO, "x".repeat((1 << 20) + 1));

    assertThat(node.doctor().warning("installation")).contains("larger than 1 MiB");
  }

  @Test
  void missingDeviceNodesAreNamedUnlessTheirChipIsExcluded() throws Exception {
    node.delete("dev/davinci2");
    node.doctor("--", "-excludeDevices=2").isClean();

    node.delete("dev/davinci_manager");
    node.delete("dev/davinci4");
    Files.createDirectory(node.root.resolve("dev/davinci4"));
    assertThat(node.doctor().problem("device-nodes"))
        .contains("/dev/davinci_manager, /dev/davinci2", "davinci4 is a folder");
  }

  @Test
  void aDriverThatListsNoChipOrOnlyUnknownOnesIsAProblem() {
    node.driver = patient -> scanned(List.of());
    assertThat(node.doctor().problem("driver")).contains("but the driver lists no chip");

    node.driver = patient -> scanned(List.of(0));
    assertThat(node.doctor().problem("driver")).contains("[0] are of no family");
  }

  private static DriverFacts scanned(List<Integer> chips) {
    return new DriverFacts(
        DriverFacts.Result.SCANNED,
        "",
        "",
        new DriverFacts.Scan("", "", chips, List.of(), List.of(), List.of(), true));
  }
}
