package io.npukit.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.e2e.Checkout;
import io.npukit.e2e.chart.Helm;
import io.npukit.e2e.chart.Manifest;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Condition;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Step;
import io.npukit.testkit.host.HostFolder;
import io.npukit.testkit.host.SimulatedPackage;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The CRDs, the examples, the chart and the bundle, on a real control plane. */
class DeliveryIT {
  private static final Path DEPLOY = Checkout.ROOT.resolve("deploy");
  private static final int UNPROCESSABLE = 422;
  private static final int EXISTS = 409;

  @RegisterExtension static final OperatorRig rig = OperatorRig.running();

  @Test
  void theApiServerAndTheOperatorRefuseTheSameResources() throws IOException {
    SoftAssertions softly = new SoftAssertions();
    StringBuilder refusals = new StringBuilder();
    for (RuleCase each : RuleCase.all()) {
      Optional<String> refusal = refusal(each.kind(), each.resource());
      refusal.ifPresent(refusals::append);
      if (each.isValid()) {
        softly.assertThat(refusal).as("%s", each).isEmpty();
        softly.assertThat(each.problems()).as("%s", each).isEmpty();
      } else {
        softly.assertThat(refusal).as("%s", each).isPresent();
        softly
            .assertThat(each.problems())
            .as("%s", each)
            .isNotEmpty()
            .allMatch(problem -> problem.startsWith(each.field()));
      }
    }
    softly.assertAll();
    assertThat(crds("1.34.0").flatMap(DeliveryIT::messages).distinct())
        .as("the CEL rules, each of which a line of the table must break")
        .isNotEmpty()
        .allSatisfy(message -> assertThat(refusals).contains(message));
  }

  @Test
  void aMisspeltFieldOrWordIsRefused() {
    String pool = "{apiVersion: npukit.io/v1alpha1, kind: NPUPool, metadata: {name: a}, spec: %s}";

    assertThatThrownBy(() -> rehearse(pool.formatted("{drivers: {}}")))
        .hasMessageContaining(".spec.drivers: field not declared");
    assertThatThrownBy(() -> rehearse(pool.formatted("{upgrade: {jobs: evict}}")))
        .hasMessageContaining("supported values: \"Wait\", \"Evict\"");
  }

  @Test
  void withoutCelAPoolThatBreaksARuleGetsAConditionAndChangesNoNode() {
    ScriptedNode node = rig.addScriptedNode("lax-1", "lax", "25.3.RC1");
    rig.applyPool("lax", "driver: {version: 25.3.RC1}");
    rig.awaitReady("lax-1", "25.3.RC1");
    String upgrade =
        "driver: {mode: HostInstall, version: 25.5.0, packages: [{sha256: %s, hostPath: %s}]}";
    String sum = "a".repeat(64);
    try {
      serveCrdsFor("1.24.0", false);
      rig.applyPool("lax", upgrade.formatted(sum, "/opt/../driver.run"));

      Condition ready = rig.awaitCondition(Kind.POOL, "lax", "Ready", false);
      rig.awaitBlocked("lax-1", "InvalidPool");

      assertThat(ready.reason()).isEqualTo("InvalidSpec");
      assertThat(ready.message()).contains("spec.driver.packages[0].hostPath");
      assertThat(rig.node("lax-1").spec().order()).isEmpty();
      assertThat(rig.steps("lax-1")).doesNotContain(Step.PREPARING);
      assertThat(rig.mostCordoned(List.of("lax-1"))).isZero();
      assertThat(node.journal("")).isEmpty();

      rig.applyPool("lax", upgrade.formatted(sum, "/opt/driver.run"));
      rig.awaitReady("lax-1", "25.5.0");
    } finally {
      serveCrdsFor("1.34.0", true);
    }
  }

  @Test
  void theExampleOfTwoPoolsGivesTwoDriversAndKubectlShowsThem() {
    for (String pool : List.of("stable", "latest")) {
      ScriptedNode node = rig.addScriptedNode(pool + "-1", "", "");
      node.setMachine(new HostReport.Machine("910b", "arm64", "5.10.0", "openeuler22.03", 8));
      node.label("example.com/npu-pool", pool);
    }

    rig.plane().kubectl("apply", "-f", DEPLOY.resolve("examples/two-pools.yaml").toString());

    rig.awaitReady("stable-1", "25.3.RC1");
    rig.awaitReady("latest-1", "25.5.0");
    rig.awaitCondition(Kind.POOL, "latest", "Ready", true);
    assertThat(table("npupool", "latest"))
        .matches(
            "NAME MODE VERSION NODES READY UPDATED UNAVAILABLE FAILED AGE PAUSED DEVICES REASON\n"
                + "latest HostInstall 25.5.0 1 1 1 0 0 \\w+ Plugin AllNodesReady");
    assertThat(table("npunode", "stable-1"))
        .matches(
            "NAME POOL STEP WANTED INSTALLED LOADED READY BLOCKED-BY AGE CHIPS EXPECTED DEADLINE"
                + " REBOOT-REQUEST\nstable-1 stable Ready (25.3.RC1 ){3}True \\w+ 8 8");
  }

