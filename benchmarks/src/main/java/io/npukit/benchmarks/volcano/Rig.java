package io.npukit.benchmarks.volcano;

import io.npukit.benchmarks.support.AuditLog;
import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.HostRoot;
import io.npukit.benchmarks.support.OwnLauncher;
import io.npukit.kube.CredentialException;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.plugin.PluginProcess;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.DeviceType;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that surrounds the plugin: an audited control plane, a stand-in kubelet and a driver. */
record Rig(
    ControlPlane plane,
    Path root,
    SimulatedLibrary driver,
    StandInKubelet kubelet,
    Pods pods,
    Publications publications) {
  static final String MACHINE = "910-8";
  static final String NODE = "node-1";
  static final DeviceType TYPE = new DeviceType("Ascend910");

  private static final String NODE_MANIFEST =
      """
      apiVersion: v1
      kind: Node
      metadata: {name: %s}
      status:
        addresses: [{type: InternalIP, address: 127.0.0.1}]
      """;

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
    plane.apply(NODE_MANIFEST.formatted(NODE));
    Credentials admin =
        Credentials.find(root, Optional.of(plane.kubeconfig()), Map.of()).orElseThrow();
    KubeClient client = cleanup.open(() -> KubeClient.connect(admin));
    Publications publications = new Publications(timeout);
    client.watch(
        KubeClient.path("api", "v1", "namespaces", DeviceInfoConfigMap.NAMESPACE, "configmaps")
            + KubeClient.query(
                Map.of("fieldSelector", "metadata.name=" + DeviceInfoConfigMap.name(NODE))),
        publications);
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
    environment.put("NODE_NAME", NODE);
    return cleanup.open(() -> PluginProcess.start(command, environment));
  }

  AuditLog auditLog() throws IOException {
    return AuditLog.parse(Files.readString(plane.auditLog()));
  }
}
