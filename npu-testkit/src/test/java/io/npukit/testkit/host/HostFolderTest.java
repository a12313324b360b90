package io.npukit.testkit.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.cluster.CommandResult;
import io.npukit.testkit.host.HostFolder.Until;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class HostFolderTest {
  private static final String LIBRARY = "/usr/local/Ascend/driver/lib64/driver/libdcmi.so";
  private static final String UPGRADE = "--nox11 --upgrade --quiet";

  @TempDir static Path tools;
  private HostFolder host = HostFolder.builder("910-4").driver("24.1.0").create();

  @BeforeAll
  static void compileTheCaller() {
    Path source = new Tree(tools).write("ask.c", Tree.resource("ask.c"));
    Tree.run("gcc", "-std=gnu11", source.toString(), "-ldl", "-o", tools + "/ask");
  }

  @AfterEach
  void deleteTheHost() {
    host.close();
  }

  @Test
  void aFirstInstallNeedsItsUserAndItsTools() throws IOException {
    use(HostFolder.builder("910-4"));
    SimulatedPackage driver = SimulatedPackage.driver("25.5.0");

    assertThat(run(driver, "--full --quiet").output()).contains("HwHiAiUser does not exist");
    shell("groupadd HwHiAiUser && useradd -g HwHiAiUser HwHiAiUser").outputOrThrow();
    shell("mv \"$NPUKIT_HOST_ROOT\"/usr/bin/gcc \"$NPUKIT_HOST_ROOT\"/tmp").outputOrThrow();
    assertThat(run(driver, "--full --quiet").output()).contains("The list of missing tools: gcc");
    Files.move(host.path("/tmp/gcc"), host.path("/usr/bin/gcc"));

    assertThat(run(driver, "--full --quiet").outputOrThrow())
        .contains("\033[32m", "takes effect immediately");
    assertThat(ask(LIBRARY)).isEqualTo("25.5.0 4");
    assertThat(host.read("/etc/ascend_install.info")).contains("Driver_Install_Status=complete");
    assertThat(host.path("/dev/davinci3")).exists();
  }

  @Test
  void theOldVersionStaysLoadedUntilTheRebootThatWasAskedFor() throws IOException {
    String boot = host.bootId();

    assertThat(run(SimulatedPackage.driver("25.5.0").needingReboot(), UPGRADE).outputOrThrow())
        .contains("Reboot needed");
    assertThat(ask(LIBRARY)).isEqualTo("24.1.0 4");
    shell("systemctl reboot").outputOrThrow();
    assertThat(host.rebootRequested()).isTrue();
    host.reboot();

    assertThat(ask(LIBRARY)).isEqualTo("25.5.0 4");
    assertThat(host.bootId()).isNotEqualTo(boot);
    assertThat(host.rebootRequested()).isFalse();
  }

  @Test
  void anInstallFailsWhileAProcessHoldsTheLibraryOrADevice() throws IOException {
    SimulatedPackage driver = SimulatedPackage.driver("25.5.0");
    Process holder = new ProcessBuilder(tools + "/ask", host.path(LIBRARY).toString()).start();
    assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("24.1.0 4");
    assertThat(run(driver, UPGRADE).output()).contains("davinci nodes are occupied");
    holder.destroyForcibly().onExit().join();

    try (var device = Files.newInputStream(host.path("/dev/davinci1"))) {
      assertThat(run(driver, UPGRADE).status()).isOne();
      assertThat(device.read()).isEqualTo(-1);
    }
    assertThat(run(driver, UPGRADE).status()).isZero();
  }

  @Test
  void aFailedUpgradeLeavesNoDriverOnDisk() throws IOException {
    assertThat(run(SimulatedPackage.driver("25.5.0").failingMidway(), UPGRADE).status()).isOne();

    assertThat(host.path("/usr/local/Ascend/driver")).doesNotExist();
    assertThat(host.loadedVersion()).contains("24.1.0");
    host.reboot();
    assertThat(host.loadedVersion()).isEmpty();
  }

  @Test
  void aPackageWaitsAtAClosedGate() throws Exception {
    host.setGateClosed(true);
    SimulatedPackage.firmware("7.8.0").needingReboot().writeTo(host.path("/opt/p.run"));
    Process installer = start("bash opt/p.run --full --quiet", host.environment());
    while (host.journal("firmware-waiting").isEmpty()) {
      Thread.sleep(20);
    }
    assertThat(host.path("/usr/local/Ascend/firmware")).doesNotExist();

    host.setGateClosed(false);

    assertThat(end(installer).outputOrThrow()).contains("Reboot now or after driver installation");
    assertThat(host.read("/usr/local/Ascend/firmware/version.info")).contains("7.8.0");
  }

  @Test
  void forbiddenFlagsDamageAndOtherMachinesAreRefusedWithNothingWritten() throws IOException {
    Path file = SimulatedPackage.driver("25.5.0").writeTo(host.path("/opt/p.run")).path();
    var before = host.snapshot("/opt");

    assertThat(shell("bash opt/p.run --check").status()).isZero();
    for (String flags :
        new String[] {
          "--upgrade --quiet --install-for-all",
          "--uninstall --quiet",
          "--full --quiet --install-username=HwHiAiUser",
          "--full --quiet --install-username=root --install-usergroup=root"
        }) {
      assertThat(shell("bash opt/p.run " + flags).status()).as(flags).isOne();
    }
    assertThat(end(start("bash opt/p.run --check", Map.of("NPUKIT_HOST_ROOT", "/"))).output())
        .contains("This package is simulated");
    Files.writeString(file, "x", StandardOpenOption.APPEND);
    assertThat(shell("bash opt/p.run " + UPGRADE).output()).contains("Error in SHA256");

    assertThat(host.snapshot("/opt")).isEqualTo(before);
  }

  @Test
  void modulesLoadInTheOrderOfTheirDependenciesAndAreGoneAfterABoot() throws IOException {
    use(HostFolder.builder("910-4").immutable());
    SimulatedPackage driver = SimulatedPackage.driver("25.5.0");
    assertThat(run(driver, "--full --quiet").output()).contains("Read-only file system");
    run(driver, "--noexec --extract=var/lib/Ascend").outputOrThrow();
    String library = "/var/lib/Ascend/driver/lib64/driver/libdcmi.so";
    String insmod = "insmod /var/lib/Ascend/driver/host/";

    assertThat(ask(library)).isEqualTo("none 0");
    assertThat(shell(insmod + "ts_agent.ko").output()).contains("Unknown symbol");
    shell(
            "for m in drv_seclib_host ascend_kernel_open_adapt drv_pcie_host drv_pcie_hdc_host"
                + " drv_devmng_host ts_agent; do "
                + insmod
                + "$m.ko || exit; done")
        .outputOrThrow();
    assertThat(ask(library)).isEqualTo("25.5.0 4");

    host.rebootInto("6.6.0");
    assertThat(ask(library)).isEqualTo("none 0");
    assertThat(shell(insmod + "drv_seclib_host.ko").output()).contains("Invalid module format");
  }

  @Test
  void chipsStaySilentForAsLongAsAsked() {
    host.silenceChips(1, Until.REBOOT);
    assertThat(ask(LIBRARY)).isEqualTo("24.1.0 3");
    host.reboot();
    host.silenceChipsFromNextBoot(9, Until.HEALED);
    assertThat(ask(LIBRARY)).isEqualTo("24.1.0 4");
    host.reboot();
    host.reboot();
    assertThat(ask(LIBRARY)).isEqualTo("24.1.0 0");
    host.heal();
    assertThat(ask(LIBRARY)).isEqualTo("24.1.0 4");
  }

  @Test
  void containerdKnowsAHandlerOnlyOnceItHasRestarted() throws IOException {
    run(SimulatedPackage.runtime("7.3.0"), "--install --install-scene=containerd").outputOrThrow();
    assertThat(host.runningContainerdConfig()).doesNotContain("ascend");

    shell("systemctl restart containerd").outputOrThrow();
    assertThat(host.runningContainerdConfig())
        .contains("runtimes.ascend]", "default_runtime_name = \"ascend\"");

    host.setContainerdRefuses("ascend");
    assertThat(shell("systemctl restart containerd").status()).isOne();
    assertThat(shell("systemctl is-active containerd").status()).isEqualTo(3);
  }

  @Test
  void theNetworkToolNotesItsCalls() throws IOException {
    assertThat(shell("usr/local/Ascend/driver/tools/hccn_tool -i 1 -ip -g").outputOrThrow())
        .contains("ipaddr:192.168.0.201");
    assertThat(host.journal()).containsExactly("hccn_tool -i 1 -ip -g");
  }

  private void use(HostBuilder builder) {
    host.close();
    host = builder.create();
  }

  private String ask(String library) {
    return new String(Tree.run(tools + "/ask", host.path(library).toString()), UTF_8).strip();
  }

  private CommandResult run(SimulatedPackage installer, String flags) throws IOException {
    installer.writeTo(host.path("/opt/p.run"));
    return shell("bash opt/p.run " + flags);
  }

  private CommandResult shell(String script) throws IOException {
    return end(start(script, host.environment()));
  }

  private Process start(String script, Map<String, String> environment) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(host.path("/usr/bin/sh").toString(), "-c", script);
    builder.environment().putAll(environment);
    return builder.directory(host.root().toFile()).redirectErrorStream(true).start();
  }

  private static CommandResult end(Process process) throws IOException {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new CommandResult(process.onExit().join().exitValue(), output);
  }
}