  @Test
  void everyExampleIsAccepted() throws IOException {
    List<Path> examples = files("examples");

    assertThat(examples).isNotEmpty();
    for (Path example : examples) {
      String text = Files.readString(example);
      assertThat(rehearse(text)).hasLineCount(new Manifest(text).objects().size());
    }
  }

  @Test
  void theConfirmingWorkloadPassesOnlyWithOneChipAndTheWantedDriver(@TempDir Path pod)
      throws Exception {
    Files.writeString(pod.resolve("version.info"), "Version=25.3.rc1\n");
    assertThat(confirm(pod, "25.3.RC1", 1)).contains("has 0 chips");

    Files.createFile(pod.resolve("davinci3"));

    assertThat(confirm(pod, "25.3.RC1", 0)).contains("davinci3, and driver 25.3.rc1");
    assertThat(confirm(pod, "25.5.0", 1)).contains("is 25.3.rc1, not 25.5.0");
  }

  @Test
  void theChartAndWhatOlmWouldMakeOfTheBundleAreAccepted() throws IOException {
    assertThat(rehearse(chartFor("1.34.0")))
        .contains("deployment.apps/npukit-operator", "service/npukit-webhook")
        .doesNotContain("daemonset");

    List<JsonObject> objects = new ArrayList<>();
    for (Path file : files("olm/bundle/manifests", "olm/bundle/extras")) {
      for (JsonObject object : new Manifest(Files.readString(file)).objects()) {
        boolean csv = KubeJson.text(object, "kind").equals("ClusterServiceVersion");
        objects.addAll(csv ? installedBy(object) : List.of(object));
      }
    }
    objects.forEach(object -> KubeJson.child(object, "metadata").remove("namespace"));
    String list = Json.object("apiVersion", "v1", "kind", "List", "items", objects).toString();
    assertThat(rehearse(list))
        .hasLineCount(objects.size())
        .contains("deployment.apps/npukit-operator", "clusterrole.rbac");
  }

  @Test
  void aNewOperatorReplacesItsPodsButInstallsRebootsAndEvictsNothing() {
    String next = "localhost/npukit:next";
    FolderNode node = rig.addNode("kept-1", "kept", HostFolder.builder("910-4"));
    rig.applyCluster("");
    rig.applyPool(
        "kept",
        rig.hostInstall(SimulatedPackage.driver("25.5.0"), node)
            + "upgrade: {jobs: Evict, reboot: Automatic}");
    rig.awaitReady("kept-1", "25.5.0");
    String job = rig.startJob("training", "kept-1");
    List<String> installs = node.journal("driver-");
    String boot = node.bootId();
    int operations = rig.node("kept-1").status().history().operations();

    rig.operator().start("-image=" + next);

    rig.awaitPool("kept", "on the new image", pool -> areOn(next, pool.status().components()));
    rig.await("discovery to be on it", () -> areOn(next, rig.cluster().status().components()));
    // Only the new agent can answer this, so it has had its chance to do harm.
    rig.patchPool("kept", "hccn: {observe: true}");
    rig.awaitNode(
        "kept-1",
        "reported by the new agent",
        it -> it.status().host().orElseThrow().hccn().state() != HostReport.Finding.OFF);
    rig.awaitStep("kept-1", Step.READY);
    // That edit also changes a flag of the plugin, whose pod is replaced once more.
    NpuPool settled =
        rig.awaitPool(
            "kept",
            "settled after the edit",
            pool ->
                pool.status().observedGeneration() == pool.metadata().generation()
                    && areOn(next, pool.status().components()));
    assertThat(settled.status().components())
        .extracting(Component::name, Component::desired, Component::ready)
        .containsExactlyInAnyOrder(tuple(Part.AGENT.word(), 1, 1), tuple(Part.PLUGIN.word(), 1, 1));
    assertThat(Stream.of(Part.AGENT, Part.PLUGIN).flatMap(part -> node.pods(part).stream()))
        .map(pod -> KubeJson.text(KubeJson.items(pod, "spec", "containers").get(0), "image"))
        .containsExactly(next, next);
    assertThat(node.journal("driver-")).isNotEmpty().isEqualTo(installs);
    assertThat(node.bootId()).isEqualTo(boot);
    assertThat(rig.node("kept-1").status().history().operations()).isEqualTo(operations);
    assertThat(KubeJson.child(rig.api().get(job), "metadata").has("deletionTimestamp")).isFalse();
    assertThat(table("npucluster", Names.CLUSTER))
        .startsWith("NAME RUNTIME NODES READY REASON AGE WEBHOOK EXPORTER RECOVERY-HALTED\n")
        .containsPattern("cluster None \\d \\d [A-Z]\\w+ \\w+ False");
  }

