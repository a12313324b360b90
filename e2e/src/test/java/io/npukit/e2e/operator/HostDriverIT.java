package io.npukit.e2e.operator;

import static io.npukit.testkit.host.SimulatedPackage.driver;
import static io.npukit.testkit.host.SimulatedPackage.firmware;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.npukit.e2e.life.SideBySide;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Machine;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Step;
import io.npukit.testkit.host.HostBuilder;
import io.npukit.testkit.host.HostFolder;
import io.npukit.testkit.host.PackageFile;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The real discovery, agent and check, on hosts that are folders. */
class HostDriverIT {
  private static final String OLD = "25.3.rc1";
  private static final String NEW = "25.5.0";

  @RegisterExtension static final OperatorRig rig = OperatorRig.running();

  @BeforeAll
  static void runTheExporter() {
    rig.applyCluster("exporter: {enabled: true}");
  }

  @Test
  @SideBySide
  void discoveryLeavesANodeWithoutNpusAloneAndSetsUpOneThatJoinsLater() {
    FolderNode cpu = rig.addNode("cpu", "bare", HostFolder.builder("no-cards").kunpeng());
    Map<String, String> untouched = cpu.host().snapshot();
    PackageFile driver = rig.write(driver(NEW));
    PackageFile firmware = rig.write(firmware("7.8.0").needingReboot());
    rig.applyPool(
        "bare",
        """
        driver:
          mode: HostInstall
          version: %s
          packages: %s
          firmware: {version: 7.8.0, packages: %s}
        upgrade: {reboot: Automatic}
        """
            .formatted(NEW, rig.offer(driver), rig.offer(firmware)));
    rig.await(
        "discovery to end",
        () ->
            cpu.pods(Part.DISCOVERY).stream()
                .anyMatch(pod -> KubeJson.text(pod, "status", "phase").equals("Running")),
        "cpu");
    rig.awaitCondition(Kind.POOL, "bare", "Ready", true);

    FolderNode bare = rig.addNode("bare", "bare", HostFolder.builder("300I-Duo-8").kunpeng());
    rig.offer(driver, bare);
    rig.offer(firmware, bare);
    HostReport host = rig.awaitReady("bare", NEW).status().host().orElseThrow();

    assertThat(bare.host().journal())
        .filteredOn(line -> line.contains("-installed") || line.endsWith("reboot"))
        .containsExactly("driver-installed " + NEW, "firmware-installed 7.8.0", "systemctl reboot");
    assertThat(host.machine())
        .isEqualTo(new Machine("310p", "arm64", HostFolder.KERNEL, "ubuntu22.04", 8));
    assertThat(label(bare, Names.PRESENT)).isEqualTo("true");
    assertThat(label(cpu, Names.PRESENT)).isEmpty();
    assertThat(rig.steps("cpu")).isEmpty();
    assertThat(
            Stream.of(Part.AGENT, Part.PLUGIN, Part.EXPORTER)
                .flatMap(part -> cpu.pods(part).stream()))
        .isEmpty();
    assertThat(cpu.host().snapshot()).isEqualTo(untouched);
    rig.awaitPool(
        "bare",
        "one ready node",
        pool -> pool.status().nodes() == 1 && pool.status().readyNodes() == 1);
  }

