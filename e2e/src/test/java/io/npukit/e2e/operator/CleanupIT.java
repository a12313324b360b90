package io.npukit.e2e.operator;

import static io.npukit.e2e.operator.Deployed.DAEMON_SETS;
import static io.npukit.e2e.operator.Deployed.EXPORTER_SERVICE;
import static io.npukit.e2e.operator.Deployed.RUNTIME_CLASS;
import static io.npukit.e2e.operator.Deployed.WEBHOOK;
import static io.npukit.e2e.operator.Deployed.monitor;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.npukit.e2e.metrics.FreePort;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Step;
import io.npukit.operator.workloads.Ownership;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The command that the chart runs before an uninstall, under the operator's account. */
class CleanupIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.stopped();

  private static final String VERSION = "25.5.0";
  private static final String HOST_INSTALL =
      "driver: {mode: HostInstall, version: %s, packages: [{hostPath: /opt/x, sha256: %s}]}\n"
          .formatted(VERSION, "a".repeat(64));

  private final Deployed deployed = new Deployed(rig);

  @Test
  void nothingIsLeftButTheDriversAndAReinstallTakesThemAsTheyAre() throws Exception {
    deployed.installServiceMonitorKind();
    ScriptedNode node = rig.addScriptedNode("kept", "kept", "");
    install("kept");
    List<String> objects = List.of(WEBHOOK, RUNTIME_CLASS, EXPORTER_SERVICE, monitor("npukit"));
    objects.forEach(path -> rig.awaitValue(path, () -> rig.api().find(path)));
    node.setCordoned(true);

    assertThat(cleanUp(rig, 0)).contains("Drivers and their modules stay");

    assertThat(objects).allSatisfy(path -> assertThat(rig.api().find(path)).isEmpty());
    assertThat(rig.api().list(Kind.POOL.path())).isEmpty();
    assertThat(rig.api().list(Kind.CLUSTER.path())).isEmpty();
    assertThat(rig.api().list(Kind.NODE.path())).noneMatch(Ownership::isEnding);
    assertThat(rig.api().find(Deployed.SECRET)).isEmpty();
    assertThat(
            Stream.of(DAEMON_SETS, "/api/v1/pods").flatMap(path -> rig.api().list(path).stream()))
        .allSatisfy(left -> assertThat(Api.nameOf(left)).startsWith("npukit-discovery"));
    assertThat(marks(node)).containsExactly(Names.PRESENT);
    assertThat(node.isCordoned()).as("the admin's cordon").isTrue();
    assertThat(rig.requests(OperatorRig.OPERATOR_USER)).noneMatch(it -> it.status() == 403);

    rig.operator().stop();
    rig.api().delete("/apis/apps/v1/namespaces/npukit/deployments/npukit-operator");
    deployed.awaitGone(Deployed.daemonSet("npukit-discovery"));

    install("kept");
    deployed.awaitPod(node, Part.PLUGIN);
    assertThat(node.journal("driver-")).containsExactly("driver-installed " + VERSION);
    assertThat(node.reboots()).isZero();
  }

  @Test
  void anInstallThatIsNotValidatedStopsItUnlessItIsForced() throws Exception {
    ScriptedNode node = rig.addScriptedNode("midway", "midway", "25.3.rc1");
    node.setGateClosed(true);
    rig.operator().start();
    rig.applyPool("midway", HOST_INSTALL);
    rig.awaitStep(node.name(), Step.INSTALLING);
    rig.operator().kill();

    assertThat(cleanUp(rig, 1)).contains("not been validated on: midway", "-force");
    assertThat(rig.api().find(Kind.POOL.path("midway"))).isPresent();
    assertThat(node.isCordoned()).isTrue();

    cleanUp(rig, 0, "-force");
    assertThat(node.isCordoned()).isFalse();
    assertThat(marks(node)).containsExactly(Names.PRESENT);
    assertThat(rig.api().find(Kind.NODE.path(node.name()))).isEmpty();
    assertThat(rig.api().list(DAEMON_SETS)).map(Api::nameOf).isSubsetOf("npukit-discovery");
  }

  private static void install(String pool) throws IOException {
    rig.api()
        .apply(
            """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {namespace: npukit, name: npukit-operator}
            spec:
              replicas: 0
              selector: {matchLabels: {app: operator}}
              template:
                metadata: {labels: {app: operator}}
                spec: {containers: [{name: operator, image: localhost/npukit:1}]}
            """);
    int port = FreePort.find();
    rig.operator()
        .start(
            "-deployment=npukit-operator",
            "-webhookAddress=127.0.0.1:" + port,
            "-webhookUrl=https://127.0.0.1:" + port);
    rig.applyCluster(
        "{runtime: {integration: RuntimeClass}, webhook: {enabled: true}, exporter: {enabled: true}}");
    rig.applyPool(pool, HOST_INSTALL);
    rig.awaitReady(pool, VERSION);
    rig.awaitCondition(Kind.CLUSTER, Names.CLUSTER, "Ready", true);
  }

  static String cleanUp(OperatorRig rig, int status, String... flags) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Program.BIN.resolve("npu-operator").toString(),
                "cleanup",
                "-kubeConfig=" + rig.operator().kubeconfig(),
                "-namespace=" + OperatorRig.NAMESPACE));
    command.addAll(List.of(flags));
    try (PluginProcess cleanup = PluginProcess.start(command, Map.of())) {
      assertThat(cleanup.awaitExit(OperatorRig.PATIENCE)).as(cleanup::output).isEqualTo(status);
      return cleanup.output();
    }
  }

  private static List<String> marks(SimulatedNode node) {
    JsonObject object = rig.api().get(node.path());
    return Stream.of("labels", "annotations")
        .flatMap(kind -> KubeJson.texts(object, "metadata", kind).keySet().stream())
        .filter(key -> key.startsWith("npukit.io/"))
        .toList();
  }
}
