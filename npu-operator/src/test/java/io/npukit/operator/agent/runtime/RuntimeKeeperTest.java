package io.npukit.operator.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.operator.api.Codec;
import io.npukit.operator.api.HostReport.Finding;
import io.npukit.operator.api.HostReport.RuntimeReport;
import io.npukit.operator.api.NpuCluster.Containerd;
import io.npukit.operator.api.NpuCluster.Integration;
import io.npukit.operator.api.NpuNode.WantedRuntime;
import io.npukit.operator.api.Source;
import io.npukit.operator.host.Host;
import io.npukit.testkit.host.HostFolder;
import io.npukit.testkit.host.PackageFile;
import io.npukit.testkit.host.SimulatedPackage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuntimeKeeperTest {
  private static final Containerd USUAL = Codec.defaults(Containerd.class);
  private static final String CONFIG = USUAL.configPath();
  private static final String SAMPLE = Fixtures.text("config.toml");
  private static final String HANDLER = "runtimes.ascend";

  private final HostFolder folder = HostFolder.builder("no-cards").create();
  private Host host;
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  @TempDir Path scratch;

  @BeforeEach
  void installTheProgram() throws IOException {
    host = Host.at(folder.root());
    folder.write(CONFIG, SAMPLE);
    program(USUAL.ascendRuntime(), "");
  }

  @AfterEach
  void deleteHost() {
    folder.close();
  }

  @Test
  void validatesBacksUpAndRestartsOnceThenLeavesAllAlone() throws IOException {
    Files.setPosixFilePermissions(
        folder.path(CONFIG), PosixFilePermissions.fromString("rw-r-----"));

    RuntimeReport first = pass();
    Map<String, String> after = folder.snapshot();

    assertThat(first.state()).isEqualTo(Finding.READY);
    assertThat(folder.runningContainerdConfig()).startsWith(SAMPLE).contains(HANDLER);
    assertThat(folder.journal())
        .filteredOn(line -> line.contains("config dump") || line.contains("restart"))
        .satisfiesExactly(
            line -> assertThat(line).endsWith("config.toml.npukit-draft config dump"),
            line -> assertThat(line).isEqualTo("systemctl restart containerd"));
    assertThat(folder.read(Records.FOLDER + "/config.toml.backup")).isEqualTo(SAMPLE);
    assertThat(List.of(mode(CONFIG), mode(Records.FOLDER)))
        .containsExactly("rw-r-----", "rwx------");
    assertThat(host.files().list("/etc/containerd")).containsExactly("config.toml");

    assertThat(pass()).isEqualTo(first);
    assertThat(folder.snapshot()).isEqualTo(after);
    assertThat(restarts()).isEqualTo(1);
  }

  @Test
  void theFingerprintFollowsTheHandlerAlone() {
    String first = pass().fingerprint();

    folder.write(CONFIG, folder.read(CONFIG).replace("pause:3.10", "pause:3.11"));
    assertThat(pass().fingerprint()).isEqualTo(first);
    folder.write(CONFIG, folder.read(CONFIG) + "NoPivotRoot = true\n");
    assertThat(pass().fingerprint()).isNotEmpty().isNotEqualTo(first);
  }

  @Test
  void withoutLeaveToEditOrOnDockerItOnlyReports() {
    Map<String, String> before = folder.snapshot();

    RuntimeReport docker = pass(wanted("docker", true, USUAL));
    assertThat(docker.state()).isEqualTo(Finding.NOT_APPLICABLE);
    assertThat(docker.message()).contains("docker");
    assertThat(pass(wanted("", true, USUAL)).reason()).isEqualTo("RuntimeUnknown");
    assertThat(folder.journal()).isEmpty();
    assertThat(pass(wanted("containerd", false, USUAL)).reason()).isEqualTo("HandlerMissing");
    assertThat(folder.snapshot()).isEqualTo(before);
    assertThat(restarts()).isZero();
  }

  @Test
  void anImportThatOverridesTheMainFileGetsTheEdit() {
    String main = "imports = ['conf.d/*.toml']\n" + SAMPLE;
    folder.write(CONFIG, main);
    folder.write("/etc/containerd/conf.d/cri.toml", SAMPLE);

    assertThat(pass().state()).isEqualTo(Finding.READY);
    assertThat(folder.read(CONFIG)).isEqualTo(main);
    assertThat(folder.read("/etc/containerd/conf.d/cri.toml")).contains(HANDLER);
  }

  @Test
  void containerdsOwnVersionDecidesAboutCdi() throws IOException {
    WantedRuntime cdi =
        new WantedRuntime("containerd", Integration.CDI, false, USUAL, Optional.empty());
    assertThat(pass(cdi).reason()).isEqualTo("CdiOff");
    program("/usr/bin/containerd", "echo containerd containerd.io 1.6.20~ds1 abc");
    assertThat(pass(cdi).reason()).isEqualTo("CdiUnsupported");
    program(
        "/usr/bin/containerd", "echo containerd github.com/containerd/containerd/v2 v2.1.4 abc");
    assertThat(pass(cdi).reason()).isEqualTo("Configured");
  }

  @Test
  void aFileThatContainerdCannotReadIsNeverWritten() {
    folder.setFailing("containerd", true);

    assertThat(pass().message()).contains("refuses the edited file");
    assertThat(folder.read(CONFIG)).isEqualTo(SAMPLE);
    assertThat(restarts()).isZero();
  }

  @Test
  void aFailedRestartIsUndoneAndNotRepeatedUntilTheFileChanges() {
    folder.setContainerdRefuses(HANDLER);

    RuntimeReport report = pass();

    assertThat(report.reason()).isEqualTo("EditFailed");
    assertThat(report.message()).contains("containerd serves again").doesNotContain("not-for-logs");
    assertThat(List.of(folder.read(CONFIG), folder.runningContainerdConfig())).containsOnly(SAMPLE);
    folder.setContainerdRefuses("something else");
    assertThat(pass()).isEqualTo(report);
    assertThat(restarts()).isEqualTo(2);

    folder.write(CONFIG, SAMPLE + "# looked at\n");
    assertThat(pass().state()).isEqualTo(Finding.READY);
  }

  @Test
  void aFileThatTheFailedEditCreatedIsRemoved() throws IOException {
    host.files().delete("/etc/containerd");
    folder.setContainerdRefuses(HANDLER);

    assertThat(pass().message()).contains("containerd serves again");
    assertThat(folder.path(CONFIG)).doesNotExist();
  }

  @Test
  void aCriPluginThatFailsInARunningContainerdUndoesTheEdit() throws IOException {
    program(
        "/usr/bin/ctr",
        """
        case $(cat "$NPUKIT_HOST_ROOT%s") in *ascend*) state=error ;; *) state=ok ;; esac
        echo "io.containerd.grpc.v1    cri    linux/amd64    $state    "
        """
            .formatted(CONFIG));

    assertThat(pass().message()).contains("working CRI plugin", "containerd serves again");
    assertThat(folder.runningContainerdConfig()).isEqualTo(SAMPLE);
  }

  @Test
  void driftIsRepairedThreeTimesAnHour() {
    for (int i = 0; i < 3; i++) {
      assertThat(pass().state()).isEqualTo(Finding.READY);
      folder.write(CONFIG, SAMPLE);
    }
    now = now.plusSeconds(3599);
    assertThat(pass().reason()).isEqualTo("ConfigContested");
    assertThat(restarts()).isEqualTo(3);

    now = now.plusSeconds(1);
    assertThat(pass().state()).isEqualTo(Finding.READY);
  }

  @Test
  void anEditThatWasCutShortIsFinishedByTheNextAgent() throws Exception {
    dieAtTheRestart();
    assertThat(folder.read(CONFIG)).contains(HANDLER);
    assertThat(folder.runningContainerdConfig()).doesNotContain(HANDLER);

    assertThat(pass().state()).isEqualTo(Finding.READY);
    assertThat(folder.runningContainerdConfig()).contains(HANDLER);
  }

  @Test
  void anEditThatWasCutShortTwiceIsUndone() throws Exception {
    dieAtTheRestart();
    dieAtTheRestart();
    // And once more, while it undoes the edit.
    dieAtTheRestart();

    assertThat(pass().message()).contains("died twice", "containerd serves again");
    assertThat(folder.read(CONFIG)).isEqualTo(SAMPLE);
  }

  @Test
  void whatAnAdminWroteAfterACutIsNotUndone() throws Exception {
    dieAtTheRestart();
    dieAtTheRestart();
    folder.write(CONFIG, "# new\n" + SAMPLE);

    assertThat(pass().state()).isEqualTo(Finding.READY);
    assertThat(folder.runningContainerdConfig()).startsWith("# new\n").contains(HANDLER);
  }

  @Test
  void theFileOfK3sIsReadAndNeverEdited() {
    String path = "/var/lib/rancher/k3s/agent/etc/containerd/config.toml";
    WantedRuntime k3s =
        wanted(
            "containerd",
            true,
            new Containerd(
                path, "/run/k3s/containerd/containerd.sock", "k3s", USUAL.ascendRuntime()));
    folder.write(path, SAMPLE);

    assertThat(pass(k3s).message()).contains(path, "config.toml.tmpl");
    assertThat(folder.read(path)).isEqualTo(SAMPLE);
    assertThat(folder.journal()).isEmpty();

    pass();
    folder.write(path, folder.read(CONFIG));
    assertThat(pass(k3s).state()).isEqualTo(Finding.READY);
  }

  @Test
  void aGeneratedFileIsKnownByItsFirstLine() {
    folder.write(CONFIG, "# k0s_managed=true\n" + SAMPLE);

    assertThat(pass().reason()).isEqualTo("ConfigGenerated");
  }

  @Test
  void nothingIsEditedForAServiceOrSocketThatIsNotThere() {
    for (Containerd paths :
        List.of(
            new Containerd(CONFIG, USUAL.socket(), "other", USUAL.ascendRuntime()),
            new Containerd(CONFIG, USUAL.socket(), "--all", USUAL.ascendRuntime()),
            new Containerd(CONFIG, "/run/other.sock", "containerd", USUAL.ascendRuntime()))) {
      assertThat(pass(wanted("containerd", true, paths)).reason())
          .isEqualTo("ContainerdNotServing");
    }
    assertThat(folder.read(CONFIG)).isEqualTo(SAMPLE);
    assertThat(folder.journal("systemctl is-active --all")).isEmpty();
  }

  @Test
  void theVendorsInstallerRunsOnceAndDoesNotBecomeTheDefault() throws IOException {
    host.files().delete(USUAL.ascendRuntime());
    PackageFile file = SimulatedPackage.runtime("7.3.0").writeTo(scratch.resolve("runtime"));

    assertThat(pass().reason()).isEqualTo("BinaryMissing");
    assertThat(keeper().reconcile(from(file), Optional.empty()).reason())
        .isEqualTo("AwaitingPackage");
    assertThat(List.of(install(file), install(file))).containsOnly("Configured");
    assertThat(folder.journal("runtime-installed")).hasSize(1);
    assertThat(folder.runningContainerdConfig()).startsWith(SAMPLE).contains(HANDLER);
  }

  @Test
  void aPackageThatFailedIsNotRunAgainButAnotherIs() throws IOException {
    host.files().delete(USUAL.ascendRuntime());
    SimulatedPackage runtime = SimulatedPackage.runtime("7.3.0");
    PackageFile broken = runtime.failingMidway().writeTo(scratch.resolve("broken"));

    assertThat(List.of(install(broken), install(broken))).containsOnly("InstallFailed");
    assertThat(folder.journal("runtime-package")).hasSize(1);
    assertThat(folder.read(CONFIG)).isEqualTo(SAMPLE);
    assertThat(install(runtime.writeTo(scratch.resolve("whole")))).isEqualTo("Configured");
  }

  @ParameterizedTest
  @CsvSource({"default_runtime_name = \"ascend\", false", "# an admin's note, true"})
  void onlyAChangeOfTheDefaultRuntimeDuringTheInstallIsUndone(String line, boolean stays)
      throws IOException {
    Path installer =
        Files.writeString(
            scratch.resolve("installer"),
            "read -r line < '%s'; echo \"$line\" >> '%s'"
                .formatted(Files.writeString(scratch.resolve("line"), line), folder.path(CONFIG)));

    new RuntimeInstaller(host).install(installer, "sum", USUAL);

    assertThat(folder.read(CONFIG)).isEqualTo(stays ? SAMPLE + line + "\n" : SAMPLE);
  }

  @Test
  void anEditIsUndoneEvenIfTheJournalCannotBeWritten() throws Exception {
    dieAtTheRestart();
    folder.write(Records.FOLDER + "/.edit.json.npukit-new/in-the-way", "");

    assertThat(pass().state()).isEqualTo(Finding.NOT_READY);

    assertThat(List.of(folder.read(CONFIG), folder.runningContainerdConfig())).containsOnly(SAMPLE);
  }

  /** Ends a pass at the moment at which it asks for the restart, as a kill would. */
  private void dieAtTheRestart() throws IOException, InterruptedException {
    String real = folder.read("/usr/bin/systemctl");
    Path reached = folder.path("/tmp/restarting");
    program(
        "/usr/bin/systemctl",
        "[ $1 != restart ] || { : > '%s'; exec sleep 600; }\n%s".formatted(reached, real));
    Thread agent = new Thread(this::pass);
    agent.start();
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(10))
          .until(() -> Files.exists(reached));
    } finally {
      agent.interrupt();
      agent.join();
    }
    Files.delete(reached);
    host.files().write("/usr/bin/systemctl", real);
  }

  private String install(PackageFile file) {
    return keeper().reconcile(from(file), Optional.of(file.path())).reason();
  }

  private static WantedRuntime from(PackageFile file) {
    Source source = new Source("/opt/runtime", "", "", file.sha256());
    return new WantedRuntime(
        "containerd", Integration.RUNTIME_CLASS, true, USUAL, Optional.of(source));
  }

  private static WantedRuntime wanted(String name, boolean edit, Containerd paths) {
    return new WantedRuntime(name, Integration.RUNTIME_CLASS, edit, paths, Optional.empty());
  }

  private RuntimeReport pass() {
    return pass(wanted("containerd", true, USUAL));
  }

  private RuntimeReport pass(WantedRuntime wanted) {
    return keeper().reconcile(wanted, Optional.empty());
  }

  /** Each pass has a new one, so all that lasts is on the host. */
  private RuntimeKeeper keeper() {
    return new RuntimeKeeper(host, Clock.fixed(now, ZoneOffset.UTC), Duration.ZERO);
  }

  private int restarts() {
    return folder.journal("systemctl restart").size();
  }

  private String mode(String path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.path(path)));
  }

  private void program(String path, String script) throws IOException {
    host.files().write(path, "#!/bin/sh\n" + script);
    Files.setPosixFilePermissions(folder.path(path), PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
