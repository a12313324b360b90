package io.npukit.operator.agent.facts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Machine;
import io.npukit.operator.api.Mode;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostFactsTest {
  private static final String RECORD = "/etc/ascend_install.info";

  @TempDir Path root;
  private HostTree files;

  @BeforeEach
  void makeHost() throws IOException {
    files = new HostTree(root);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Version=25.3.rc1\nInnerversion=V100R001C23SPC002B212\npackage_version=25.3.0\n",
        "\uFEFFVersion=25.3.rc1\r\ntdt_version=1.0\r\n",
        "\n# Version=1\n\n  version = 25.3.rc1  \n\n",
        "VERSION=\"25.3.rc1\""
      })
  void readsAVersionHoweverItWasSaved(String text) throws IOException {
    driver("/usr/local/Ascend");
    files.write("/usr/local/Ascend/driver/version.info", text);

    assertThat(installed().map(Installed::version)).contains("25.3.rc1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "Driver_Install_Status=complete\n", "driver_install_status=Complete\r\n"})
  void findsDriverAndFirmwareByTheRecordWhichInOlderReleasesHasNoStatus(String status)
      throws IOException {
    driver("/opt/npu");
    files.write("/opt/fw/firmware/version.info", "Version=7.7.0.1.231\nfirmware_version=1.0\n");
    files.write(
        RECORD,
        "UserName=HwHiAiUser\nFirmware_Install_Path_Param=/opt/fw\nDriver_Install_Path_Param=/opt/npu/\n"
            + status);

    assertThat(installed())
        .contains(new Installed(Mode.HOST_INSTALL, "25.5.0", "7.7.0.1.231", "", "/opt/npu/driver"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"/usr/local/Ascend", "/var/lib/Ascend"})
  void findsADriverUnderEitherUsualRootWithoutARecord(String path) throws IOException {
    driver(path);

    assertThat(installed().map(Installed::root)).contains(path + "/driver");
  }

  @Test
  void aDriverThatIsRecordedAsIncompleteIsNone() throws IOException {
    driver("/usr/local/Ascend");
    files.write(RECORD, "Driver_Install_Status=incomplete\n");

    assertThat(installed()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"version.info", "lib64"})
  void aDriverThatLacksAPartIsNone(String part) throws IOException {
    driver("/usr/local/Ascend");
    files.write(RECORD, "Driver_Install_Status=complete\n");
    files.delete("/usr/local/Ascend/driver/" + part);

    assertThat(installed()).isEmpty();
  }

  @Test
  void describesTheMachineInTheWordsOfPackageNames() throws IOException {
    files.write(
        "/usr/lib/os-release", "NAME=\"openEuler\"\nID=\"openEuler\"\nVERSION_ID='22.03'\n");
    files.write("/proc/sys/kernel/arch", "aarch64\n");
    files.write("/proc/sys/kernel/osrelease", "5.10.0-60.oe2203.aarch64\n");

    assertThat(new SystemFacts(files).machine())
        .isEqualTo(new Machine("", "arm64", "5.10.0-60.oe2203.aarch64", "openeuler22.03", 0));
  }

  @Test
  void aFolderWithoutABootIdIsNoHost() {
    assertThatThrownBy(new SystemFacts(files)::bootId).hasMessageContaining("Mount the host's /");
  }

  @ParameterizedTest
  @CsvSource({
    "/usr/lib,true",
    "/lib/modules,true",
    "/usr/local/Ascend,false",
    "/usrx,false",
    "/opt,false"
  })
  void theDeepestAndLatestMountDecidesWhatIsReadOnly(String path, boolean readOnly)
      throws IOException {
    files.link("/lib", Path.of("usr/lib"));
    files.write("/proc/mounts", "overlay / overlay ro 0 0\n");
    files.write(
        "/proc/1/mounts",
        """
        /dev/a / ext4 rw,errors=remount-ro 0 0
        /dev/b /usr ext4 ro,relatime 0 0
        /dev/c /usr/local ext4 rw 0 0
        /dev/d /opt ext4 ro 0 0
        /dev/e /opt ext4 rw 0 0
        """);

    assertThat(Mounts.isReadOnly(files, path)).isEqualTo(readOnly);
  }

  @Test
  void holdersAreThoseWithAChipOpenOrALibraryLoaded() throws IOException {
    files.write("/proc/70/comm", "python\n");
    files.link("/proc/70/fd/3", Path.of("/dev/davinci4"));
    files.write("/proc/8/comm", "npu-smi\n");
    files.write("/proc/8/maps", "7f00-7f10 r-xp 0 fd:01 9 /usr/local/dcmi/libdcmi.so (deleted)\n");
    files.link("/proc/9/fd/3", Path.of("/var/log/davinci.log"));
    files.write("/proc/9/maps", "7f00-7f10 r-xp 0 fd:01 9 /usr/lib/libc.so.6\n");

    assertThat(Holders.of(files)).containsExactly("npu-smi (pid 8)", "python (pid 70)");
  }

  private void driver(String path) throws IOException {
    files.write(path + "/driver/version.info", "Version=25.5.0\n");
    files.makeFolder(path + "/driver/lib64");
  }

  private Optional<Installed> installed() throws IOException {
    return VendorInstall.read(files).driver();
  }
}
