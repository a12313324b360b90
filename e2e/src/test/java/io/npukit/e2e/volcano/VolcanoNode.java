package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.PATIENCE;

import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.kubelet.DeviceList;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A {@link Rig} that is a Node of the shared cluster, with a namespace and an account of its own.
 * Unless a test says otherwise, the plugin runs on that ServiceAccount under the v7.3 role.
 *
 * <p>After each test it checks every version of the ConfigMap that the plugin wrote.
 */
final class VolcanoNode implements BeforeEachCallback, AfterEachCallback {
  final Rig rig = new Rig();
  final DeviceInfoMap deviceInfo = new DeviceInfoMap(this);
  Account account;
  Link link;
  PluginProcess plugin;

  private Cluster cluster;
  private String name;
  private String type;
  private boolean sealed;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    cluster = Cluster.shared(context);
    name = cluster.newNodeName();
    link = new Link(cluster.plane.server());
    account = Account.create(admin(), name);
    account.grant(Role.V7_3);
    Map<String, String> address = Map.of("type", "InternalIP", "address", Recorded.NODE_IP);
    admin()
        .create(
            "/api/v1/nodes",
            Map.of(
                "metadata", Map.of("name", name), "status", Map.of("addresses", List.of(address))));
    rig.environment.put("NODE_NAME", name);
    rig.environment.put("ASCEND_DOCKER_RUNTIME", "True");
  }

  /** Lays out the machine and starts its kubelet. */
  VolcanoNode machine(String machine, UnaryOperator<StandInKubelet.Builder> traits)
      throws IOException {
    type = machine.startsWith("310P") ? "Ascend310P" : "Ascend910";
    rig.node(SimulatedLibrary.builder(machine), traits);
    return this;
  }

  VolcanoNode server910(UnaryOperator<StandInKubelet.Builder> traits) throws IOException {
    return machine("910-8", traits);
  }

  VolcanoNode server910() throws IOException {
    return server910(UnaryOperator.identity());
  }

  VolcanoNode under(Role role) {
    account.grant(role);
    return this;
  }

  /** Gives the plugin a sealed KubeConfig, and no ServiceAccount. */
  void sealKubeConfig() throws Exception {
    sealed = true;
    rig.importKubeConfig(
        link.address(), Optional.of(plane().certificateAuthority()), account.newToken());
  }

  /** Starts the plugin in Volcano mode, and waits until all chips are offered and published. */
  void serve(String... flags) throws IOException {
    start(flags);
    int[] chips = driver().machine().physicalIds().stream().mapToInt(id -> id).sorted().toArray();
    kubelet().awaitAllocatable(resource(), chips.length);
    deviceInfo.awaitFree(chips);
  }

  /** Starts the plugin in Volcano mode, and returns the first list that it sends the kubelet. */
  DeviceList start(String... flags) throws IOException {
    int before = kubelet().lists(resource()).size();
    launch(Stream.concat(Stream.of("-volcanoType=true"), Stream.of(flags)).toArray(String[]::new));
    kubelet().awaitList(resource(), any -> true);
    return kubelet().lists(resource()).get(before);
  }

  /** Starts the plugin with credentials and just these flags. */
  void launch(String... flags) throws IOException {
    if (!sealed) {
      mountServiceAccount();
    }
    plugin = rig.start(flags);
  }

  /** Ends the plugin with SIGKILL. */
  void kill() throws Exception {
    plugin.signal(PluginProcess.Signal.KILL);
    plugin.awaitExit(PATIENCE);
    kubelet().awaitDisconnected(resource());
  }

  PodDraft pod(String podName) {
    return new PodDraft(this, name, podName);
  }

  /** Binds a pod with one container as Volcano does. */
  BoundPod bind(String podName, int... chips) {
    return pod(podName).placedOn(chips).bind();
  }

  /** Returns the plugin's requests to the API server so far. */
  List<AuditLog.Request> requests() {
    return cluster.audit.requestsOf(account.user());
  }

  /** Waits until the plugin has made so many more requests of a kind, as {@code list pods 200}. */
  void awaitMore(int count, String summary) {
    long goal = count(summary) + count;
    Waits.atMost(PATIENCE).alias(summary).until(() -> count(summary) >= goal);
  }

  Map<String, String> labels() {
    return Admin.strings(admin().get("/api/v1/nodes/" + name), "metadata", "labels");
  }

  Map<String, String> annotations() {
    return Admin.strings(admin().get("/api/v1/nodes/" + name), "metadata", "annotations");
  }

  /** Merges {@code labels} or {@code annotations} into the Node's; null removes one. */
  void edit(String kind, Map<String, String> values) {
    admin().patch("/api/v1/nodes/" + name, Map.of("metadata", Map.of(kind, values)));
  }

  Path stateFolder() {
    return kubelet().devicePlugins().resolve("npukit");
  }

  String name() {
    return name;
  }

  String type() {
    return type;
  }

  String resource() {
    return "huawei.com/" + type;
  }

  StandInKubelet kubelet() {
    return rig.kubelet;
  }

  SimulatedLibrary driver() {
    return rig.library;
  }

  Admin admin() {
    return cluster.admin;
  }

  ControlPlane plane() {
    return cluster.plane;
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    if (link == null) {
      return;
    }
    try {
      rig.afterEach(context);
    } finally {
      link.close();
    }
    if (context.getExecutionException().isPresent()) {
      requests().forEach(request -> System.out.println(request.summary() + " " + request.name()));
    }
    deviceInfo.assertEveryVersionIsAcceptable();
  }

  private long count(String summary) {
    return requests().stream().filter(request -> request.summary().equals(summary)).count();
  }

  private void mountServiceAccount() throws IOException {
    Path folder = rig.root.resolve("var/run/secrets/kubernetes.io/serviceaccount");
    Files.createDirectories(folder);
    Files.writeString(folder.resolve("token"), account.newToken());
    Files.writeString(folder.resolve("namespace"), "kube-system");
    Files.write(folder.resolve("ca.crt"), Files.readAllBytes(plane().certificateAuthority()));
    rig.environment.put("KUBERNETES_SERVICE_HOST", link.address().getHost());
    rig.environment.put("KUBERNETES_SERVICE_PORT", Integer.toString(link.address().getPort()));
  }
}
