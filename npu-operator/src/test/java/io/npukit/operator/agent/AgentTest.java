package io.npukit.operator.agent;

import static io.npukit.testkit.host.SimulatedPackage.driver;
import static io.npukit.testkit.host.SimulatedPackage.firmware;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.operator.agent.memory.Install;
import io.npukit.operator.agent.memory.Memory;
import io.npukit.operator.agent.memory.MemoryFile;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Outcome;
import io.npukit.operator.api.HostReport.Result;
import io.npukit.operator.api.Mode;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode.Action;
import io.npukit.operator.api.NpuNode.Order;
import io.npukit.operator.api.NpuPool.RebootMethod;
import io.npukit.operator.api.Source;
import io.npukit.operator.host.HostTree;
import io.npukit.testkit.host.DriverTree;
import io.npukit.testkit.host.HostBuilder;
import io.npukit.testkit.host.HostFolder;
import io.npukit.testkit.host.PackageFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgentTest {
  private static final String OLD = "25.3.rc1";
  private static final String NEW = "25.5.0";

  private Bench bench;
  private HostFolder host;

  @AfterEach
  void deleteHost() {
    bench.close();
  }

  @Test
  void atRestItLinksTheDriverAndRepeatsOneReport() throws IOException {
    start(HostFolder.builder("910-4").driver(OLD, "/var/lib/Ascend"));
    HostReport first = bench.later();
    Map<String, String> before = host.snapshot();

    bench.restart();

    assertThat(bench.later()).isEqualTo(first);
    assertThat(first.probe().passed()).isTrue();
    assertThat(Files.readSymbolicLink(host.path(Names.DRIVER_LINK)))
        .hasToString("../Ascend/driver");
    assertThat(host.snapshot()).isEqualTo(before);
    assertThat(host.journal()).isEmpty();
  }

  @Test
  void aFirstInstallRunsTheDriverAndThenTheFirmware() throws IOException {
    start(HostFolder.builder("910-4"));
    bench.order("a", Action.INSTALL, bench.offer(driver(NEW), firmware("7.8.0")));

    assertThat(bench.outcome())
        .extracting(Outcome::reason, Outcome::rebootNeeded)
        .containsExactly("Installed", false);
    assertThat(bench.runs())
        .containsExactly(
            "driver-package 25.5.0 --nox11 --full --quiet --install-username=HwHiAiUser --install-usergroup=HwHiAiUser",
            "firmware-package 7.8.0 --nox11 --full --quiet");
    assertThat(bench.report().probe().version()).isEqualTo(NEW);
    assertThat(bench.report().installed().map(Installed::firmwareVersion)).contains("7.8.0");
  }

  @Test
  void anUpgradeRunsTheFirmwareFirstAndRemembersItsWishForAReboot() throws IOException {
    startWithDriver();
    Driver wanted = bench.offer(driver(NEW), firmware("7.8.0").needingReboot());
    bench.order("a", Action.INSTALL, wanted);
    assertThat(bench.outcome().rebootNeeded()).isTrue();

    bench.restart();
    bench.order("b", Action.INSTALL, wanted);
    assertThat(bench.outcome())
        .extracting(Outcome::reason, Outcome::rebootNeeded)
        .containsExactly("AlreadyInstalled", true);

    host.reboot();
    bench.order("c", Action.INSTALL, wanted);
    assertThat(bench.outcome().rebootNeeded()).isFalse();
    assertThat(bench.runs())
        .containsExactly(
            "firmware-package 7.8.0 --nox11 --full --quiet",
            "driver-package 25.5.0 --nox11 --upgrade --quiet");
    assertThat(host.rebootRequested()).isFalse();
  }

  @Test
  void firmwareIsNotFlashedThroughADriverThatReachesNoChip() throws IOException {
    startWithDriver();
    host.library().send("driver none");
    bench.order("a", Action.INSTALL, bench.offer(driver(NEW), firmware("7.8.0")));

    assertThat(bench.outcome().result()).isEqualTo(Result.SUCCEEDED);
    assertThat(bench.runs())
        .map(run -> run.replaceFirst("-.*", ""))
        .containsExactly("driver", "firmware");
  }

  @Test
  void aPreflightNamesEachObstacleInTurnAndChangesNothing() throws IOException {
    startWithDriver();
    HostTree files = new HostTree(host.root());
    String headers = "/lib/modules/" + HostFolder.KERNEL + "/build";
    files.rename(headers, "/opt/headers");
    files.rename("/usr/bin/gcc", "/opt/gcc");
    host.write("/usr/local/Ascend/firmware/version.info", "Version=6.4.0\n");
    bench.order("a", Action.PREPARE, bench.offer(driver(NEW)));
    assertThat(bench.outcome().reason()).isEqualTo("MissingKernelHeaders");

    files.rename("/opt/headers", headers);
    assertThat(bench.later().outcome().orElseThrow().message()).startsWith("The host lacks gcc.");

    files.rename("/opt/gcc", "/usr/bin/gcc");
    bench.later();
    assertThat(bench.outcome().message()).contains("[7.0.0,8.9.9], not 6.4.0");

    host.write("/usr/local/Ascend/firmware/version.info", "Version=7.0.0\n");
    Map<String, String> before = host.snapshot("/var");
    assertThat(bench.later().outcome().orElseThrow().reason()).isEqualTo("Prepared");
    assertThat(host.snapshot("/var")).isEqualTo(before);
    assertThat(host.path(Names.AGENT_FOLDER + "/unpacked")).doesNotExist();
    assertThat(bench.runs()).isEmpty();
  }

  @Test
  void aVersionStaysTextAndMustBeThePackages() throws IOException {
    startWithDriver();
    Driver offered = bench.offer(driver(NEW));
    bench.order(
        "a", Action.INSTALL, with(offered, NEW + "\n$(reboot)", offered.source().orElseThrow()));

    assertThat(bench.outcome().message())
        .contains("holds driver 25.5.0, and \"25.5.0\\n$(reboot)\" is wanted");
    assertThat(host.journal()).hasSize(2).noneMatch(line -> line.contains("reboot"));
  }

  @Test
  void aPackageThatFailsItsOwnCheckIsNotInstalled() throws IOException {
    startWithDriver();
    Driver offered = bench.offer(driver(NEW));
    String path = offered.source().orElseThrow().hostPath();
    Files.writeString(host.path(path), "more", StandardOpenOption.APPEND);
    bench.order(
        "a",
        Action.INSTALL,
        with(offered, NEW, new Source(path, "", "", PackageFile.of(host.path(path)).sha256())));

    assertThat(bench.outcome().reason()).isEqualTo("PackageDamaged");
    assertThat(bench.runs()).isEmpty();
  }

  @Test
  void anInstallWaitsForAHolderThatItSeesAndForOneThatOnlyTheInstallerSees() throws IOException {
    startWithDriver();
    HostTree files = new HostTree(host.root());
    host.write("/proc/70/comm", "python\n");
    files.link("/proc/70/fd/3", Path.of("/dev/davinci0"));
    bench.order("a", Action.INSTALL, bench.offer(driver(NEW)));
    assertThat(bench.outcome().message()).contains("python (pid 70)");
    assertThat(bench.runs()).isEmpty();

    files.delete("/proc/70");
    InputStream device = Files.newInputStream(host.path("/dev/davinci0"));
    try (device) {
      bench.later();
      assertThat(bench.outcome())
          .extracting(Outcome::result, Outcome::reason)
          .containsExactly(Result.BLOCKED, "DriverBusy");
      assertThat(bench.report().installed().map(Installed::version)).contains(OLD);
    }

    bench.later();
    assertThat(bench.outcome().reason()).isEqualTo("Installed");
  }

  @Test
  void nothingBeginsUnlessTheApiServerConfirmsTheOrder() throws IOException {
    startWithDriver();
    bench.order("a", Action.INSTALL, bench.offer(driver(NEW)));
    bench.serverDown = true;
    assertThat(bench.outcome().message()).isEqualTo("The API server is down.");

    bench.serverDown = false;
    bench.stored = Optional.empty();
    assertThat(bench.later().outcome()).isEmpty();

    bench.watched = Optional.of(reboot("b", host.bootId(), RebootMethod.ORDERLY));
    bench.later();
    assertThat(bench.runs()).isEmpty();
    assertThat(host.rebootRequested()).isFalse();
  }

  @Test
  void anInstallOutlivesItsAgentAndEvenAReinstallRunsOnce() throws IOException {
    startWithDriver();
    Order order =
        new Order("a", Action.INSTALL, bench.offer(driver(OLD)), true, "", RebootMethod.ORDERLY);
    beginAndHold(order);

    bench.restart();
    bench.order(reboot("b", host.bootId(), RebootMethod.ORDERLY));
    assertThat(bench.later().probe().problem()).isEqualTo("An install is under way.");
    assertThat(host.rebootRequested()).isFalse();

    bench.order(order);
    host.setGateClosed(false);
    assertThat(bench.outcome().reason()).isEqualTo("Installed");

    bench.restart();
    host.reboot();
    assertThat(bench.later().outcome().orElseThrow().reason()).isEqualTo("Installed");
    assertThat(bench.runs()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInstallerThatWasCutShortFailsItsOrderForGood(boolean byReboot) throws IOException {
    startWithDriver();
    beginAndHold(install("a", bench.offer(driver(NEW))));

    bench.killInstaller();
    if (byReboot) {
      host.reboot();
    }
    bench.restart();

    Outcome outcome = bench.outcome();
    assertThat(outcome.result()).isEqualTo(Result.FAILED);
    assertThat(outcome.message()).contains(byReboot ? "host rebooted" : "installer was killed");
    assertThat(bench.later().outcome()).contains(outcome);
    assertThat(bench.runs()).hasSize(1);
  }

  @Test
  void whatAFailedInstallerLeftIsNoDriverAndANewOrderReplacesIt() throws IOException {
    startWithDriver();
    Driver wanted = bench.offer(driver(NEW));
    beginAndHold(install("a", wanted));
    DriverTree.write(host.path("/usr/local/Ascend/driver"), NEW, HostFolder.KERNEL);
    host.setFailing("driver-package", true);
    host.setGateClosed(false);
    assertThat(bench.outcome().message())
        .contains("status 1", "Dkms install failed", Names.RETRY)
        .doesNotContain("\033");

    bench.restart();
    assertThat(bench.later().installed()).isEmpty();

    host.setFailing("driver-package", false);
    bench.order("b", Action.INSTALL, wanted);
    assertThat(bench.outcome().reason()).isEqualTo("Installed");
    assertThat(bench.report().installed().map(Installed::version)).contains(NEW);
  }

  @Test
  void aDriverIsLeftAloneAfterItsFirmwareHasFailed() throws IOException {
    startWithDriver();
    bench.order("a", Action.INSTALL, bench.offer(driver(NEW), firmware("7.8.0").failingMidway()));

    assertThat(bench.outcome().reason()).isEqualTo("InstallerFailed");
    assertThat(bench.runs()).singleElement().asString().startsWith("firmware-package");
    assertThat(bench.report().probe().version()).isEqualTo(OLD);
  }

  @Test
  void theSecondPackageRunsOnlyWhileTheOrderIsKnownToStand() throws IOException {
    startWithDriver();
    host.setGateClosed(true);
    bench.order("a", Action.INSTALL, bench.offer(driver(NEW), firmware("7.8.0")));
    bench.until(() -> !host.journal("firmware-waiting").isEmpty());

    bench.restart();
    bench.unseen = true;
    host.setGateClosed(false);
    bench.until(() -> host.read(MemoryFile.PATH).contains("\"done\":1"));
    bench.unseen = false;
    bench.watched = Optional.empty();

    assertThat(bench.outcome().reason()).isEqualTo("Withdrawn");
    assertThat(bench.runs()).singleElement().asString().startsWith("firmware-package");
  }

  @Test
  void aJobThatWasRecordedButNeverStartedIsWithdrawnAndBegunAnew() throws IOException {
    startWithDriver();
    Driver wanted = bench.offer(driver(NEW));
    bench.later();
    MemoryFile memory = MemoryFile.open(new HostTree(host.root()));
    Install.Run run = new Install.Run(Install.Payload.DRIVER, NEW, "", List.of());
    memory.commit(
        memory
            .get()
            .withInstall(
                Optional.of(new Install("a", host.bootId(), List.of(run), 0, "driver-1", ""))));
    bench.restart();
    bench.order("a", Action.INSTALL, wanted);

    assertThat(bench.outcome().reason()).isEqualTo("CannotStartInstaller");
    assertThat(host.path(Names.AGENT_FOLDER + "/jobs/driver-1/claim")).isSymbolicLink();

    bench.later();
    assertThat(bench.outcome().reason()).isEqualTo("Installed");
    assertThat(bench.runs()).hasSize(1);
  }

  @Test
  void theModePreinstalledInstallsNothingEvenWhenOrdered() throws IOException {
    startWithDriver();
    Optional<Source> source = bench.offer(driver(NEW)).source();
    bench.order(
        "a",
        Action.INSTALL,
        new Driver(Mode.PREINSTALLED, NEW, source, "", Optional.empty(), false));

    assertThat(bench.outcome().reason()).isEqualTo("NotManaged");
    assertThat(host.journal()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(RebootMethod.class)
  void oneOrderEndsOneBoot(RebootMethod method) throws IOException {
    startWithDriver();
    bench.order(reboot("a", host.bootId(), method));
    bench.later();
    bench.later();
    assertThat(host.rebootRequested()).isTrue();
    assertThat(host.journal("systemctl reboot")).hasSize(method == RebootMethod.ORDERLY ? 1 : 0);

    host.reboot();
    bench.restart();
    assertThat(bench.outcome().reason()).isEqualTo("Rebooted");

    // Not even an agent that has lost its memory ends another boot.
    Files.delete(host.path(MemoryFile.PATH));
    bench.restart();
    assertThat(bench.outcome().reason()).isEqualTo("BootEnded");
    assertThat(host.rebootRequested()).isFalse();
  }

  @Test
  void anOrderThatNamesNoBootRebootsNothing() throws IOException {
    startWithDriver();
    bench.order(reboot("a", "", RebootMethod.ORDERLY));

    assertThat(bench.outcome().reason()).isEqualTo("NoBootId");
    assertThat(host.rebootRequested()).isFalse();
  }

  @Test
  void aRefusedRebootFailsAndIsNotAskedForAgain() throws IOException {
    startWithDriver();
    host.setFailing("systemctl", true);
    bench.order(reboot("a", host.bootId(), RebootMethod.ORDERLY));
    assertThat(bench.outcome().reason()).isEqualTo("CannotReboot");

    host.setFailing("systemctl", false);
    bench.restart();
    bench.later();

    assertThat(host.rebootRequested()).isFalse();
  }

  @Test
  void aRebootThatADeadAgentOnlyRecordedIsAskedForWhileItsOrderStands() throws IOException {
    startWithDriver();
    MemoryFile memory = MemoryFile.open(new HostTree(host.root()));
    memory.commit(
        memory.get().with(Memory.Boot.fresh(host.bootId(), Optional.empty()).endedBy("a")));
    bench.restart();
    bench.watched = Optional.of(reboot("a", host.bootId(), RebootMethod.ORDERLY));
    bench.later();
    assertThat(host.rebootRequested()).isFalse();

    bench.stored = bench.watched;
    bench.later();
    bench.later();

    assertThat(host.journal("systemctl reboot")).hasSize(1);
  }

  private void start(HostBuilder builder) throws IOException {
    bench = new Bench(builder);
    host = bench.host;
  }

  private void startWithDriver() throws IOException {
    start(HostFolder.builder("910-4").driver(OLD));
  }

  /** Returns once the installer has removed the old driver, and waits at the gate. */
  private void beginAndHold(Order order) {
    host.setGateClosed(true);
    bench.order(order);
    bench.until(() -> !host.journal("driver-waiting").isEmpty());
  }

  private static Driver with(Driver driver, String version, Source source) {
    return new Driver(driver.mode(), version, Optional.of(source), "", Optional.empty(), false);
  }

  private static Order install(String id, Driver driver) {
    return new Order(id, Action.INSTALL, driver, false, "", RebootMethod.ORDERLY);
  }

  private static Order reboot(String id, String bootId, RebootMethod method) {
    return new Order(id, Action.REBOOT, Codec.defaults(Driver.class), false, bootId, method);
  }
}
