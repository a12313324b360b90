package io.npukit.operator.workloads;

import static io.npukit.operator.workloads.Samples.INSTALLATION;
import static io.npukit.operator.workloads.Samples.cluster;
import static io.npukit.operator.workloads.Samples.json;
import static io.npukit.operator.workloads.Samples.pool;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Source;
import io.npukit.operator.api.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestsTest {
  private static final String SHA = "ab".repeat(32);
  private static final List<String> DRIVER_USER =
      List.of(
          "/var/lib/kubelet/device-plugins rw",
          "/var/lib/kubelet/pod-resources ro",
          "/dev rw",
          "/var/lib/npukit/driver ro");
  private static final List<String> CLAIM_SERVER =
      List.of(
          "/var/run/cdi rw",
          "/var/lib/kubelet/plugins_registry rw",
          "/var/lib/kubelet/plugins/npu.huawei.com rw");

  @Test
  void theSelectorsAreThoseThatClustersAlreadyHave() {
    String common =
        "'app.kubernetes.io/name': npukit, 'app.kubernetes.io/managed-by': npu-operator";
    String pool = ", 'npukit.io/pool': a";

    assertThat(Stream.of(discovery(), agent("{}"), plugin("{}", "{}"), exporter("{}")))
        .map(daemonSet -> KubeJson.child(daemonSet, "spec", "selector", "matchLabels"))
        .containsExactlyElementsOf(
            Stream.of("discovery", "agent" + pool, "device-plugin" + pool, "exporter")
                .map(
                    rest -> json("{%s, 'app.kubernetes.io/component': %s}".formatted(common, rest)))
                .toList());
  }

  @Test
  void eachDaemonSetIsPlacedByItsOwnLabel() {
    String linux = "{kubernetes.io/os=linux";

    assertThat(Stream.of(discovery(), agent("{}"), plugin("{}", "{}"), exporter("{}")))
        .map(daemonSet -> KubeJson.texts(pod(daemonSet), "nodeSelector").toString())
        .containsExactly(
            linux + "}",
            linux + ", npukit.io/pool=a}",
            linux + ", npukit.io/plugin=a}",
            linux + ", npukit.io/driver=available}");
  }

  @Test
  void eachPodHasOnlyTheTokenPrivilegeAndMountsThatItNeeds() {
    assertThat(rights(pod(discovery()))).isEmpty();
    assertThat(rights(pod(agent("{}"))))
        .containsExactly("token npukit-agent", "privileged", "hostPID", "/ rw", "/dev rw");
    assertThat(rights(pod(plugin("{}", "{}"))))
        .containsExactlyElementsOf(
            with(with(List.of("token npukit-plugin", "privileged"), DRIVER_USER), CLAIM_SERVER));
    assertThat(rights(pod(exporter("{}"))))
        .containsExactlyElementsOf(with(List.of("privileged"), DRIVER_USER));
    assertThat(rights(task(fetch()))).containsExactly("/var/lib/npukit/incoming rw");
    assertThat(rights(task(new Task.Check("t", false, true))))
        .containsExactly("privileged", "/dev rw", "/var/lib/npukit/driver ro");
    assertThat(rights(task(new Task.Check("t", true, false)))).isEmpty();
  }

  @Test
  void noChangeOfDriverOrPolicyReplacesAPod() {
    String changed =
        "{nodeSelector: {rack: b}, driver: {mode: Precompiled, version: '26.0.0'},"
            + " upgrade: {paused: true}, recovery: {probeSeconds: 5}}";

    assertThat(agent(changed)).isEqualTo(agent("{}"));
    assertThat(plugin(changed, "{webhook: {enabled: true}}")).isEqualTo(plugin("{}", "{}"));
  }

  @ParameterizedTest
  @CsvSource({"None, nodes", "RuntimeClass, runtime", "CDI, cdi"})
  void thePluginInjectsDevicesAsTheIntegrationSays(String integration, String flag) {
    JsonObject pod = pod(plugin("{}", "{runtime: {integration: " + integration + "}}"));

    assertThat(arguments(pod)).contains("-deviceInjection=" + flag).doesNotContain("-dra=true");
  }

  @Test
  void claimsGetTheirChipsByCdiWhateverTheIntegration() {
    JsonObject pod =
        pod(plugin("{devices: {owner: DRA}}", "{runtime: {integration: RuntimeClass}}"));

    assertThat(arguments(pod)).contains("-dra=true", "-deviceInjection=cdi");
  }

  @Test
  void dynamicVnpusBringTheirMounts() {
    String pool = "{devices: {plugin: {volcano: true, args: ['--presetVirtualDevice=false']}}}";
    JsonObject pod = pod(plugin(pool, "{}"));

    assertThat(arguments(pod)).contains("-volcanoType=true");
    assertThat(rights(pod)).contains("/etc/vnpu.cfg rw", "/run/vnpu_cfg_lock rw");
  }

  @Test
  void aPoolsFlagsComeLastAndTheKubeletExpandsNothingInThem() {
    JsonObject pod = pod(plugin("{devices: {plugin: {args: ['-x=$(NODE_NAME); id']}}}", "{}"));

    assertThat(arguments(pod)).endsWith("-x=$$(NODE_NAME); id");
  }

  @ParameterizedTest
  @CsvSource({
    "-volcanoType, spec.devices.plugin.volcano",
    "--deviceInjection=cdi, spec.runtime.integration",
    "-driverRoot=/opt, Remove it"
  })
  void aFlagThatTheOperatorSetsIsRefusedWithWhatToDoInstead(String flag, String remedy) {
    assertThat(PluginManifest.problem(new NpuPool.Plugin("", false, List.of("-logLevel=1", flag))))
        .hasValueSatisfying(problem -> assertThat(problem).contains(remedy));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-hotReset=2", "-x=-logFile", "logFile"})
  void otherFlagsAndTheirValuesPass(String word) {
    assertThat(PluginManifest.problem(new NpuPool.Plugin("", false, List.of(word)))).isEmpty();
  }

  @Test
  void anotherKubeletRootMovesOnlyWhatTheKubeletKeepsThere() {
    assertThat(rights(pod(plugin("{}", "{kubeletRoot: '/data/kubelet/'}"))))
        .contains(
            "/data/kubelet/pod-resources ro",
            "/data/kubelet/plugins_registry rw",
            "/var/lib/kubelet/device-plugins rw",
            "/var/lib/kubelet/plugins/npu.huawei.com rw");
  }

  @Test
  void taskPodsAreBoundToTheirNodeAndRunOnce() {
    JsonObject fetch = task(fetch());

    assertThat(KubeJson.text(fetch, "nodeName")).isEqualTo("n1");
    assertThat(KubeJson.text(fetch, "restartPolicy")).isEqualTo("Never");
    assertThat(arguments(fetch)).containsExactly("/packages/firmware", "/incoming/" + SHA);
    assertThat(fetch.has("runtimeClassName")).isFalse();
    assertThat(KubeJson.text(task(new Task.Check("t", true, false)), "runtimeClassName"))
        .isEqualTo("ascend");
  }

  @ParameterizedTest
  @CsvSource({"0, 2", "10, 2", "11, 20%"})
  void oneDeadNodeNeverStopsAnUpdate(int nodes, String unavailable) {
    JsonObject spec = KubeJson.child(DaemonSets.paced(discovery(), nodes), "spec");

    assertThat(KubeJson.text(spec, "updateStrategy", "rollingUpdate", "maxUnavailable"))
        .isEqualTo(unavailable);
  }

  @Test
  void aServiceMonitorsLabelsCannotDisownIt() {
    String spec = "{exporter: {serviceMonitor: {labels: {'app.kubernetes.io/managed-by': Helm}}}}";
    JsonObject monitor =
        new ExporterManifests(List.of(), INSTALLATION, cluster(spec)).serviceMonitor();

    assertThat(Ownership.isOurs(monitor)).isTrue();
    assertThat(KubeJson.text(monitor, "metadata", "namespace")).isEqualTo("npukit");
  }

  @ParameterizedTest
  @CsvSource({
    "quay.example/npukit:1,        near/all/npukit:1",
    "quay.example/ascend/driver:1, near/ascend/driver:1",
    "quay.example/ascend2/x:1,     near/all/ascend2/x:1",
    "quay.example:5000/npukit:1,   quay.example:5000/npukit:1",
    "quay.example.org/npukit:1,    quay.example.org/npukit:1",
    "npukit:1,                     quay.example/kit:1",
    "npukit@sha256:00,             quay.example/kit@sha256:00",
    "npukit,                       quay.example/kit",
    "npukit-extra:1,               npukit-extra:1"
  })
  void theLongestMirrorThatFitsWholePartsAppliesOnce(String image, String pulled) {
    NpuCluster.Spec cluster =
        cluster(
            """
            {registry: {mirrors: [
              {from: 'quay.example/ascend', to: 'near/ascend'},
              {from: 'quay.example', to: 'near/all'},
              {from: npukit, to: 'quay.example/kit'}]}}
            """);

    assertThat(Pods.image(image, INSTALLATION, cluster)).isEqualTo(pulled);
  }

  @Test
  void aStarTakesEveryImageThatNoOtherMirrorDoes() {
    NpuCluster.Spec cluster =
        cluster("{registry: {mirrors: [{from: '*', to: proxy}, {from: a, to: near}]}}");

    assertThat(Pods.image("", INSTALLATION, cluster)).isEqualTo("proxy/quay.example/npukit:1");
    assertThat(Pods.image("a/x:1", INSTALLATION, cluster)).isEqualTo("near/x:1");
  }

  @Test
  void theOrderOfPullSecretsReplacesNoPod() {
    assertThat(plugin("{}", "{registry: {pullSecrets: [b, a, b]}}"))
        .isEqualTo(plugin("{}", "{registry: {pullSecrets: [a, b]}}"))
        .isNotEqualTo(plugin("{}", "{}"));
  }

  private static JsonObject discovery() {
    return DiscoveryManifest.daemonSet(List.of(), INSTALLATION, cluster("{}"));
  }

  private static JsonObject agent(String pool) {
    return AgentManifest.daemonSet(pool(pool), INSTALLATION, cluster("{}"));
  }

  private static JsonObject plugin(String pool, String cluster) {
    return PluginManifest.daemonSet(pool(pool), INSTALLATION, cluster(cluster));
  }

  private static JsonObject exporter(String cluster) {
    return new ExporterManifests(List.of(), INSTALLATION, cluster(cluster)).daemonSet();
  }

  private static Task fetch() {
    return new Task.Fetch("t", "firmware", new Source("", "", "near/driver:1", SHA));
  }

  private static JsonObject task(Task task) {
    NpuNode node = Codec.read(json("{metadata: {name: n1, uid: u2}}"), NpuNode.class);
    return KubeJson.child(TaskPods.manifest(task, node, INSTALLATION, cluster("{}")), "spec");
  }

  private static JsonObject pod(JsonObject daemonSet) {
    return KubeJson.child(daemonSet, "spec", "template", "spec");
  }

  private static List<String> arguments(JsonObject pod) {
    return KubeJson.items(KubeJson.items(pod, "containers").get(0), "args").stream()
        .map(KubeJson::text)
        .toList();
  }

  /** Returns all that the pod has of the cluster and the host. */
  private static List<String> rights(JsonObject pod) {
    List<String> rights = new ArrayList<>();
    if (!KubeJson.text(pod, "automountServiceAccountToken").equals("false")) {
      rights.add("token " + KubeJson.text(pod, "serviceAccountName"));
    }
    List<JsonElement> containers =
        with(KubeJson.items(pod, "initContainers"), KubeJson.items(pod, "containers"));
    for (JsonElement container : containers) {
      if (!KubeJson.at(container, "securityContext", "capabilities")
          .equals(json("{drop: [ALL]}"))) {
        rights.add("privileged");
      }
    }
    Stream.of("hostPID", "hostNetwork", "hostIPC").filter(pod::has).forEach(rights::add);
    Map<String, String> paths = new HashMap<>();
    KubeJson.items(pod, "volumes")
        .forEach(it -> paths.put(KubeJson.text(it, "name"), KubeJson.text(it, "hostPath", "path")));
    containers.stream()
        .flatMap(container -> KubeJson.items(container, "volumeMounts").stream())
        .map(
            mount ->
                paths.get(KubeJson.text(mount, "name"))
                    + (KubeJson.text(mount, "readOnly").equals("true") ? " ro" : " rw"))
        .filter(mount -> mount.startsWith("/"))
        .forEach(rights::add);
    return rights;
  }

  private static <T> List<T> with(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
