package io.npukit.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.e2e.chart.Helm;
import io.npukit.e2e.chart.Manifest;
import io.npukit.e2e.volcano.AuditLog;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Step;
import io.npukit.testkit.plugin.PluginProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The packaged {@code npukit plan}, against what the operator then does. */
class PlanIT {
  private static final String PLANNER =
      """
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: planner, namespace: npukit}}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: planner}
      rules:
        - {apiGroups: [""], resources: [nodes, pods], verbs: [list]}
        - {apiGroups: [apps], resources: [deployments], verbs: [list]}
        - {apiGroups: [npukit.io], resources: [npuclusters, npupools, npunodes], verbs: [list]}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: planner}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: planner}
      subjects: [{kind: ServiceAccount, name: planner, namespace: npukit}]
      """;

  private static final String RESOURCES =
      """
      apiVersion: npukit.io/v1alpha1
      kind: NPUCluster
      metadata: {name: cluster}
      spec:
        registry: {mirrors: [{from: localhost, to: localhost/mirror}]}
        exporter: {enabled: true, image: localhost/exporter:1}
      ---
      apiVersion: npukit.io/v1alpha1
      kind: NPUPool
      metadata: {name: a}
      spec:
        nodeSelector: {example.com/pool: a}
        driver:
          mode: Precompiled
          version: %s
          image: localhost/driver
          packages: [{sha256: %s, os: one}, {sha256: %s, os: two}]
        upgrade: {jobs: Evict, canarySelector: {kubernetes.io/hostname: a2}}
      ---
      apiVersion: npukit.io/v1alpha1
      kind: NPUPool
      metadata: {name: b}
      spec:
        nodeSelector: {example.com/pool: b}
        devices: {plugin: {image: localhost/plugin:1}}
      """;

  @RegisterExtension static final OperatorRig rig = OperatorRig.stopped();

  @Test
  void thePlanWritesNothingAndIsWhatTheOperatorThenDoes() throws Exception {
    rig.api().apply(PLANNER);
    addTheChartsDeployment();
    Path old = Files.writeString(rig.folder().resolve("old.yaml"), resources("1.0.0", "a", "b"));
    Path next = Files.writeString(rig.folder().resolve("new.yaml"), resources("2.0.0", "c", "d"));
    rig.plane().kubectl("apply", "-f=" + old);
    rig.operator().start();
    List<ScriptedNode> nodes = List.of(add("a1", "one"), add("a2", "two"));
    ScriptedNode bystander = rig.addScriptedNode("b1", "b", "24.1.0");
    nodes.forEach(node -> rig.awaitReady(node.name(), "1.0.0"));
    rig.awaitReady("b1", "24.1.0");
    rig.awaitCondition(Kind.CLUSTER, "cluster", "Ready", true);
    rig.startJob("evicted", "a1");
    rig.startJob("spared", "b1");
    assertThat(plan("--images").lines()).hasSize(5).hasSameElementsAs(pulled(Set.of()));

    JsonObject plan =
        JsonParser.parseString(plan("-f", next.toString(), "--json")).getAsJsonObject();

    assertThat(rig.requests("system:serviceaccount:npukit:planner"))
        .map(AuditLog.Request::verb)
        .containsOnly("list");
    assertThat(KubeJson.items(plan, "pools"))
        .map(pool -> KubeJson.text(pool, "name") + " " + KubeJson.text(pool, "change"))
        .containsExactly("a changed", "b unchanged");
    assertThat(names(plan, "needsApproval", "true")).containsExactly("a2", "a1");

    Set<FakeRegistry.Pull> earlier = rig.registry().pulls();
    int past = rig.history().size();
    rig.plane().kubectl("apply", "-f=" + next);
    for (String node : names(plan, "needsApproval", "true")) {
      rig.approveReboot(node);
      rig.awaitReady(node, "2.0.0");
    }

    assertThat(names(plan, "work", "upgrade")).isEqualTo(drainedSince(past));
    assertThat(names(plan, "reboot", "expected"))
        .hasSameElementsAs(
            Stream.concat(nodes.stream(), Stream.of(bystander))
                .filter(node -> node.reboots() == 1)
                .map(ScriptedNode::name)
                .toList());
    assertThat(ofNodes(plan, "evicts")).containsExactly("default/evicted").isEqualTo(evicted());
    assertThat(ofNodes(plan, "images")).hasSize(2).hasSameElementsAs(pulled(earlier));
    assertThat(KubeJson.items(plan, "images"))
        .map(JsonElement::getAsString)
        .allMatch(image -> image.startsWith("localhost/mirror/"))
        .hasSameElementsAs(pulled(Set.of()).stream().filter(it -> !it.contains(":1.0.0")).toList());
  }

