package io.npukit.e2e.plugin;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.awaitProbe;
import static io.npukit.e2e.plugin.Rig.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.Checkout;
import io.npukit.testkit.kubelet.DeviceList;
import io.npukit.testkit.plugin.PluginProcess;
import io.npukit.testkit.plugin.PluginProcess.Signal;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifeCycleIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void thePlainJarServesAndSigtermRemovesItsSocket() throws Exception {
    PluginProcess plugin =
        rig.node("910-8")
            .start(
                List.of(
                    System.getProperty("java.home") + "/bin/java",
                    "-jar",
                    Checkout.ROOT
                        .resolve("device-plugin-app/target/device-plugin.jar")
                        .toString()));
    rig.kubelet.awaitAllocatable(NPU, 8);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(rig.socket())))
        .isEqualTo("rw-------");

    plugin.signal(Signal.TERM);

    assertThat(plugin.awaitExit(PATIENCE)).isZero();
    assertThat(rig.socket()).doesNotExist();
    assertThat(rig.root.resolve("var/log/mindx-dl/devicePlugin/devicePlugin.log"))
        .content()
        .contains("Chip 7 is healthy", "Stopping on SIGTERM")
        .doesNotContain("[WARN]", "[ERROR]");
  }

  @Test
  void itRegistersAgainAfterSighupADeletedSocketAClosedStreamAndAKubeletRestart() throws Exception {
    PluginProcess plugin = rig.serve910();

    plugin.signal(Signal.HUP);
    awaitStream(2);
    Files.delete(rig.socket());
    awaitStream(3);
    rig.kubelet.closeStream(NPU);
    awaitStream(4);
    rig.kubelet.stop();
    awaitProbe(plugin, "/readyz", 503, "kubelet");
    rig.library.raise(3, SEPARATE);
    rig.kubelet.restart();

    rig.awaitUnhealthy(3);
    assertThat(rig.kubelet.admit("trainer", NPU, 4).deviceIds()).hasSameElementsAs(ids(4, 5, 6, 7));
  }

  @Test
  void aSecondInstanceWaitsAndTakesOverWithTheSameDeviceIds() throws Exception {
    PluginProcess first = rig.serve910();
    PluginProcess second = rig.start();
    awaitProbe(second, "/readyz", 503, "Another instance");
    awaitProbe(second, "/healthz", 200, "ok");
    assertThat(rig.kubelet.registrations()).hasSize(1);
    assertThat(rig.library.subscriptions()).isOne();

    first.signal(Signal.TERM);

    assertThat(awaitStream(2).healthyIds()).isEqualTo(ids(0, 1, 2, 3, 4, 5, 6, 7));
    awaitProbe(second, "/readyz", 200, "8 healthy");
  }

  @Test
  void anotherPluginOnOurSocketIsNamedAndLeftAloneUntilItExits() throws Exception {
    PluginProcess other = rig.serve910();
    PluginProcess ours = rig.start("-stateDir=" + rig.root.resolve("other-state"));

    assertThat(awaitProbe(ours, "/readyz", 503, "Ascend910.sock"))
        .contains(Long.toString(other.pid()));
    assertThat(rig.kubelet.registrations()).hasSize(1);
    other.signal(Signal.KILL);
    awaitStream(2);
  }

  @Test
  void aWaitingInstanceStopsCleanlyAndLeavesTheSocket() throws Exception {
    rig.serve910();
    PluginProcess second = rig.start();
    second.awaitLine("Another instance", PATIENCE);

    second.signal(Signal.INT);

    assertThat(second.awaitExit(PATIENCE)).isZero();
    assertThat(rig.kubelet.allocate(NPU, ids(0)).env())
        .containsEntry("ASCEND_VISIBLE_DEVICES", "0");
  }

  @ParameterizedTest
  @CsvSource({
    "-version, 0, 'device-plugin version: v[0-9.]+_linux-(x86_64|aarch64)'",
    "-h, 0, '.*-volcanoType.*-metricsAddress.*|.*-metricsAddress.*-volcanoType.*'",
    "-volcanoType false -maxAge=1, 2, '(?=.*-volcanoType=false)(?=.*-maxAge).*'",
    "-hotReset=1, 2, '.*-hotReset=2.*'",
    "-stateDir=/dev/null/state, 1, '.*Critical.*/dev/null/state.*-stateDir.*'"
  })
  void aCommandThatDoesNotServeSaysWhyAndExits(String flags, int status, String output)
      throws Exception {
    PluginProcess plugin = rig.node("910-8").start(flags.split(" "));

    assertThat(plugin.awaitExit(PATIENCE)).isEqualTo(status);
    assertThat(plugin.output()).matches("(?s)" + output);
    assertThat(rig.kubelet.registrations()).isEmpty();
  }

  private DeviceList awaitStream(int stream) {
    return rig.kubelet.awaitList(NPU, list -> list.stream() >= stream);
  }
}
