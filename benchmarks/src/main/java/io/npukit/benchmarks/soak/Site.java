package io.npukit.benchmarks.soak;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.HostRoot;
import io.npukit.benchmarks.support.OwnLauncher;
import io.npukit.benchmarks.support.VolcanoCluster;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.cluster.VendorRole;
import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All that surrounds the plugin, laid out so that an unprivileged user can run it. */
record Site(
    Account account,
    Path programs,
    Path root,
    SimulatedLibrary driver,
    StandInKubelet kubelet,
    ControlPlane plane) {
  /** Root's home is closed to other users, and no driver under {@code /tmp} is trusted. */
  private static final Path OPEN_TO_ALL = Path.of("/var/cache");

  /** Starts the parts, which run until {@code cleanup} is closed. */
  static Site build(Plan plan, Cleanup cleanup) throws IOException, URISyntaxException {
    Account account = Account.unprivileged();
    Path programs = OwnLauncher.built("distribution/target/npukit");
    SimulatedLibrary.Builder library = SimulatedLibrary.builder("910-8");
    if (account.switches()) {
      Path open =
          cleanup
              .open(() -> new HostRoot(Files.createTempDirectory(OPEN_TO_ALL, "npukit"), true))
              .path();
      setMode(open, "rwxr-xr-x");
      programs = copy(programs, open.resolve("npukit"));
      library.directory(open.resolve("driver"));
    }
    SimulatedLibrary driver = cleanup.open(library::create);
    Path root = cleanup.open(HostRoot::createTemporary).path();
    SimulatedHost.layOut(root, driver.machine());
    StandInKubelet kubelet =
        cleanup.open(() -> StandInKubelet.builder(root).seed(plan.seed()).start());
    ControlPlane plane = cleanup.open(ControlPlane::startApiServerAlone);
    plane.kubectl("create", "serviceaccount", "default");

    Site site = new Site(account, programs, root, driver, kubelet, plane);
    site.writeKubeconfig();
    Files.createDirectories(site.stateFolder());
    Files.createDirectories(site.logFolder());
    account.give(root);
    account.give(driver.directory().resolve("libdcmi.report"));
    return site;
  }

  static void setMode(Path path, String mode) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
  }

  Path stateFolder() {
    return kubelet.devicePlugins().resolve("npukit");
  }

  Path ledger() {
    return stateFolder().resolve("ledger.json");
  }

  Path logFolder() {
    return root.resolve("log");
  }

  Path logFile() {
    return logFolder().resolve("plugin.log");
  }

  /** Like a service, it has a session of its own, which the terminal's signals do not reach. */
  List<String> pluginCommand() {
    return account.command(
        List.of(
            "setsid",
            programs.resolve("bin/device-plugin").toString(),
            "-hostRoot=" + root,
            "-trustOwner=" + driver.owner(),
            "-logFile=" + logFile(),
            "-volcanoType=true",
            "-kubeConfig=" + root.resolve("kubeconfig"),
            "-metricsAddress=127.0.0.1:0"));
  }

  Map<String, String> pluginEnvironment() {
    Map<String, String> environment = new HashMap<>(driver.environment());
    environment.put("NODE_NAME", VolcanoCluster.NODE);
    return environment;
  }

  /** Starts the kubelet anew, and opens its new sockets to the plugin. */
  void restartKubelet() throws IOException {
    kubelet.restart();
    account.give(kubelet.podResourcesSocket());
    account.give(kubelet.devicePlugins().resolve("kubelet.sock"));
  }

  /** The control plane's own folder is private, so its certificate is copied out. */
  private void writeKubeconfig() throws IOException {
    Path authority = Files.copy(plane.certificateAuthority(), root.resolve("ca.crt"));
    Path written = plane.writeKubeconfig(root, VendorRole.V7_3.grant(plane));
    Files.writeString(
        written,
        Files.readString(written)
            .replace(plane.certificateAuthority().toString(), authority.toString()));
    Files.move(written, root.resolve("kubeconfig"));
  }

  private static Path copy(Path folder, Path target) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        Files.copy(file, target.resolve(folder.relativize(file)), COPY_ATTRIBUTES);
      }
    }
    return target;
  }
}
