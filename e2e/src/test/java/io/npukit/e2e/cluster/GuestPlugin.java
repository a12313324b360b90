package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.TestCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

/** The packaged plugin, run as root in the guest through its launcher. */
final class GuestPlugin {
  private static final String STOPPED = "";
  private static final String START =
      """
      rm -f /run/plugin.status
      export LD_LIBRARY_PATH=%s
      (
        set +e
        /opt/npukit/bin/device-plugin -deviceInjection=%s >> /share/plugin.log 2>&1 &
        echo $! > /run/plugin.pid
        wait $!
        echo $? > /run/plugin.status
      ) &
      """;

  private final TestCluster cluster;
  private String injection = STOPPED;

  GuestPlugin(TestCluster cluster) {
    this.cluster = cluster;
  }

  void install() {
    cluster.node().copyIn(Checkout.DISTRIBUTION, "/opt/npukit");
  }

  /** Starts the plugin unless it runs in this mode already, and waits for the node's 8 chips. */
  void ensureRunning(String wantedInjection) {
    if (!injection.equals(wantedInjection)) {
      if (!injection.equals(STOPPED)) {
        assertThat(terminate()).as("the status after SIGTERM").isZero();
      }
      cluster.inGuest(START.formatted(GuestDriver.LIBRARY_FOLDER, wantedInjection));
      injection = wantedInjection;
    }
    awaitAllocatable(8);
  }

  /** Sends SIGTERM, waits until the node offers no chips, and returns the exit status. */
  int terminate() {
    injection = STOPPED;
    cluster.inGuest("kill -TERM " + processId());
    patiently("the plugin to end").until(() -> !exitStatus().isEmpty());
    awaitAllocatable(0);
    return Integer.parseInt(exitStatus());
  }

  String processId() {
    return cluster.inGuest("cat /run/plugin.pid");
  }

  void awaitAllocatable(int chips) {
    patiently(chips + " allocatable chips")
        .failFast(
            "The plugin has ended", () -> !injection.equals(STOPPED) && !exitStatus().isEmpty())
        .untilAsserted(() -> assertThat(chips("allocatable")).isEqualTo(Integer.toString(chips)));
  }

  /** Returns the node's {@code capacity} or {@code allocatable} count of chips. */
  String chips(String field) {
    String path = "{.status." + field + ".huawei\\.com/Ascend910}";
    return cluster.plane().kubectl("get", "node", cluster.node().name(), "-o=jsonpath=" + path);
  }

  private String exitStatus() {
    return cluster.inGuest("cat /run/plugin.status 2> /dev/null || true");
  }
}