  @Test
  @SideBySide
  void oddNodesSayWhatBlocksThemAndDisturbNoOther() {
    FolderNode usual = rig.addNode("usual", "odd", withDriver(NEW));
    PackageFile file = rig.write(driver(NEW));
    String packages = rig.offer(file).replace("{", "{os: ubuntu22.04, ");
    rig.applyPool(
        "odd", "driver: {mode: HostInstall, version: %s, packages: %s}".formatted(NEW, packages));
    rig.awaitReady("usual", NEW);
    List<String> pods = podsOf(usual);
    List<Step> steps = rig.steps("usual");

    FolderNode other = rig.addNode("other-os", "odd", withDriver(OLD).os("ubuntu", "24.04"));
    FolderNode sealed = rig.addNode("sealed", "odd", HostFolder.builder("910-4").immutable());
    rig.offer(file, sealed);
    Map<String, String> before = sealed.host().snapshot("/var");

    assertThat(rig.awaitBlocked("other-os", "NoPackage")).contains("ubuntu24.04");
    assertThat(rig.awaitBlocked("sealed", "ImmutableOS")).contains("/usr is read-only");
    assertThat(rig.awaitCondition(Kind.NODE, "sealed", "UpToDate", false).reason())
        .isEqualTo("ImmutableOS");
    rig.awaitCondition(Kind.NODE, "other-os", "DevicesExposed", true);
    assertThat(sealed.host().snapshot("/var")).isEqualTo(before);
    assertThat(List.of(usual, other, sealed))
        .allSatisfy(node -> assertThat(node.journal("")).isEmpty());
    assertThat(rig.mostCordoned(List.of("usual", "other-os", "sealed"))).isZero();
    assertThat(podsOf(usual)).isEqualTo(pods);
    assertThat(rig.steps("usual")).isEqualTo(steps);
  }

  @Test
  @SideBySide
  void anUnknownSystemAndMissingHeadersBlockBeforeTheCordon() throws Exception {
    FolderNode node = rig.addNode("unfit", "unfit", withDriver(OLD));
    String release = node.host().read("/etc/os-release");
    node.host().write("/etc/os-release", "ID=plan9\nVERSION_ID=4\n");
    rig.applyPool("unfit", rig.hostInstall(driver(NEW), node) + "recovery: {probeSeconds: 1}");
    assertThat(rig.awaitBlocked("unfit", "UnsupportedOS")).contains("plan9");

    Path headers = node.host().path("/lib/modules/" + HostFolder.KERNEL + "/build");
    Files.move(headers, headers.resolveSibling("moved"));
    node.host().write("/etc/os-release", release);

    assertThat(rig.awaitBlocked("unfit", "MissingKernelHeaders")).contains(HostFolder.KERNEL);
    assertThat(node.journal("driver-installed")).isEmpty();
    assertThat(rig.mostCordoned(List.of("unfit"))).isZero();
    rig.api().delete(Kind.POOL.path("unfit"));
  }

  @Test
  @SideBySide
  void aDriverThatIsLateAfterABootIsWaitedForAndNeverReinstalled() {
    FolderNode node = rig.addNode("late", "late", withDriver(NEW));
    rig.applyPool("late", rig.hostInstall(driver(NEW), node) + "recovery: {probeSeconds: 1}");
    rig.awaitReady("late", NEW);

    node.host().silenceChipsFromNextBoot(1, HostFolder.Until.HEALED);
    node.reboot();
    NpuNode.Status waiting =
        rig.awaitNode(
                "late",
                "failing its probes",
                it ->
                    it.status().host().orElseThrow().probe().failures() == 3
                        && it.status().step() == Step.WAITING_FOR_DRIVER)
            .status();
    assertThat(waiting.deadline())
        .isEqualTo(waiting.host().orElseThrow().bootTime().map(boot -> boot.plusSeconds(1200)));

    rig.patchPool("late", "driver: {readyTimeoutSeconds: 1}");
    rig.awaitStep("late", Step.BLOCKED);
    assertThat(rig.awaitCondition(Kind.NODE, "late", "DriverReady", false).message())
        .startsWith("3 of 4 chips answer");

    node.host().heal();
    rig.awaitReady("late", NEW);
    rig.patchPool("late", "recovery: {probeSeconds: 600}");
    assertThat(node.journal("")).isEmpty();
    assertThat(rig.mostCordoned(List.of("late"))).isZero();
  }

