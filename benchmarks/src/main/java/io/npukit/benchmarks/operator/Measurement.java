package io.npukit.benchmarks.operator;

import io.npukit.benchmarks.support.AuditLog;
import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.HostRoot;
import io.npukit.benchmarks.support.OwnLauncher;
import io.npukit.benchmarks.support.Span;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;

/** One run of the operator on a cluster that it has never seen. Not thread-safe. */
final class Measurement {
  /**
   * What was seen, with times from the start of the process.
   *
   * @param written until every NPUNode had a step, and the pools counted every node
   * @param ready until, after each agent's report, all of those said Ready
   */
  record Figures(
      int nodes,
      Duration written,
      Duration ready,
      long residentBytes,
      Map<String, Long> callsForSilentChip,
      Map<String, Long> callsForOutage) {}

  private interface Change {
    void make() throws KubeException;
  }

  private static final String USER = "system:serviceaccount:npukit:default";
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final Duration QUIET = Duration.ofSeconds(2);

  private final int size;
  private final ControlPlane plane;
  private final Population population;
  private final Statuses nodes;
  private final Statuses pools = new Statuses(name -> {});
  private final PluginProcess operator;
  private final Instant start;
  private final List<Future<?>> reports = new CopyOnWriteArrayList<>();
  private long residentBytes;

  /** Fills the cluster, and starts the operator. */
  Measurement(int size, Cleanup cleanup) throws Exception {
    this.size = size;
    plane = cleanup.open(() -> ControlPlane.startApiServerAlone(AuditLog.policy(USER)));
    install(plane);
    Credentials admin =
        Credentials.ofAdmin(Optional.of(plane.kubeconfig()), Map.of()).orElseThrow();
    KubeClient client = cleanup.open(() -> KubeClient.connect(admin));
    population = new Population(client);
    for (int pool = 0; pool < Population.POOLS; pool++) {
      population.addPool(pool);
    }
    for (int node = 0; node < size; node++) {
      population.addNode(node);
    }
    ExecutorService agents = Executors.newFixedThreadPool(2);
    cleanup.<AutoCloseable>open(() -> agents::shutdownNow);
    nodes = new Statuses(name -> reports.add(agents.submit(() -> reportHealthy(name))));
    client.watch(Population.GROUP + "npunodes", nodes);
    client.watch(Population.GROUP + "npupools", pools);
    Path kubeconfig =
        plane.writeKubeconfig(
            cleanup.open(HostRoot::createTemporary).path(),
            plane.serviceAccountToken(Population.NAMESPACE, "default"));
    List<String> command =
        List.of(
            OwnLauncher.built("distribution/target/npukit/bin/npu-operator").toString(),
            "-kubeConfig=" + kubeconfig,
            "-namespace=" + Population.NAMESPACE);
    start = Instant.now();
    operator = cleanup.open(() -> PluginProcess.start(command, Map.of()));
  }

  Figures run() throws Exception {
    await(() -> nodes.count("step", ".+") == size && pools.sum("nodes") == size);
    Duration written = Duration.between(start, Instant.now());
    await(() -> nodes.count("step", "Ready") == size && pools.sum("readyNodes") == size);
    Duration ready = Duration.between(start, Instant.now());
    awaitQuiet(start);
    Map<String, Long> silentChip =
        callsFor(() -> population.report(Population.nameOf(0), 7), size - 1);
    Map<String, Long> outage =
        callsFor(() -> population.setNotReady(Population.nameOf(1)), size - 2);
    return new Figures(size, written, ready, residentBytes, silentChip, outage);
  }

  private static void install(ControlPlane plane) throws IOException, URISyntaxException {
    plane.kubectl("create", "-f", OwnLauncher.built("deploy/crds").toString());
    plane.kubectl("wait", "--for=condition=Established", "--timeout=5m", "crd", "--all");
    plane.kubectl("create", "namespace", Population.NAMESPACE);
    plane.kubectl("create", "serviceaccount", "default", "-n", Population.NAMESPACE);
    plane.kubectl(
        "create",
        "clusterrolebinding",
        "operator",
        "--clusterrole=cluster-admin",
        "--user=" + USER);
  }

  private String reportHealthy(String node) throws KubeException {
    population.report(node, 8);
    return node;
  }

  private Map<String, Long> callsFor(Change change, int readyAfter) throws Exception {
    Instant from = Instant.now();
    change.make();
    await(() -> pools.sum("readyNodes") == readyAfter);
    return awaitQuiet(from);
  }

  /** Returns the calls since a moment, once there have been no more for a while. */
  private Map<String, Long> awaitQuiet(Instant from) throws Exception {
    Map<String, Long> calls = Map.of();
    for (Map<String, Long> now = callsSince(from); !now.equals(calls); now = callsSince(from)) {
      calls = now;
      Instant end = Instant.now().plus(QUIET);
      await(() -> Instant.now().isAfter(end));
    }
    return calls;
  }

  /** Leaves out what comes with time alone: the Lease, renewed watches and the API's discovery. */
  private Map<String, Long> callsSince(Instant from) throws IOException {
    Map<String, Long> calls =
        new TreeMap<>(
            AuditLog.parse(Files.readString(plane.auditLog()))
                .begunIn(new Span(from, Instant.now())));
    calls.keySet().removeIf(call -> call.matches("watch .*|.* leases|get /apis/.*"));
    return calls;
  }

  private void await(BooleanSupplier done) throws Exception {
    while (!done.getAsBoolean()) {
      if (!operator.isAlive() || start.plus(PATIENCE).isBefore(Instant.now())) {
        throw new IOException("The operator did not finish:\n" + operator.output());
      }
      for (Future<?> report : reports) {
        if (report.isDone()) {
          report.get();
        }
      }
      residentBytes = Math.max(residentBytes, operator.residentBytes());
      Thread.sleep(100);
    }
  }
}