  /** Runs the example's command on a folder that stands for the pod's devices and driver. */
  private static String confirm(Path pod, String version, int status) throws Exception {
    JsonObject job = Api.yaml(Files.readString(DEPLOY.resolve("examples/workload.yaml")));
    JsonElement container = KubeJson.items(job, "spec", "template", "spec", "containers").get(0);
    List<String> command =
        Stream.of("command", "args")
            .flatMap(field -> KubeJson.items(container, field).stream())
            .map(JsonElement::getAsString)
            .toList();
    Map<String, String> variables =
        Map.of("WANTED", version, "CHIPS", pod + "/davinci[0-9]*", "DRIVER", pod.toString());
    try (PluginProcess process = PluginProcess.start(command, variables)) {
      assertThat(process.awaitExit(OperatorRig.PATIENCE)).as(process.output()).isEqualTo(status);
      return process.output();
    }
  }

  private static boolean areOn(String image, List<Component> components) {
    List<Component> running = components.stream().filter(it -> it.desired() > 0).toList();
    return !running.isEmpty()
        && running.stream()
            .allMatch(it -> it.image().equals(image) && it.state() == Component.State.READY);
  }

  private static List<JsonObject> installedBy(JsonObject csv) {
    List<JsonObject> objects = new ArrayList<>();
    for (JsonElement each : KubeJson.items(csv, "spec", "install", "spec", "deployments")) {
      objects.add(object("apps/v1", "Deployment", KubeJson.text(each, "name"), "spec", each));
    }
    for (JsonElement each : KubeJson.items(csv, "spec", "install", "spec", "clusterPermissions")) {
      String name = "olm-" + KubeJson.text(each, "serviceAccountName");
      objects.add(object("rbac.authorization.k8s.io/v1", "ClusterRole", name, "rules", each));
    }
    return objects;
  }

  private static JsonObject object(
      String version, String kind, String name, String field, JsonElement from) {
    JsonObject object = Json.object("apiVersion", version, "kind", kind);
    object.add("metadata", Json.object("name", name));
    object.add(field, KubeJson.at(from, field));
    return object;
  }

  private static Optional<String> refusal(Kind kind, JsonObject resource) {
    try {
      rig.api().client().create(kind.path() + "?dryRun=All", resource);
    } catch (KubeException e) {
      assertThat(e.status().orElse(0)).as(e.getMessage()).isIn(UNPROCESSABLE, EXISTS);
      return Optional.of(e.getMessage()).filter(any -> e.hasStatus(UNPROCESSABLE));
    }
    return Optional.empty();
  }

  /** Has the API server judge a manifest, and store nothing. */
  private static String rehearse(String manifest) {
    Path file =
        Api.unchecked(() -> Files.writeString(rig.folder().resolve("rehearsal.yaml"), manifest));
    return rig.plane()
        .kubectl("apply", "--server-side", "--force-conflicts", "--dry-run=server", "-f=" + file);
  }

  private static void serveCrdsFor(String kubernetes, boolean withCel) {
    crds(kubernetes).forEach(rig.api()::apply);
    JsonObject breaksCel =
        Api.yaml(
            "{apiVersion: npukit.io/v1alpha1, kind: NPUPool, metadata: {name: a},"
                + " spec: {driver: {mode: HostInstall}}}");
    rig.await("the new schemas", () -> refusal(Kind.POOL, breaksCel).isPresent() == withCel);
  }

  private static String chartFor(String kubernetes) {
    return Helm.on(rig.plane(), rig.folder())
        .objectsFor(kubernetes, OperatorRig.NAMESPACE, "operator: {enabled: true}");
  }

  private static Stream<JsonObject> crds(String kubernetes) {
    return new Manifest(chartFor(kubernetes))
        .objects().stream()
            .filter(it -> KubeJson.text(it, "kind").equals("CustomResourceDefinition"));
  }

  private static Stream<String> messages(JsonElement schema) {
    if (schema instanceof JsonObject object) {
      return object.has("rule")
          ? Stream.of(KubeJson.text(object, "message"))
          : object.entrySet().stream().map(Map.Entry::getValue).flatMap(DeliveryIT::messages);
    }
    return KubeJson.items(schema).stream().flatMap(DeliveryIT::messages);
  }

  /** Returns all columns, with one space between those that are not empty. */
  private static String table(String kind, String name) {
    String table = rig.plane().kubectl("get", kind, name, "--output=wide");
    return table.replaceAll(" +", " ").replace(" \n", "\n").strip();
  }

  private static List<Path> files(String... folders) throws IOException {
    List<Path> all = new ArrayList<>();
    for (String folder : folders) {
      try (Stream<Path> files = Files.list(DEPLOY.resolve(folder))) {
        files.sorted().forEach(all::add);
      }
    }
    return all;
  }
}