  /** The plan reads the namespace and the image from it. It gets no pod. */
  private static void addTheChartsDeployment() {
    String values = "{operator: {enabled: true}, image: {repository: localhost/npukit}}";
    String chart =
        Helm.on(rig.plane(), rig.folder()).objectsFor("1.34.0", OperatorRig.NAMESPACE, values);
    for (JsonObject object : new Manifest(chart).objects()) {
      if (KubeJson.text(object, "kind").equals("Deployment")) {
        KubeJson.child(object, "spec").addProperty("replicas", 0);
        rig.api().apply(object);
      }
    }
  }

  private static String resources(String version, String one, String two) {
    return RESOURCES.formatted(version, one.repeat(64), two.repeat(64));
  }

  private static ScriptedNode add(String name, String os) {
    for (String version : List.of("1.0.0", "2.0.0")) {
      String image = "localhost/mirror/driver:%s-910b-6.6.0-%s".formatted(version, os);
      rig.registry().push(image, "driver", rig.folder().resolve("unread"));
    }
    ScriptedNode node = rig.addScriptedNode(name, "", "");
    node.setMachine(new HostReport.Machine("910b", "amd64", "6.6.0", os, ScriptedNode.CHIPS));
    node.label(OperatorRig.POOL_LABEL, "a");
    return node;
  }

  private static String plan(String... options) throws Exception {
    List<String> command = new ArrayList<>(List.of(Program.BIN + "/npukit", "plan"));
    command.add("--kubeconfig=" + rig.accounts().kubeconfig("planner"));
    command.addAll(List.of(options));
    try (PluginProcess process = PluginProcess.start(command, Map.of())) {
      assertThat(process.awaitExit(OperatorRig.PATIENCE)).as(process.output()).isZero();
      return process.output();
    }
  }

  private static List<String> names(JsonObject plan, String field, String value) {
    return KubeJson.items(plan, "nodes").stream()
        .filter(node -> KubeJson.text(node, field).equals(value))
        .map(node -> KubeJson.text(node, "name"))
        .toList();
  }

  private static List<String> ofNodes(JsonObject plan, String field) {
    return KubeJson.items(plan, "nodes").stream()
        .flatMap(node -> KubeJson.items(node, field).stream())
        .map(JsonElement::getAsString)
        .toList();
  }

  private static List<String> drainedSince(int past) {
    return rig.history().stream()
        .skip(past)
        .filter(node -> node.status().step() == Step.DRAINING)
        .map(node -> node.metadata().name())
        .distinct()
        .toList();
  }

  private static List<String> evicted() {
    return rig.requests(OperatorRig.OPERATOR_USER).stream()
        .filter(request -> request.resource().equals("pods/eviction"))
        .map(request -> "default/" + request.name())
        .distinct()
        .toList();
  }

  /** Returns the images of the operator's pods, but for these pulls. */
  private static List<String> pulled(Set<FakeRegistry.Pull> but) {
    return rig.registry().pulls().stream()
        .filter(pull -> !but.contains(pull))
        .map(FakeRegistry.Pull::image)
        .filter(image -> !image.equals("localhost/job:1"))
        .distinct()
        .toList();
  }
}
