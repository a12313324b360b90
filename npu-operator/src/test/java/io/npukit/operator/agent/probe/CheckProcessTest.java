package io.npukit.operator.agent.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.npukit.operator.agent.CheckMain;
import io.npukit.operator.api.Checked;
import io.npukit.operator.api.Names;
import io.npukit.operator.host.HostTree;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.host.HostFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Asks the simulated {@code libdcmi.so} through JNA. */
class CheckProcessTest {
  private static final String HEALTH = "dcmi_get_device_health";

  private final HostFolder host = HostFolder.builder("910-4").driver("25.5.0").create();
  private final int owner = host.library().owner();
  private final CheckProcess check =
      new CheckProcess(
          CheckMain.class, List.of("-hostRoot=" + host.root(), "-trustOwner=" + owner));
  private HostTree files;

  @BeforeEach
  void linkDriver() throws IOException {
    files = new HostTree(host.root());
    files.link(Names.DRIVER_LINK, Path.of("/usr/local/Ascend/driver"));
  }

  @AfterEach
  void deleteHost() {
    host.close();
  }

  @Test
  void reportsTheLoadedVersionAndLeavesTheDriverFree() throws IOException {
    host.write("/usr/local/Ascend/driver/version.info", "Version=26.0.0\n");

    assertThat(check.ask()).isEqualTo(new Checked("25.5.0", 4, ""));
    assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(host.root().toString());
  }

  @Test
  void aChipWithAnAlarmAnswersAndALostOneDoesNot() throws InterruptedException {
    host.library().raise(1, 0x80e01801L);
    host.library().setLost(2, true);

    Checked checked = DriverQuestion.ask(files, OptionalInt.of(owner));

    assertThat(checked.chips()).isEqualTo(3);
    assertThat(checked.problem()).isNotEmpty();
  }

  @Test
  void aQueryThatHangsIsGivenUp() throws InterruptedException {
    host.library().hang(HEALTH, 0);

    Checked checked = DriverQuestion.ask(files, OptionalInt.of(owner), Duration.ofSeconds(1));

    assertThat(checked.chips()).isZero();
    assertThat(checked.problem()).contains("Chip 0", HEALTH);
  }

  @Test
  void aProbeThatHangsInTheDriverIsKilledAndFails() throws Exception {
    host.library().hang(HEALTH, SimulatedLibrary.ALL_CHIPS);
    FutureTask<Checked> answer = new FutureTask<>(check::ask);
    Thread asking = new Thread(answer);
    asking.start();
    await().atMost(Duration.ofMinutes(1)).until(() -> host.library().hungCalls() > 0);
    ProcessHandle probe =
        ProcessHandle.current()
            .children()
            .filter(child -> child.info().commandLine().orElse("").contains("java"))
            .findAny()
            .orElseThrow();

    // This ends the wait as its deadline would.
    asking.interrupt();

    assertThat(answer.get(1, TimeUnit.MINUTES).problem()).contains("The probe");
    assertThat(probe.onExit().get(1, TimeUnit.MINUTES).isAlive()).isFalse();
  }

  @Test
  void aLibraryThatOthersMayWriteIsNeverAsked() throws IOException {
    Files.setPosixFilePermissions(
        host.path("/usr/local/Ascend/driver/lib64/driver/libdcmi.so"),
        PosixFilePermissions.fromString("rwxrwxrwx"));

    assertThatThrownBy(check::ask)
        .isInstanceOf(IOException.class)
        .hasMessageContaining("Refusing to load");
  }

  @Test
  void aProcessThatDiesBeforeTheDriverHasSaidNothingOfTheChips() {
    assertThatThrownBy(new CheckProcess(Object.class, List.of())::ask)
        .hasMessage("The probe died with status 1.");
  }
}
