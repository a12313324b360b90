package io.npukit.e2e.operator;

import com.google.gson.JsonObject;
import io.npukit.e2e.chart.Manifest;
import io.npukit.e2e.volcano.AuditLog;
import io.npukit.e2e.volcano.Waits;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.host.HostBuilder;
import io.npukit.testkit.host.PackageFile;
import io.npukit.testkit.host.SimulatedPackage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A real control plane with the chart's CRDs and rights, the packaged operator, and simulated
 * nodes. Register it in a static field, so that the tests of a class share it:
 *
 * <pre>{@code
 * @RegisterExtension static final OperatorRig rig = OperatorRig.running();
 *
 * FolderNode node = rig.addNode("n1", "a", HostFolder.builder("910-4"));
 * rig.applyPool("a", rig.hostInstall(SimulatedPackage.driver("25.5.0"), node));
 * rig.awaitReady("n1", "25.5.0");
 * }</pre>
 */
public final class OperatorRig extends ClusterAdmin implements BeforeAllCallback, AfterAllCallback {
  public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("npukit.patience", 180));
  public static final String NAMESPACE = "npukit";
  public static final String IMAGE = "localhost/npukit:" + Manifest.version();
  public static final String OPERATOR_USER = "system:serviceaccount:npukit:npukit-operator";

  private final boolean controllers;
  private final boolean startsOperator;
  private final FakeRegistry registry = new FakeRegistry();
  private final Map<String, SimulatedNode> nodes = new ConcurrentHashMap<>();
  private final ScheduledExecutorService kubelets = Executors.newScheduledThreadPool(4);
  private Duration patience = PATIENCE;
  private ControlPlane plane;
  private Api api;
  private Accounts accounts;
  private OperatorProcess operator;
  private Recording npuNodes;
  private Recording kubeNodes;
  private Recording pods;

  private OperatorRig(boolean controllers, boolean startsOperator) {
    this.controllers = controllers;
    this.startsOperator = startsOperator;
  }

  /** Returns a rig whose operator has been started, without more flags. */
  public static OperatorRig running() {
    return new OperatorRig(true, true);
  }

  /** Returns a rig whose {@link #operator} the test starts. */
  public static OperatorRig stopped() {
    return new OperatorRig(true, false);
  }

  /**
   * Returns a stopped rig without scheduler and controller manager. It has no DaemonSet pods, so
   * its scripted nodes carry the label of NPU nodes, and report, from the start.
   */
  public static OperatorRig apiServerAlone() {
    return new OperatorRig(false, false);
  }

  /** Gives each wait for the cluster another limit than {@link #PATIENCE}. */
  public OperatorRig waitingAtMost(Duration limit) {
    patience = limit;
    return this;
  }

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    plane =
        controllers
            ? ControlPlane.startAudited(AuditLog.POLICY)
            : ControlPlane.startApiServerAlone(AuditLog.POLICY);
    api = new Api(plane);
    // The control plane removes its folder, and ours with it.
    accounts =
        new Accounts(plane, api, Files.createDirectory(plane.kubeconfig().resolveSibling("rig")));
    new ChartObjects(plane, api, folder()).install();
    npuNodes = new Recording(api, Kind.NODE.path(), object -> wake(Api.nameOf(object)));
    kubeNodes = new Recording(api, "/api/v1/nodes", object -> {});
    pods = new Recording(api, "/api/v1/pods", pod -> wake(KubeJson.text(pod, "spec", "nodeName")));
    operator = new OperatorProcess(accounts.kubeconfig("npukit-operator"));
    if (startsOperator) {
      operator.start();
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    try {
      Optional.ofNullable(operator).ifPresent(Program::kill);
      nodes.values().forEach(SimulatedNode::close);
    } finally {
      kubelets.shutdownNow();
      Optional.ofNullable(api).ifPresent(Api::close);
      Optional.ofNullable(plane).ifPresent(ControlPlane::close);
    }
  }

  @Override
  public Api api() {
    return api;
  }

  public ControlPlane plane() {
    return plane;
  }

  public OperatorProcess operator() {
    return operator;
  }

  public FakeRegistry registry() {
    return registry;
  }

  /** Returns a folder for a test's files, which goes with the rig. */
  public Path folder() {
    return accounts.folder();
  }

  /** Adds a node with the real agent. An empty pool gives it no {@link #POOL_LABEL}. */
  public FolderNode addNode(String name, String pool, HostBuilder host) {
    return add(new FolderNode(this, name, host.create()), pool);
  }

  /** Adds a node with a scripted agent, and this driver loaded; empty for none. */
  public ScriptedNode addScriptedNode(String name, String pool, String version) {
    return add(new ScriptedNode(this, name, version), pool);
  }

  /** Writes a package into {@link #folder}, for the {@link #registry} or a web server. */
  public PackageFile write(SimulatedPackage contents) {
    return contents.writeTo(folder().resolve(UUID.randomUUID() + ".run"));
  }

  /**
   * Puts a package under the nodes' {@code /opt}, and returns its {@code packages} list in YAML.
   */
  public String offer(PackageFile file, FolderNode... to) {
    String place = "/opt/" + file.sha256();
    for (FolderNode node : to) {
      Api.unchecked(
          () ->
              Files.copy(
                  file.path(), node.host().path(place), StandardCopyOption.REPLACE_EXISTING));
    }
    return "[{hostPath: %s, sha256: \"%s\"}]".formatted(place, file.sha256());
  }

  /** Offers a driver, and returns the line of a pool's spec that installs it. */
  public String hostInstall(SimulatedPackage driver, FolderNode... on) {
    return "driver: {mode: HostInstall, version: \"%s\", packages: %s}\n"
        .formatted(driver.version(), offer(write(driver), on));
  }

  /** Returns a user's requests so far, such as those of {@link #OPERATOR_USER}. */
  public List<AuditLog.Request> requests(String user) {
    return new AuditLog(plane.auditLog(), api::find).requestsOf(user);
  }

  @Override
  public List<NpuNode> history() {
    return npuNodes.history().stream().map(json -> Codec.read(json, NpuNode.class)).toList();
  }

  /** Returns each state that any Node has had, in the API server's order. */
  public List<JsonObject> nodeHistory() {
    return kubeNodes.history();
  }

  /** Returns each state that any pod has had, in the API server's order. */
  public List<JsonObject> podHistory() {
    return pods.history();
  }

  /** Returns the most of these nodes that have ever been cordoned at once. */
  public int mostCordoned(Collection<String> names) {
    Set<String> cordoned = new HashSet<>();
    int most = 0;
    for (JsonObject node : nodeHistory()) {
      String name = Api.nameOf(node);
      cordoned.remove(name);
      if (names.contains(name) && KubeJson.text(node, "spec", "unschedulable").equals("true")) {
        cordoned.add(name);
      }
      most = Math.max(most, cordoned.size());
    }
    return most;
  }

  @Override
  public <T> T awaitValue(String what, Supplier<Optional<T>> value, String... about) {
    return awaitValue(patience, what, value, about);
  }

  /** Does so with another limit. */
  public <T> T awaitValue(
      Duration limit, String what, Supplier<Optional<T>> value, String... about) {
    try {
      return Waits.atMost(limit)
          .pollInterval(Duration.ofMillis(100))
          .until(value::get, Optional::isPresent)
          .orElseThrow();
    } catch (ConditionTimeoutException e) {
      throw new AssertionError("Waited in vain for " + what + ".\n" + describe(about), e);
    }
  }

  /** Requires that a condition holds throughout a short time. */
  public void holdsFor(Duration time, String what, BooleanSupplier condition, String... about) {
    Instant end = Instant.now().plus(time);
    await(
        "time to pass",
        () -> {
          if (!condition.getAsBoolean()) {
            throw new AssertionError("It is no longer so that " + what + ".\n" + describe(about));
          }
          return Instant.now().isAfter(end);
        });
  }

  /** Returns the objects and the logs of these nodes, or else of the first ten. */
  public String describe(String... about) {
    return new Diagnosis(this)
        .of(
            about.length > 0
                ? List.of(about)
                : nodes.keySet().stream().sorted().limit(10).toList());
  }

  @Override
  Recording npuNodes() {
    return npuNodes;
  }

  Accounts accounts() {
    return accounts;
  }

  boolean hasControllers() {
    return controllers;
  }

  List<JsonObject> podsOn(String node) {
    return pods.current(pod -> KubeJson.text(pod, "spec", "nodeName").equals(node));
  }

  Optional<SimulatedNode> simulated(String name) {
    return Optional.ofNullable(nodes.get(name));
  }

  private <T extends SimulatedNode> T add(T node, String pool) {
    Map<String, String> labels =
        new HashMap<>(pool.isEmpty() ? Map.of() : Map.of(POOL_LABEL, pool));
    if (!controllers) {
      labels.put(Names.PRESENT, "true");
    }
    nodes.put(node.name(), node);
    node.register(labels);
    ScheduledFuture<?> unused =
        kubelets.scheduleWithFixedDelay(node::tick, 0, 100, TimeUnit.MILLISECONDS);
    return node;
  }

  private void wake(String node) {
    simulated(node).ifPresent(SimulatedNode::wake);
  }
}
