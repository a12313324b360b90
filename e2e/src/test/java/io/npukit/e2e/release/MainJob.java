package io.npukit.e2e.release;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What every form of the release must do on a 910 server. */
final class MainJob {
  private MainJob() {}

  /** Has the plugin in this home register, hear a fault and place a pod around it. */
  static PluginProcess serve(Rig rig, Path home) throws Exception {
    // No poll comes in time, so only the driver's callback can bring the fault.
    PluginProcess plugin =
        rig.start(List.of(home.resolve("bin/device-plugin").toString()), "-listWatchPeriod=1800");
    plugin.awaitLine("Registered with the kubelet", Duration.ofMinutes(5));
    rig.kubelet.awaitAllocatable(NPU, 8);
    assertThat(Files.readString(Path.of("/proc/" + plugin.pid() + "/maps")))
        .contains(home.resolve("lib/classes").toString());
    rig.library.raise(3, SEPARATE);
    rig.awaitUnhealthy(3);
    assertThat(rig.kubelet.admit("trainer", NPU, 4).deviceIds())
        .containsExactlyInAnyOrderElementsOf(ids(4, 5, 6, 7));
    return plugin;
  }

  /** Returns the files of this name that the process has mapped. */
  static List<Path> mapped(PluginProcess plugin, String name) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + plugin.pid() + "/maps")).stream()
        .filter(line -> line.endsWith("/" + name))
        .map(line -> Path.of(line.substring(line.indexOf('/'))))
        .distinct()
        .toList();
  }
}