  @Test
  @SideBySide
  void preinstalledServesADriverUnderEitherRootAndChangesNothing() {
    Map<String, FolderNode> nodes =
        Map.of(
            "/usr/local/Ascend", rig.addNode("pre-usr", "pre", withDriver(OLD)),
            "/var/lib/Ascend",
                rig.addNode(
                        "pre-var",
                        "pre",
                        HostFolder.builder("910-4").immutable().driver(NEW, "/var/lib/Ascend"))
                    .reallyRun(Part.PLUGIN));
    rig.applyPool("pre", "driver: {mode: Preinstalled}");

    rig.awaitReady("pre-usr", OLD);
    rig.awaitReady("pre-var", NEW);
    FolderNode served = nodes.get("/var/lib/Ascend");
    rig.await(
        "the plugin to offer the chips",
        () ->
            KubeJson.text(rig.api().get(served.path()), "status", "allocatable", ClusterAdmin.NPU)
                .equals("4"),
        "pre-var");

    rig.patchPool("pre", "driver: {version: %s}".formatted(NEW));
    assertThat(rig.awaitBlocked("pre-usr", "VersionMismatch")).contains(OLD);
    nodes.forEach(
        (prefix, node) -> {
          assertThat(
                  rig.node(node.name())
                      .status()
                      .host()
                      .flatMap(HostReport::installed)
                      .map(Installed::root))
              .contains(prefix + "/driver");
          // The real plugin reads the ports, for its metrics.
          assertThat(node.journal("")).allMatch(line -> line.matches("hccn_tool .* -g"));
          assertThat(node.reboots()).isZero();
        });
    assertThat(rig.registry().pulls())
        .filteredOn(pull -> pull.node().startsWith("pre-"))
        .extracting(FakeRegistry.Pull::image)
        .containsOnly(OperatorRig.IMAGE);
  }

  @Test
  @SideBySide
  void anAgentKilledAtRestAndInMidInstallRunsTheInstallerOnce() {
    FolderNode node = rig.addNode("killed", "killed", withDriver(OLD));
    rig.applyPool("killed", rig.hostInstall(driver(OLD), node));
    rig.awaitReady("killed", OLD);
    killAgent(node);

    node.host().setGateClosed(true);
    rig.applyPool("killed", rig.hostInstall(driver(NEW), node));
    rig.await("the installer", () -> !node.journal("driver-waiting").isEmpty(), "killed");
    killAgent(node);
    rig.await(
        "the third agent to find the install",
        () ->
            node.log(Part.AGENT)
                .replaceFirst("(?s).*has started", "")
                .contains("Installing driver " + NEW),
        "killed");
    node.host().setGateClosed(false);

    rig.awaitReady("killed", NEW);
    assertThat(node.journal("driver-package"))
        .filteredOn(line -> line.contains("--quiet"))
        .containsExactly("driver-package 25.5.0 --nox11 --upgrade --quiet");
    assertThat(rig.steps("killed")).containsOnlyOnce(Step.INSTALLING).doesNotContain(Step.FAILED);
    assertThat(node.reboots()).isZero();
  }

