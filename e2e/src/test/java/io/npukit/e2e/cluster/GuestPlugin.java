package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.TestCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.Checkout;
import io.npukit.testkit.cluster.VendorRole;

/** The packaged plugin, run as root in the guest through its launcher. */
final class GuestPlugin {
  private static final String STOPPED = "";
  private static final String START =
      """
      rm -f /run/plugin.status
      export LD_LIBRARY_PATH=%s NODE_NAME=%s
      (
        set +e
        /opt/npukit/bin/device-plugin %s >> /share/plugin.log 2>&1 &
        echo $! > /run/plugin.pid
        wait $!
        echo $? > /run/plugin.status
      ) &
      """;

  private static final String WRITE_KUBECONFIG =
      """
      umask 077
      mkdir -p /etc/npukit
      cp /share/ca.crt /etc/npukit/
      sed 's/token: .*/token: %s/' /share/kubeconfig > /etc/npukit/kubeconfig
      """;
  private static final String FOR_VOLCANO =
      "-deviceInjection=nodes -volcanoType=true -kubeConfig=/etc/npukit/kubeconfig";

  private static final String FOR_DRA = "-dra=true -kubeConfig=/etc/npukit/kubeconfig";

  private final TestCluster cluster;
  private final GuestDriver driver;
  private String flags = STOPPED;

  GuestPlugin(TestCluster cluster, GuestDriver driver) {
    this.cluster = cluster;
    this.driver = driver;
  }

  void install() {
    cluster.node().copyIn(Checkout.DISTRIBUTION, "/opt/npukit");
  }

  /** Starts the plugin unless it runs in this mode already, and waits for the node's 8 chips. */
  void ensureRunning(String injection) {
    ensureRunningWith("-deviceInjection=" + injection);
  }

  /** The same in Volcano mode, with the rights of the vendor's v7.3 role. */
  void ensureRunningForVolcano() {
    cluster.inGuest(WRITE_KUBECONFIG.formatted(VendorRole.V7_3.grant(cluster.plane())));
    ensureRunningWith(FOR_VOLCANO);
  }

  /** Starts it in Volcano mode on another driver, with more flags, and waits for nothing. */
  void startForVolcanoOn(String libraryFolder, String moreFlags) {
    cluster.inGuest(WRITE_KUBECONFIG.formatted(VendorRole.V7_3.grant(cluster.plane())));
    restart(libraryFolder, FOR_VOLCANO + " " + moreFlags);
  }

  /** Starts it as a DRA driver with this token unless it runs as one, and waits for nothing. */
  void ensureRunningForDra(String token) {
    if (!flags.equals(FOR_DRA)) {
      cluster.inGuest(WRITE_KUBECONFIG.formatted(token));
      restart(GuestDriver.LIBRARY_FOLDER, FOR_DRA);
    }
  }

  private void ensureRunningWith(String wantedFlags) {
    if (!flags.equals(wantedFlags)) {
      restart(GuestDriver.LIBRARY_FOLDER, wantedFlags);
    }
    awaitAllocatable(8);
  }

  private void restart(String libraryFolder, String wantedFlags) {
    ensureStopped();
    cluster.inGuest(START.formatted(libraryFolder, cluster.node().name(), wantedFlags));
    flags = wantedFlags;
  }

  /** Leaves the node to another plugin. */
  void ensureStopped() {
    if (!flags.equals(STOPPED)) {
      assertThat(terminate()).as("the status after SIGTERM").isZero();
    }
  }

  /** Sends SIGTERM, waits until the node offers no chips, and returns the exit status. */
  int terminate() {
    return end("TERM");
  }

  /** Sends SIGKILL, and waits until the node offers no chips. */
  void kill() {
    assertThat(end("KILL")).as("the status after SIGKILL").isEqualTo(128 + 9);
  }

  /** Waits until a restarted kubelet hears the plugin. Chip 7 must be idle. */
  void awaitNewKubelet() {
    // The Node object may still show the old kubelet's count. Only a change proves a new stream.
    driver.raiseFault(7);
    try {
      awaitAllocatable(7);
    } finally {
      driver.endFault(7);
    }
    awaitAllocatable(8);
  }

  private int end(String signal) {
    flags = STOPPED;
    cluster.inGuest("kill -" + signal + " " + processId());
    patiently("the plugin to end").until(() -> !exitStatus().isEmpty());
    awaitAllocatable(0);
    return Integer.parseInt(exitStatus());
  }

  String processId() {
    return cluster.inGuest("cat /run/plugin.pid");
  }

  void awaitAllocatable(int chips) {
    patiently(chips + " allocatable chips")
        .failFast("The plugin has ended", () -> !flags.equals(STOPPED) && !exitStatus().isEmpty())
        .untilAsserted(
            () -> assertThat(Integer.parseInt("0" + chips("allocatable"))).isEqualTo(chips));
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
