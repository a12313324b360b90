package io.npukit.e2e.metrics;

import static io.npukit.e2e.metrics.Pages.holders;
import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.plugin.Rig.awaitProbe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.e2e.life.Admin;
import io.npukit.e2e.life.SideBySide;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.dcmi.SimulatedHccnTool;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.PodId;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExporterIT {
  private static final String TEMPERATURE = "npu_chip_info_temperature";

  @RegisterExtension final Rig rig = new Rig();
  private final Admin admin = new Admin(rig);

  @Test
  @SideBySide
  void withTheVendorsFlagsItShowsAnotherPluginsPodsOnTheirTrueChipsAndChangesNothing()
      throws Exception {
    rig.node("300I-Duo-8").library.createVnpu(7, 212, "vir02");
    rig.library.raise(2, 0x80CB8001L);
    // As under HAMi, the kubelet's ID says nothing of the chip.
    rig.kubelet.seed(
        new PodId("team", "server", "uid-1"),
        List.of(ContainerRequest.app("main", "huawei.com/Ascend310P", 1)),
        Map.of(
            "main",
            Allocation.ofEnv(
                List.of("E0766E64-20C0AB59-0"), Map.of("ASCEND_VISIBLE_DEVICES", "5"))));
    List<Path> before = files();
    int port = FreePort.find();
    PluginProcess exporter =
        rig.startExporter(
            port,
            "-updateTime=1",
            "-logLevel=0",
            "-containerMode=containerd",
            "-enable-healthz=true",
            "-healthz-address=" + FreePort.find());
    awaitProbe(exporter, "/", 200, "/metrics");

    new Pages(port)
        .eventually(
            page -> {
              assertThat(holders(page)).containsExactly("5 team/server/main");
              assertThat(page.values("npukit_chip_fault_level", "id", "2")).containsExactly(6.0);
              assertThat(page.find("npukit_allocations_total")).isEmpty();
            });
    rig.kubelet.stop();
    exporter.awaitLine("Cannot read the kubelet's pod resources", PATIENCE);
    assertThat(holders(new Pages(port).now())).containsExactly("5 team/server/main");

    exporter.signal(PluginProcess.Signal.TERM);
    assertThat(exporter.awaitExit(PATIENCE)).isZero();
    assertThat(rig.kubelet.registrations()).isEmpty();
    assertThat(rig.library.resets()).isEmpty();
    assertThat(rig.library.vnpus()).hasSize(1);
    assertThat(files())
        .filteredOn(file -> !before.contains(file))
        .map(file -> rig.root.relativize(file).toString())
        .containsExactlyInAnyOrder(
            "var/log/mindx-dl/npu-exporter/npu-exporter.log",
            "var/lib/kubelet/device-plugins/npukit/exporter/lock");
  }

  @Test
  @SideBySide
  void aloneItTakesThePauseLetsGoOfTheDriverAndIsStillScraped() throws Exception {
    Pages pages = new Pages(FreePort.find());
    PluginProcess exporter = serve(rig.node("910-8"), pages);

    assertThat(admin.npukit("pause")).contains("The exporter has let go of the driver.");

    assertThat(maps(exporter)).doesNotContain("libdcmi");
    assertThat(pages.now().values("npukit_driver_condition", "condition", "paused"))
        .containsExactly(1.0);
    assertThat(pages.now().find(TEMPERATURE)).isEmpty();
    assertThat(admin.npukit("resume")).startsWith("Resumed. The exporter");
    pages.eventually(page -> assertThat(page.find(TEMPERATURE)).hasSize(8));
  }

  @Test
  @SideBySide
  void besideThePluginOnePauseStopsBothAndOneResumeStartsBoth() throws Exception {
    PluginProcess plugin = rig.serve910();
    Pages pages = new Pages(FreePort.find());
    PluginProcess exporter = serve(rig, pages);
    plugin.awaitLine("are served on port", PATIENCE);

    assertThat(admin.npukit("pause")).contains("The plugin has let go", "So has the exporter.");

    assertThat(maps(plugin) + maps(exporter)).doesNotContain("libdcmi");
    admin.npukit("resume");
    rig.kubelet.awaitAllocatable(NPU, 8);
    Admin.eventually(() -> maps(exporter), maps -> maps.contains("libdcmi"));
  }

  @Test
  @SideBySide
  void scrapesPastTheRateAreTurnedAwayAndTheProbeIsNot() throws Exception {
    Pages pages = new Pages(FreePort.find());
    PluginProcess exporter = rig.node("no-cards").startExporter(pages.port(), "-limitIPReq=2/999");
    Rig.portOf(exporter);

    pages.now();
    pages.now();

    assertThatThrownBy(pages::now).hasMessageContaining("503");
    awaitProbe(exporter, "/", 200, "/metrics");
  }

  @Test
  @SideBySide
  void aSimulatedMachineLeavesTheHostsToolAlone() throws Exception {
    Path tool = SimulatedHccnTool.install(rig.node("no-cards").root, "#!/bin/sh\n: > \"$0.ran\"\n");
    Pages pages = new Pages(FreePort.find());
    Rig.portOf(rig.startExporter(pages.port(), "-simulate=A2-8"));

    // These take a window each, and so come long after the tool would have run.
    pages.eventually(page -> assertThat(page.find("npu_chip_info_pcie_rx_p_bw")).hasSize(24));

    assertThat(Path.of(tool + ".ran")).doesNotExist();
  }

  private static PluginProcess serve(Rig node, Pages pages) throws Exception {
    PluginProcess exporter = node.startExporter(pages.port());
    Rig.portOf(exporter);
    pages.eventually(page -> assertThat(page.find(TEMPERATURE)).hasSize(8));
    assertThat(maps(exporter)).contains("libdcmi.so");
    return exporter;
  }

  private static String maps(PluginProcess process) throws IOException {
    return Files.readString(Path.of("/proc/" + process.pid() + "/maps"));
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(rig.root)) {
      return all.filter(file -> !Files.isDirectory(file)).toList();
    }
  }
}
