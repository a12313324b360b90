package io.npukit.operator.precompiled;

import static io.npukit.testkit.host.HostFolder.KERNEL;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Machine;
import io.npukit.operator.api.HostReport.Result;
import io.npukit.operator.api.Mode;
import io.npukit.operator.host.Host;
import io.npukit.operator.precompiled.PrecompiledDriver.Report;
import io.npukit.testkit.host.DriverTree;
import io.npukit.testkit.host.HostFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrecompiledDriverTest {
  private static final String OLD = "25.3.rc1";
  private static final String NEW = "25.5.0";
  private static final Machine MACHINE = new Machine("910", "amd64", KERNEL, "ubuntu22.04", 4);
  private static final Report LOADED = new Report(Result.SUCCEEDED, false, Optional.empty());
  private static final Report STAGED = new Report(Result.SUCCEEDED, true, Optional.empty());
  @TempDir static Path archives;

  private final HostFolder folder = HostFolder.builder("910-4").create();
  private Host host;
  private PrecompiledDriver driver;

  @BeforeAll
  static void pack() throws IOException {
    for (String version : List.of(OLD, NEW)) {
      Path tree = DriverTree.write(archives.resolve("tree-" + version), version, KERNEL);
      new Packer(tree, "910", "ubuntu22.04").pack(archives.resolve(version));
    }
  }

  @BeforeEach
  void takeHost() throws IOException {
    host = Host.at(folder.root());
    driver = new PrecompiledDriver(host);
  }

  @AfterEach
  void deleteHost() throws IOException {
    setMode("/lib", "rwxr-xr-x");
    folder.close();
  }

  @Test
  void loadsEachModuleAfterItsDependenciesAndThenRests() throws IOException {
    assertThat(install(NEW)).isEqualTo(LOADED);

    assertThat(folder.loadedVersion()).contains(NEW);
    assertThat(folder.journal())
        .map(call -> call.replaceAll("insmod .*/|\\.ko$", ""))
        .containsExactly(
            "drv_seclib_host",
            "ascend_kernel_open_adapt",
            "drv_pcie_host",
            "drv_pcie_hdc_host",
            "drv_devmng_host",
            "ts_agent");
    assertThat(driver.installed())
        .contains(new Installed(Mode.PRECOMPILED, NEW, "", KERNEL, "/var/lib/Ascend/driver"));
    assertThat(folder.read("/lib/davinci.conf")).isEqualTo("DAVINCI_HOME_PATH=/var/lib/Ascend\n");
    assertThat(folder.read("/etc/ascend_install.info")).contains("Driver_Install_Status=complete");
    assertThat(mode("/dev/davinci0")).isEqualTo("rw-rw----");

    Map<String, String> before = folder.snapshot();
    assertThat(driver.load(KERNEL)).isEmpty();
    assertThat(folder.snapshot()).isEqualTo(before);
    assertThat(folder.journal()).hasSize(6);
  }

  @Test
  void aModuleOfTheKernelsOwnIsLoadedFirst(@TempDir Path scratch) throws IOException {
    Path tree = DriverTree.write(scratch.resolve("driver"), NEW, KERNEL);
    Path needing = tree.resolve("host/drv_devmng_host.ko");
    copyModule(needing, needing, ",drv_pcie_host", ",vfio_pci_core");
    copyModule(
        tree.resolve("host/drv_seclib_host.ko"),
        folder.path("/lib/modules/" + KERNEL + "/vfio_pci_core.ko"),
        "drv_seclib_host",
        "vfio_pci_core\0\0");
    Path archive = scratch.resolve("driver.tar.gz");
    new Packer(tree, "910", "ubuntu22.04").pack(archive);

    assertThat(driver.install(wanted(NEW, false), MACHINE, archive)).isEqualTo(LOADED);
    assertThat(folder.journal()).startsWith("modprobe vfio_pci_core");
  }

  @Test
  void anUpgradeUnloadsNothingAndLoadsAfterTheReboot() throws IOException {
    install(OLD);
    List<String> calls = folder.journal();

    assertThat(driver.install(wanted(NEW, true), MACHINE, archives.resolve(NEW))).isEqualTo(STAGED);
    assertThat(driver.load(KERNEL).map(Blocker::reason)).contains("RebootNeeded");
    assertThat(folder.journal()).isEqualTo(calls);
    assertThat(folder.loadedVersion()).contains(OLD);

    folder.reboot();
    assertThat(folder.loadedVersion()).isEmpty();
    assertThat(new PrecompiledDriver(host).load(KERNEL)).isEmpty();
    assertThat(folder.loadedVersion()).contains(NEW);
    assertThat(mode("/dev/davinci0")).isEqualTo("rw-rw-rw-");
  }

  @Test
  void modulesThatOutliveTheirFilesAreNotTakenForTheNewOnes() throws IOException {
    install(OLD);
    host.files().delete(PrecompiledDriver.ROOT);

    assertThat(install(NEW)).isEqualTo(STAGED);
  }

  @Test
  void modulesAreNotLoadedIntoAnotherKernel() {
    install(NEW);
    folder.rebootInto("6.8.0");

    assertThat(driver.load("6.8.0").orElseThrow().message()).contains(KERNEL, "runs 6.8.0");
    assertThat(folder.journal("insmod")).hasSize(6);
  }

  @Test
  void aFailedLoadIsNotRecordedAsCompleteAndGoesOnWhereItStopped() throws IOException {
    String insmod = folder.read("/usr/sbin/insmod");
    host.files()
        .write(
            "/usr/sbin/insmod",
            "#!/bin/sh\ncase $1 in *hdc*) echo Key was rejected; exit 1 ;; esac\n" + insmod);

    Report report = install(NEW);

    assertThat(report.result()).isEqualTo(Result.FAILED);
    assertThat(report.problem().orElseThrow().message())
        .contains("drv_pcie_hdc_host", "Key was rejected");
    assertThat(folder.read("/etc/ascend_install.info")).contains("Status=incomplete");

    host.files().write("/usr/sbin/insmod", insmod);
    assertThat(driver.load(KERNEL)).isEmpty();
    assertThat(folder.journal("insmod")).hasSize(6);
  }

  @Test
  void aPackageForAnotherNodeIsRefused() {
    Map<String, String> before = folder.snapshot();

    assertThat(
            List.of(
                preflight(OLD, MACHINE),
                preflight(NEW, new Machine("910", "arm64", KERNEL, "", 4)),
                preflight(NEW, new Machine("910", "amd64", "6.8.0", "", 4)),
                preflight(NEW, new Machine("310p", "amd64", KERNEL, "", 4))))
        .containsExactly("WrongVersion", "WrongArchitecture", "WrongKernel", "WrongChip");
    assertThat(folder.snapshot()).isEqualTo(before);
  }

  @Test
  void aPreflightLeavesNoDriverAndNeedsInsmod() throws IOException {
    assertThat(preflight(NEW, MACHINE)).isEmpty();
    assertThat(host.files().list("/var/lib/Ascend/releases")).isEmpty();
    assertThat(driver.installed()).isEmpty();

    host.files().delete("/usr/sbin/insmod");
    assertThat(preflight(NEW, MACHINE)).isEqualTo("MissingTool");
  }

  @Test
  void anotherDriverIsNeverOverwritten() throws IOException {
    folder.write("/etc/ascend_install.info", "Driver_Install_Path_Param=/opt/hw\r\n");
    for (String root : List.of("/usr/local/Ascend", "/var/lib/Ascend", "/opt/hw")) {
      folder.write(root + "/driver/version.info", "Version=24.1.0\n");
      Map<String, String> before = folder.snapshot();

      assertThat(install(NEW).problem().orElseThrow().message()).contains(root + "/driver");
      assertThat(folder.snapshot()).isEqualTo(before);
      host.files().delete(root);
    }
  }

  @Test
  void withAReadOnlyLibALinkLeadsToTheBootImages() throws IOException {
    setMode("/lib", "r-xr-xr-x");
    folder.write("/home/bios/driver/other", "");
    assertThat(preflight(NEW, MACHINE)).isEqualTo("ReadOnlyHost");

    host.files().delete("/home/bios");
    assertThat(install(NEW)).isEqualTo(LOADED);
    assertThat(folder.path("/lib/davinci.conf")).doesNotExist();
    assertThat(host.files().exists("/home/bios/driver/device/ascend_910b.image")).isTrue();
  }

  @Test
  void whatAKilledInstallLeftIsClearedAndTwoReleasesAreKept() throws IOException {
    host.files().makeFolder(PrecompiledDriver.ROOT);
    install(OLD);
    folder.write("/var/lib/Ascend/releases/draft/driver/version.info", "half");
    folder.write("/var/lib/Ascend/releases/2/manifest.json", "never linked");
    assertThat(driver.installed().orElseThrow().version()).isEqualTo(OLD);

    assertThat(List.of(install(NEW), install(OLD))).containsOnly(STAGED);
    assertThat(host.files().list("/var/lib/Ascend/releases")).containsExactly("2", "3");
  }

  @Test
  void theRecordOfALoadHasFormatOne() throws IOException {
    folder.write("/proc/sys/kernel/random/boot_id", "00000000-0000-4000-8000-000000000001\n");
    install(NEW);

    try (InputStream fixture = getClass().getResourceAsStream("loading-1")) {
      assertThat(folder.path("/var/lib/Ascend/loading")).hasBinaryContent(fixture.readAllBytes());
    }
  }

  private Report install(String version) {
    return driver.install(wanted(version, false), MACHINE, archives.resolve(version));
  }

  /** Returns the reason for which the newer package is refused, or nothing. */
  private String preflight(String version, Machine machine) {
    return driver
        .preflight(wanted(version, false), machine, archives.resolve(NEW))
        .map(Blocker::reason)
        .orElse("");
  }

  private static void copyModule(Path from, Path to, String word, String asLong)
      throws IOException {
    Files.writeString(to, Files.readString(from, ISO_8859_1).replace(word, asLong), ISO_8859_1);
  }

  private static Driver wanted(String version, boolean forAll) {
    return new Driver(Mode.PRECOMPILED, version, Optional.empty(), "", Optional.empty(), forAll);
  }

  private String mode(String path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.path(path)));
  }

  private void setMode(String path, String mode) throws IOException {
    Files.setPosixFilePermissions(folder.path(path), PosixFilePermissions.fromString(mode));
  }
}
