package io.npukit.e2e.life;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.awaitProbe;
import static io.npukit.e2e.plugin.Rig.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.command.control.Status;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.kubelet.DeviceList;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CommandsIT {
  @RegisterExtension final Rig rig = new Rig();
  private final Admin admin = new Admin(rig);

  @Test
  @SideBySide
  void statusShowsTheRingsAndEachChipsHolderReasonAndFuture() throws Exception {
    rig.serve910();
    rig.kubelet.admit("team/trainer", NPU, 2);
    rig.library.raise(5, SEPARATE);
    rig.awaitUnhealthy(5);
    Status status = admin.awaitStatus(node -> !node.chips().get(0).pods().isEmpty());

    List<String> command =
        List.of(
            Path.of(Rig.LAUNCHER).resolveSibling("npukit").toString(),
            "status",
            "--stateDir",
            rig.kubelet.devicePlugins().resolve("npukit").toString());
    try (PluginProcess npukit = PluginProcess.start(command, Map.of("LC_ALL", "C.UTF-8"))) {
      assertThat(npukit.awaitExit(PATIENCE)).as(npukit.output()).isZero();
      assertThat(npukit.output())
          .contains("Driver: The driver works.", "┌─ ring 0")
          .containsPattern("used +used +free +free .* free +OUT +free +free")
          .containsPattern("\n1 +healthy +ok +team/trainer\n2 +healthy +ok +-\n")
          .containsPattern(
              "\n5 +withdrawn +ok +-\n +Why: fault 80E18402 .*\n +Next: it comes back");
    }
    assertThat(status.groups()).containsExactly(List.of(0, 1, 2, 3), List.of(4, 5, 6, 7));
    assertThat(status.pods()).containsExactly(new Status.Pod("team/trainer", ids(0, 1)));
    assertThat(status.chips().get(5).faults())
        .containsExactly(new Status.Fault("80E18402", "SeparateNPU"));
  }

  @Test
  @SideBySide
  void statusNamesThePodOfEachVnpu() throws Exception {
    rig.node("300I-Pro-4").library.placeVnpuFiles(rig.root.resolve("dev"));
    rig.library.createVnpu(1, 116, "vir02");
    rig.library.createVnpu(1, 117, "vir01");
    rig.start();
    rig.kubelet.awaitAllocatable("huawei.com/Ascend310P-2c", 1);
    rig.kubelet.admit("team/small", "huawei.com/Ascend310P-2c", 1);

    assertThat(admin.awaitChip(1, chip -> !chip.pods().isEmpty()).vnpus())
        .containsExactly(
            new Status.Vnpu(116, "vir02", true, List.of("team/small")),
            new Status.Vnpu(117, "vir01", false, List.of()));
    assertThat(admin.npukit("status")).contains("split", "vNPU 116 (vir02): team/small");
  }

  @Test
  @SideBySide
  void separatesAndReleasesChipsAndSaysWhatStillKeepsOneOut() throws Exception {
    rig.node("910-8");
    admin.runningPod("trainer", 3);
    rig.start();
    admin.awaitChip(3, chip -> !chip.pods().isEmpty());

    Admin.Result unknown = admin.attempt("separate", "1", "8");
    assertThat(unknown.status()).isOne();
    assertThat(unknown.err()).contains("no chip 8", "changed nothing");
    assertThat(admin.attempt("release", "Ascend310-1").status()).isOne();
    assertThat(admin.npukit("separate", "3", "Ascend910-6")).contains("in use by team/trainer");
    rig.awaitUnhealthy(3, 6);
    rig.library.raise(6, SEPARATE);
    admin.awaitChip(6, chip -> !chip.faults().isEmpty());

    assertThat(admin.npukit("release", "3", "6"))
        .contains("Chip 3 is released, and healthy.")
        .contains("Chip 6 is released, but stays out: fault 80E18402");
    rig.awaitUnhealthy(6);
  }

  @Test
  @SideBySide
  void pauseLeavesNothingOfTheDriverInTheProcessAndResumeLoadsItsSuccessor() throws Exception {
    Path inherited = Files.createFile(rig.node("910-8").root.resolve("inherited"));
    admin.runningPod("trainer", 0, 1);
    // Like a descriptor that the driver opens, this one lacks close-on-exec.
    PluginProcess plugin =
        rig.start(List.of("sh", "-c", "exec \"$@\" 9<\"$0\"", inherited.toString(), Rig.LAUNCHER));
    admin.awaitChip(0, chip -> !chip.pods().isEmpty());
    rig.kubelet.awaitAllocatable(NPU, 8);
    String commandLine = read(plugin, "cmdline");
    assertThat(read(plugin, "maps")).contains("libdcmi.so");
    assertThat(Files.readSymbolicLink(proc(plugin, "fd/9"))).isEqualTo(inherited);

    assertThat(admin.npukit("pause")).contains("team/trainer  Ascend910-0,Ascend910-1");

    assertThat(read(plugin, "maps")).doesNotContain("libdcmi").contains("standalone.jsa");
    assertThat(proc(plugin, "fd/9").toFile().getCanonicalFile()).isNotEqualTo(inherited.toFile());
    assertThat(read(plugin, "cmdline")).isEqualTo(commandLine);
    assertThat(read(plugin, "status")).containsPattern("SigBlk:\\s0+\n");
    assertThat(rig.kubelet.lists(NPU)).map(DeviceList::healthyIds).endsWith(ids(0, 1));
    rig.kubelet.release("team/trainer");
    assertThat(admin.npukit("pause")).contains("No pod holds a chip.");
    assertThat(rig.kubelet.registrations()).hasSize(1);

    SimulatedLibrary.builder("910-8")
        .omit("dcmi_subscribe_fault_event")
        .directory(rig.library.directory())
        .create();
    assertThat(admin.npukit("resume")).startsWith("Resumed.");

    rig.kubelet.awaitAllocatable(NPU, 8);
    plugin.awaitLine("No fault events on this node", PATIENCE);
    assertThat(admin.status().plugin().pid()).isEqualTo(plugin.pid());
    assertThat(admin.npukit("resume")).contains("not paused");
    plugin.signal(PluginProcess.Signal.TERM);
    assertThat(plugin.awaitExit(PATIENCE)).isZero();
  }

  @Test
  @SideBySide
  void aPauseOutlastsARestartAndInAPodResumeEndsTheContainer() throws Exception {
    rig.environment.put("KUBERNETES_SERVICE_HOST", "127.0.0.1");
    PluginProcess first = rig.serve910();
    admin.awaitStatus(any -> true);
    admin.npukit("separate", "2", "4");
    admin.npukit("pause");
    admin.kill(first);
    assertThat(admin.attempt("status").err()).contains("No plugin answers");

    PluginProcess second = rig.start();
    awaitProbe(second, "/readyz", 200, "Paused");
    assertThat(admin.awaitStatus(any -> true).separated()).containsExactly(2, 4);
    assertThat(admin.npukit("release", "Ascend910-2")).contains("released", "paused");
    assertThat(read(second, "maps")).doesNotContain("libdcmi");
    assertThat(admin.npukit("resume")).contains("container exits");
    assertThat(second.awaitExit(PATIENCE)).isZero();
    assertThat(rig.kubelet.registrations()).hasSize(1);

    rig.start();
    rig.awaitUnhealthy(4);
  }

  @Test
  @SideBySide
  void aPluginThatCannotExecuteItselfExitsAndItsSuccessorAnswersThePause() throws Exception {
    Path notAFolder = Files.createFile(rig.node("no-cards").root.resolve("file"));
    rig.environment.put("JAVA_OPTS", "-Djna.boot.library.path=" + notAFolder);
    PluginProcess first = rig.start();
    admin.awaitStatus(any -> true);
    PluginProcess second = rig.start();
    second.awaitLine("Another instance holds the lock", PATIENCE);

    admin.npukit("pause");

    assertThat(first.awaitExit(PATIENCE)).isZero();
    assertThat(first.output()).contains("Exiting instead");
    assertThat(admin.status().plugin().pid()).isEqualTo(second.pid());
  }

  @Test
  @SideBySide
  void aStateFolderTooDeepForASocketDoesNotStopThePlugin() throws Exception {
    String deep = "-stateDir=" + rig.node("910-8").root.resolve("d".repeat(100));
    PluginProcess plugin = rig.start(deep);

    rig.kubelet.awaitAllocatable(NPU, 8);
    assertThat(plugin.awaitLine("cannot reach this plugin", PATIENCE)).contains("may have 106");
    assertThat(admin.attempt("status", deep).err()).contains("shorter -stateDir");
  }

  private static Path proc(PluginProcess plugin, String file) {
    return Path.of("/proc", Long.toString(plugin.pid()), file);
  }

  private static String read(PluginProcess plugin, String file) throws IOException {
    return Files.readString(proc(plugin, file));
  }
}