  @Test
  @SideBySide
  void anUpgradeIsCheckedBeforeTheCordonAndInstalledOnceNothingHoldsTheDriver() throws IOException {
    FolderNode node = rig.addNode("busy", "busy", withDriver(OLD));
    rig.applyPool("busy", rig.hostInstall(driver(OLD), node));
    rig.awaitReady("busy", OLD);
    rig.await("the exporter", () -> node.runs(it -> it.is(Part.EXPORTER)), "busy");
    String job = rig.startJob("training", "busy");
    PackageFile driver = rig.write(driver(NEW).needingReboot());
    PackageFile firmware = rig.write(firmware("7.8.0"));
    rig.registry().push("localhost/firmware:7.8.0", "firmware", firmware.path());
    HttpServer server = serve(driver);
    try {
      String spec =
          """
          driver:
            version: %s
            packages: [{url: "http://127.0.0.1:%d/driver.run?key=hush", sha256: "%s"}]
            firmware: {version: 7.8.0, packages: [{image: "localhost/firmware:7.8.0", sha256: "%s"}]}
          """;
      int port = server.getAddress().getPort();
      rig.patchPool("busy", spec.formatted(NEW, port, "0".repeat(64), firmware.sha256()));
      assertThat(rig.awaitBlocked("busy", "ChecksumMismatch"))
          .contains(driver.sha256())
          .doesNotContain("hush");
      assertThat(rig.mostCordoned(List.of("busy"))).isZero();

      rig.patchPool("busy", spec.formatted(NEW, port, driver.sha256(), firmware.sha256()));
      assertThat(rig.awaitBlocked("busy", "WaitingForPods")).contains("training");
    } finally {
      server.stop(0);
    }
    NpuNode draining = rig.node("busy");
    HostReport host = draining.status().host().orElseThrow();
    assertThat(draining.spec().driver().version()).isEqualTo(NEW);
    assertThat(draining.status().deadline()).isPresent();
    assertThat(host.packages()).containsExactlyInAnyOrder(driver.sha256(), firmware.sha256());
    assertThat(List.of(host.machine().chips(), host.probe().chips())).containsOnly(4);

    node.setDeletionHeld("npukit-exporter", true);
    rig.finishJob(job);
    assertThat(rig.awaitBlocked("busy", "DriverInUse")).contains("npukit-exporter");
    node.setDeletionHeld("npukit-exporter", false);

    host = rig.awaitStep("busy", Step.AWAITING_REBOOT).status().host().orElseThrow();
    assertThat(host.installed().map(Installed::version)).contains(NEW);
    assertThat(host.probe().version()).isEqualTo(OLD);
    rig.approveReboot("busy");
    rig.awaitReady("busy", NEW);

    assertThat(node.host().journal())
        .filteredOn(line -> line.matches("\\w+-(installed|failed) .*|.* reboot"))
        .containsExactly("firmware-installed 7.8.0", "driver-installed " + NEW, "systemctl reboot");
    assertThat(node.reboots()).isEqualTo(1);
    assertThat(node.isCordoned()).isFalse();
    assertThat(node.log(Part.AGENT) + rig.operator().log() + rig.events("busy"))
        .contains("/driver.run")
        .doesNotContain("hush");
  }

  @Test
  @SideBySide
  void theAgentWritesNothingToAFolderThatIsNoHost(@TempDir Path folder) throws Exception {
    Path kubeConfig = rig.accounts().kubeconfig("npukit-agent");
    List<String> command =
        List.of(
            Program.BIN.resolve("npu-operator").toString(),
            "agent",
            "-nodeName=none",
            "-hostRoot=" + folder,
            "-kubeConfig=" + kubeConfig);

    try (PluginProcess agent = PluginProcess.start(command, Map.of())) {
      assertThat(agent.awaitExit(OperatorRig.PATIENCE)).isEqualTo(1);
      assertThat(agent.output()).contains("npu-operator agent: There is no proc/sys/kernel/random");
    }
    assertThat(folder).isEmptyDirectory();
  }

  private static HostBuilder withDriver(String version) {
    return HostFolder.builder("910-4").driver(version);
  }

  private static String label(FolderNode node, String key) {
    return KubeJson.text(rig.api().get(node.path()), "metadata", "labels", key);
  }

  private static List<String> podsOf(FolderNode node) {
    return Stream.of(Part.AGENT, Part.PLUGIN)
        .flatMap(part -> node.pods(part).stream())
        .map(Api::uidOf)
        .toList();
  }

  /** Returns once the next agent has started. */
  private static void killAgent(FolderNode node) {
    long before = starts(node);
    node.killAgent();
    rig.await("another agent", () -> starts(node) > before, node.name());
  }

  private static long starts(FolderNode node) {
    return node.log(Part.AGENT).lines().filter(line -> line.endsWith("has started.")).count();
  }

  private static HttpServer serve(PackageFile file) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/driver.run",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, Files.size(file.path()));
            Files.copy(file.path(), exchange.getResponseBody());
          }
        });
    server.start();
    return server;
  }
}
