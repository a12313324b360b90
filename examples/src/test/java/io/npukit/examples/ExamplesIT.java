package io.npukit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example from the packaged jar, as the docs tell a reader to. */
class ExamplesIT {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @Test
  void onePodKeepsTheWholeRingWhole() throws Exception {
    assertThat(outputOf(Map.of(), "PlaceOnePod")).containsExactly("[1, 2]");
  }

  @Test
  void theSchedulerSpendsTheDamagedNodeAndPlacesAGangOnceItFits() throws Exception {
    List<String> output = outputOf(Map.of(), "TinyScheduler");

    assertThat(output)
        .map(line -> line.replaceFirst(" waits.*", " waits"))
        .containsExactly(
            "notebook runs on c [4]",
            "pretrain runs on a [0, 1, 2, 3, 4, 5, 6, 7]",
            "pretrain runs on b [0, 1, 2, 3, 4, 5, 6, 7]",
            "finetune waits",
            "finetune runs on c [0, 1, 2, 3]",
            "finetune runs on a [0, 1, 2, 3]");
    assertThat(Path.of("../docs/examples.md")).content().contains(String.join("\n", output));
  }

  @Test
  void aClaimAvoidsTheUnhealthyChipAndTheOneJustTaken() throws Exception {
    assertThat(outputOf(Map.of(), "ClaimChips"))
        .map(line -> line.replaceFirst("[0-9]{19}", "NANOS"))
        .containsExactly("huawei.com/Ascend910: Ascend910-5,Ascend910-6", "predicate-time: NANOS");
  }

  @Test
  void chipsAreListedThroughJnaWithTheirFaults() throws Exception {
    try (SimulatedLibrary library = SimulatedLibrary.create("300T-2")) {
      library.raise(1, 0x80E18402L);

      assertThat(outputOf(library.environment(), "ListChips", Integer.toString(library.owner())))
          .containsExactly(
              "/dev/davinci0  910A  alarm NONE  faults []",
              "/dev/davinci1  910A  alarm MAJOR  faults [80E18402]");
    }
  }

  @Test
  void serialPortsReachAPodAndFollowTheirDeviceNodes(@TempDir Path root) throws Exception {
    String resource = "example.com/serial";
    Path dev = Files.createDirectory(root.resolve("dev"));
    Files.createFile(dev.resolve("ttyUSB0"));
    Files.createFile(dev.resolve("tty1"));
    try (StandInKubelet kubelet = StandInKubelet.start(root);
        PluginProcess plugin = start(Map.of(), "SerialPortPlugin", root.toString())) {
      kubelet.awaitAllocatable(resource, 1);
      assertThat(kubelet.admit("logger", resource, 1).deviceNodes())
          .containsExactly(new Allocation.DeviceNode("/dev/ttyUSB0", "/dev/ttyUSB0", "rw"));

      Files.createFile(dev.resolve("ttyUSB1"));
      kubelet.awaitAllocatable(resource, 2);
      plugin.signal(PluginProcess.Signal.TERM);
      plugin.awaitExit(PATIENCE);
      assertThat(kubelet.devicePlugins().resolve("serial.sock")).doesNotExist();
    }
  }

  private static List<String> outputOf(Map<String, String> environment, String name, String... args)
      throws Exception {
    try (PluginProcess example = start(environment, name, args)) {
      assertThat(example.awaitExit(PATIENCE)).as(example.output()).isZero();
      return example.lines().stream().filter(line -> !line.contains(" INFO ")).toList();
    }
  }

  private static PluginProcess start(Map<String, String> environment, String name, String... args)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(System.getProperty("java.home") + "/bin/java");
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", "target/examples.jar"));
    command.add("io.npukit.examples." + name);
    command.addAll(List.of(args));
    return PluginProcess.start(command, environment);
  }
}
