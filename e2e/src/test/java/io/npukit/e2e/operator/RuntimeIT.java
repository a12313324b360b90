package io.npukit.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Condition;
import io.npukit.operator.api.Condition.Truth;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.Part;
import io.npukit.testkit.host.HostFolder;
import io.npukit.testkit.host.PackageFile;
import io.npukit.testkit.host.SimulatedPackage;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real agents set up containerd, and look at the chips' network. */
class RuntimeIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.running();

  private static final String VERSION = "25.5.0";
  private static final NpuCluster.Containerd PATHS = Codec.defaults(NpuCluster.Containerd.class);
  private static final String CONFIG = PATHS.configPath();
  private static final String CLASS = "/apis/node.k8s.io/v1/runtimeclasses/ascend";
  private static final String RUNTIME_READY = "RuntimeReady";
  private static final String HCCN_READY = "HccnReady";

  private FolderNode node;
  private HostFolder host;

  @AfterEach
  void removeNode() {
    node.remove();
  }

  @Test
  void theHandlerIsAddedOnceRepairedAndUndoneIfContainerdRefusesIt() throws Exception {
    PackageFile runtime = rig.write(SimulatedPackage.runtime("7.3.0"));
    rig.registry().push("localhost/runtime:7.3.0", "runtime", runtime.path());
    addNode("handler");
    String original = host.read(CONFIG);
    join(
        "integration: RuntimeClass, editConfig: true,"
            + " packages: [{image: 'localhost/runtime:7.3.0', sha256: '%s'}]"
                .formatted(runtime.sha256()));

    rig.awaitReady(node.name(), VERSION);
    String edited = host.runningContainerdConfig();
    assertThat(edited).startsWith(original).contains("runtimes.ascend", PATHS.ascendRuntime());
    assertThat(KubeJson.text(rig.api().get(CLASS), "handler")).isEqualTo("ascend");

    FileTime written = Files.getLastModifiedTime(host.path(CONFIG));
    node.killAgent();
    int passes = passes();
    rig.await("two passes of the next agent", () -> passes() > passes + 2, node.name());
    assertThat(Files.getLastModifiedTime(host.path(CONFIG))).isEqualTo(written);
    assertThat(restarts()).hasSize(1);
    assertThat(node.journal("runtime-installed")).hasSize(1);

    host.write(CONFIG, "# upgraded\n" + original);
    rig.await(
        "the repair",
        () -> host.runningContainerdConfig().equals("# upgraded\n" + edited),
        node.name());

    host.setContainerdRefuses("runtimes.ascend");
    host.write(CONFIG, original);
    assertThat(awaitReason(RUNTIME_READY, "EditFailed").message()).contains("serves again");
    assertThat(List.of(host.read(CONFIG), host.runningContainerdConfig())).containsOnly(original);
  }

  @Test
  void onlyAPodThatRanWithTheClassMakesTheNodeReady() throws Exception {
    addNode("proof");
    Files.setPosixFilePermissions(
        host.write(PATHS.ascendRuntime(), "#!/bin/sh\n"),
        PosixFilePermissions.fromString("rwxr-xr-x"));
    host.write("/var/run/cdi/npukit.json", "{\"kind\": \"npukit.io/npu\"}");
    join("integration: RuntimeClass");

    awaitReason("Ready", "HandlerMissing");

    Files.delete(host.path("/var/run/cdi/npukit.json"));
    host.write(
        CONFIG,
        host.read(CONFIG)
            + """
            [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.ascend]
            runtime_type = "io.containerd.runc.v2"
            options = {SystemdCgroup = true, BinaryName = "%s"}
            """
                .formatted(PATHS.ascendRuntime()));
    awaitReason("Ready", "NoPodAdmitted");

    node.reboot();
    rig.awaitReady(node.name(), VERSION);
    assertThat(rig.podHistory())
        .anyMatch(
            pod ->
                KubeJson.text(pod, "spec", "nodeName").equals(node.name())
                    && KubeJson.text(pod, "spec", "runtimeClassName").equals("ascend")
                    && KubeJson.text(pod, "status", "phase").equals("Succeeded"));
    assertThat(restarts()).isEmpty();
  }

  @Test
  void withCdiThePluginNamesDevicesAndPodsRunWithOrWithoutTheClass() {
    addNode("cdi");
    node.reallyRun(Part.PLUGIN);
    join("integration: CDI, editConfig: true");

    rig.awaitReady(node.name(), VERSION);
    assertThat(host.runningContainerdConfig()).contains("enable_cdi = true");
    assertThat(host.path(PATHS.ascendRuntime())).doesNotExist();
    node.kubelet().awaitAllocatable(OperatorRig.NPU, 4);
    assertThat(node.kubelet().allocate(OperatorRig.NPU, List.of("Ascend910-2")).cdiDevices())
        .containsExactly("npukit.io/npu=2");
    assertThat(host.read("/var/run/cdi/npukit.json")).contains("/dev/davinci2");

    rig.startJob("plain", node.name());
    rig.await("the class", () -> rig.api().find(CLASS).isPresent());
    String named =
        Api.podPath(
            rig.api()
                .apply(
                    """
                    apiVersion: v1
                    kind: Pod
                    metadata: {name: named}
                    spec:
                      nodeName: cdi
                      runtimeClassName: ascend
                      containers:
                        - {name: main, image: localhost/job:1, resources: {limits: {%s: "1"}}}
                    """
                        .formatted(OperatorRig.NPU))
                .get(0));
    rig.await(
        "the pod that names the class to run",
        () -> KubeJson.text(rig.api().get(named), "status", "phase").equals("Running"),
        node.name());
  }

  @Test
  void aDockerNodeIsReportedAndNothingIsEdited() {
    addNode("docker");
    node.setRuntime("docker://24.0.7");
    rig.await(
        "the kubelet's report", () -> rig.api().get(node.path()).toString().contains("docker://"));
    Map<String, String> before = host.snapshot("/var", "/run");
    join("integration: CDI, editConfig: true");

    assertThat(awaitReason(RUNTIME_READY, "UnsupportedRuntime").message()).contains("docker");
    assertThat(host.snapshot("/var", "/run")).isEqualTo(before);
    assertThat(host.journal()).isEmpty();
  }

  @Test
  void hccnIsReadOnlyWhenAskedAndFailsClosed() throws Exception {
    addNode("ports");
    host.write("/etc/hccn.conf", "address_0=192.0.2.10\n");
    node.reallyRun(Part.PLUGIN);
    Map<String, String> before = host.snapshot("/var", "/run");
    node.reallyRun(Part.EXPORTER);
    join("integration: None");
    rig.applyCluster("exporter: {enabled: true}");

    rig.awaitReady(node.name(), VERSION);
    new Deployed(rig).awaitPod(node, Part.EXPORTER);
    rig.holdsFor(
        Duration.ofSeconds(4), "the tool is not run", () -> node.journal("hccn_tool").isEmpty());

    rig.patchPool(node.name(), "hccn: {observe: true}");
    assertThat(awaitReason(HCCN_READY, "LinksUp").status()).isEqualTo(Truth.TRUE);
    assertThat(rig.node(node.name()).status().host().orElseThrow().hccn().links())
        .hasSize(4)
        .contains(new HostReport.Link(3, "192.168.0.203", true, "Success"));
    assertThat(node.journal("hccn_tool"))
        .allMatch(call -> call.matches("hccn_tool -i \\d \\S+ -g"));
    assertThat(host.snapshot("/var", "/run")).isEqualTo(before);

    host.setHccnTool("exit 1");
    assertThat(awaitReason(HCCN_READY, "ProbeFailed").status()).isEqualTo(Truth.FALSE);
    for (String script : List.of("echo nonsense", "exec sleep 600")) {
      String last =
          OperatorRig.condition(rig.node(node.name()).status().conditions(), HCCN_READY).message();
      host.setHccnTool(script);
      rig.awaitNode(
          node.name(),
          "not ready for another cause",
          seen -> {
            Condition now = OperatorRig.condition(seen.status().conditions(), HCCN_READY);
            assertThat(now.status()).isEqualTo(Truth.FALSE);
            return !now.message().equals(last);
          });
    }
    Files.delete(host.path("/usr/local/Ascend/driver/tools/hccn_tool"));
    assertThat(awaitReason("Ready", "ToolMissing").status()).isEqualTo(Truth.FALSE);
  }

  private void addNode(String name) {
    node = rig.addNode(name, name, HostFolder.builder("910-4").driver(VERSION));
    host = node.host();
  }

  /** Gives the node a pool, once the operator has taken in the cluster's settings. */
  private void join(String runtime) {
    rig.applyCluster("runtime: {" + runtime + "}");
    rig.await(
        "the settings to be seen",
        () -> {
          NpuCluster cluster = rig.cluster();
          return cluster.status().observedGeneration() == cluster.metadata().generation();
        });
    rig.applyPool(node.name(), "recovery: {probeSeconds: 2}");
  }

  private Condition awaitReason(String type, String reason) {
    return OperatorRig.condition(
        rig.awaitNode(
                node.name(),
                type + " with the reason " + reason,
                seen ->
                    OperatorRig.condition(seen.status().conditions(), type).reason().equals(reason))
            .status()
            .conditions(),
        type);
  }

  private int passes() {
    return node.journal("containerd --version").size();
  }

  private List<String> restarts() {
    return node.journal("systemctl restart");
  }
}
