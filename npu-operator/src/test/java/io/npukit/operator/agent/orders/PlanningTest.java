package io.npukit.operator.agent.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.operator.agent.facts.VendorInstall;
import io.npukit.operator.agent.memory.Install.Payload;
import io.npukit.operator.agent.memory.Install.Run;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.Mode;
import io.npukit.operator.api.Source;
import io.npukit.operator.host.Host;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlanningTest {
  private static final Optional<Source> SOURCE = Optional.of(new Source("/a", "", "", "a"));

  @TempDir Path root;
  private Host host;

  @BeforeEach
  void makeHost() throws IOException {
    host = Host.at(root);
    host.files().write("/proc/mounts", "/dev/a / ext4 rw 0 0\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[7.0.0,8.9.9]|7.0.0.1.2|false",
        "[7.0.0,8.9.9]|8.9.9.1|false",
        "[7.0.0,8.9.9]|8.10.0|true",
        "[7.0.0,7.7.99]|7.3.3.0.b309|false",
        "[6.4.0,6.4.99],[7.0.0,7.2.99]|7.1.0.11.220|false",
        "[6.4.0,6.4.99],[7.0.0,7.2.99]|6.5.0|true",
        "[7.0.0,8.9.9]|''|false",
        "''|1.0|false"
      })
  void firmwareIsRuledOutOnlyByARangeThatCanBeRead(String ranges, String version, boolean out) {
    assertThat(FirmwareRange.excludes(ranges, version)).isEqualTo(out);
  }

  @Test
  void whatIsOnDiskIsRunAgainOnlyForAReinstall() throws IOException {
    install("25.3.RC1", "");

    assertThat(plan("25.3.rc1", "7.0", false, false)).isEmpty();
    assertThat(plan("25.3.rc1", "7.1", false, false))
        .extracting(Run::payload)
        .containsExactly(Payload.FIRMWARE);
    assertThat(plan("25.3.rc1", "7.0", false, true))
        .extracting(Run::payload)
        .containsExactly(Payload.FIRMWARE, Payload.DRIVER);
  }

  @Test
  void openingTheDevicesToAllTakesAFullInstallWithTheRecordedAccount() throws IOException {
    install("1", "UserName=npu\nUserGroup=ai\nDriver_Install_For_All=no\n");

    assertThat(plan("2", "", false, false).get(0).flags())
        .containsExactly("--nox11", "--upgrade", "--quiet");
    assertThat(plan("2", "", true, false).get(0).flags())
        .containsExactly(
            "--nox11",
            "--full",
            "--quiet",
            "--install-username=npu",
            "--install-usergroup=ai",
            "--install-for-all");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UserName=a;b", "UserGroup=-x", "Driver_Install_Path_Param=/opt/$(x)"})
  void aRecordedValueThatAShellWouldReadNeverReachesAnInstaller(String line) throws IOException {
    host.files().write("/etc/ascend_install.info", line);

    assertThatThrownBy(() -> plan("2", "", false, false))
        .hasMessageContaining("cannot be given to an installer");
  }

  @ParameterizedTest
  @CsvSource({
    "ID=arch,does not support the system arch",
    "'',does not support",
    "'ID=fedora\nVARIANT_ID=coreos',is immutable",
    "'ID=sle-micro\nID_LIKE=suse',is immutable"
  })
  void refusesASystemThatIsUnknownOrImmutable(String release, String words) throws IOException {
    host.files().write("/etc/os-release", release);

    assertThatThrownBy(() -> new HostChecks(host).requireMutableSystem("/opt"))
        .hasMessageContaining(words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ID=\"openEuler\"", "ID=rocky\nID_LIKE=\"rhel centos fedora\""})
  void acceptsASystemOfAKnownFamily(String release) throws IOException {
    host.files().write("/etc/os-release", release);

    assertThatCode(() -> new HostChecks(host).requireMutableSystem("/opt"))
        .doesNotThrowAnyException();
  }

  @Test
  void roomIsMeasuredWhereAFolderWillBe() throws IOException {
    new HostChecks(host).requireSpace("/not/yet", 1);

    assertThatThrownBy(() -> new HostChecks(host).requireSpace("/not/yet", 1L << 60))
        .hasMessageContaining("MiB in /not/yet");
  }

  private void install(String version, String record) throws IOException {
    host.files().write("/etc/ascend_install.info", record);
    host.files().write("/usr/local/Ascend/driver/version.info", "Version=" + version);
    host.files().write("/usr/local/Ascend/driver/tools/upgrade-tool", "");
    host.files().makeFolder("/usr/local/Ascend/driver/lib64");
    host.files().write("/usr/local/Ascend/firmware/version.info", "Version=7.0");
  }

  private List<Run> plan(String version, String firmware, boolean forAll, boolean reinstall)
      throws IOException {
    Driver wanted = new Driver(Mode.HOST_INSTALL, version, SOURCE, firmware, SOURCE, forAll);
    return InstallPlan.of(host, VendorInstall.read(host.files()), wanted, reinstall).runs();
  }
}
