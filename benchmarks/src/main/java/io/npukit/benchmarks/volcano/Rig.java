package io.npukit.benchmarks.volcano;

import io.npukit.benchmarks.support.AuditLog;
import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.HostRoot;
import io.npukit.benchmarks.support.OwnLauncher;
import io.npukit.benchmarks.support.VolcanoCluster;
import io.npukit.kube.CredentialException;
import io.npukit.kube.KubeClient;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All that surrounds the plugin: an audited control plane, a stand-in kubelet and a driver. */
record Rig(
    ControlPlane plane,
    Path root,
    SimulatedLibrary driver,
    StandInKubelet kubelet,
    Pods pods,
    Publications publications) {
  static final String MACHINE = "910-8";

  /** Starts the parts, which run until {@code cleanup} is closed. */
  static Rig build(Plan plan, Cleanup cleanup) throws IOException, CredentialException {
    Duration timeout = Duration.ofSeconds(plan.timeoutSeconds());
    SimulatedLibrary driver = cleanup.open(() -> SimulatedLibrary.create(MACHINE));
    Path root = cleanup.open(HostRoot::createTemporary).path();
    SimulatedHost.layOut(root, driver.machine());
    StandInKubelet kubelet =
        cleanup.open(() -> StandInKubelet.builder(root).patience(timeout).start());

    ControlPlane plane =
        cleanup.open(() -> ControlPlane.startAudited(AuditLog.policy(plan.role().user())));
    Publications publications = new Publications(timeout);
    KubeClient client = VolcanoCluster.join(plane, root, publications, cleanup);
    return new Rig(plane, root, driver, kubelet, new Pods(client), publications);
  }

  /**
   * Starts the packaged plugin in Volcano mode with metrics, with the rights of the plan's role.
   */
  PluginProcess startPlugin(Plan plan, Cleanup cleanup) throws IOException, URISyntaxException {
    Path kubeconfig = plane.writeKubeconfig(root, plan.role().grant(plane));

    List<String> command = new ArrayList<>(OwnLauncher.command(root.toString(), driver));
    command.addAll(
        List.of("-volcanoType=true", "-metricsAddress=127.0.0.1:0", "-kubeConfig=" + kubeconfig));
    Map<String, String> environment = new HashMap<>(driver.environment());
    environment.put("NODE_NAME", VolcanoCluster.NODE);
    return cleanup.open(() -> PluginProcess.start(command, environment));
  }

  AuditLog auditLog() throws IOException {
    return AuditLog.parse(Files.readString(plane.auditLog()));
  }
}
