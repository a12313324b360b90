package io.npukit.operator.agent;

import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import io.npukit.operator.api.Checked;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.HostReport.Outcome;
import io.npukit.operator.api.HostReport.Result;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Mode;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuNode.Action;
import io.npukit.operator.api.NpuNode.Order;
import io.npukit.operator.api.NpuPool.RebootMethod;
import io.npukit.operator.api.Source;
import io.npukit.operator.host.Host;
import io.npukit.testkit.host.HostBuilder;
import io.npukit.testkit.host.HostFolder;
import io.npukit.testkit.host.SimulatedPackage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** An agent on a simulated host, with an NPUNode that a test writes and a clock that it moves. */
final class Bench implements NodeObject, AutoCloseable {
  final HostFolder host;
  final List<HostReport> reports = new ArrayList<>();

  /** What the API server has. */
  Optional<Order> stored = Optional.empty();

  /** What the agent's watch has shown it. */
  Optional<Order> watched = Optional.empty();

  boolean serverDown;
  boolean unseen;
  private Instant now = Instant.now();
  private Agent agent;

  Bench(HostBuilder builder) throws IOException {
    host = builder.create();
    restart();
  }

  /** Replaces the agent with one that knows only what is on disk. */
  void restart() throws IOException {
    agent = new Agent(Host.at(host.root()), this, this::ask, () -> now, () -> {});
  }

  /** Puts the packages on the host, and returns the driver that they make up. */
  Driver offer(SimulatedPackage driver, SimulatedPackage... firmware) {
    Optional<SimulatedPackage> second = Stream.of(firmware).findFirst();
    return new Driver(
        Mode.HOST_INSTALL,
        driver.version(),
        Optional.of(place(driver)),
        second.map(SimulatedPackage::version).orElse(""),
        second.map(this::place),
        false);
  }

  void order(String id, Action action, Driver driver) {
    order(new Order(id, action, driver, false, "", RebootMethod.ORDERLY));
  }

  void order(Order order) {
    stored = Optional.of(order);
    watched = stored;
  }

  /** Lets so much time pass that nothing is paused, and runs one round. */
  HostReport later() {
    now = now.plusSeconds(61);
    agent.round();
    return report();
  }

  HostReport report() {
    return reports.get(reports.size() - 1);
  }

  /** Runs rounds until the order is no longer running. */
  Outcome outcome() {
    String id = stored.orElseThrow().id();
    until(
        () ->
            report()
                .outcome()
                .filter(it -> it.orderId().equals(id) && it.result() != Result.RUNNING)
                .isPresent());
    return report().outcome().orElseThrow();
  }

  void until(BooleanSupplier condition) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(10))
        .until(
            () -> {
              agent.round();
              return condition.getAsBoolean();
            });
  }

  /** Returns each run of a package that could change the host. */
  List<String> runs() {
    return host.journal().stream().filter(line -> line.contains("--quiet")).toList();
  }

  /** Kills the installer that the agent has started, as a power cut would. */
  void killInstaller() throws IOException {
    String jobs = Names.AGENT_FOLDER + "/jobs";
    String job = Host.at(host.root()).files().list(jobs).get(0);
    ProcessHandle script =
        ProcessHandle.of(Long.parseLong(host.read(jobs + "/" + job + "/claim").strip()))
            .orElseThrow();
    List<ProcessHandle> rest = script.descendants().toList();
    script.destroyForcibly();
    rest.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public Optional<NpuNode> seen() {
    return unseen ? Optional.empty() : Optional.of(node(watched));
  }

  @Override
  public NpuNode read() throws IOException {
    if (serverDown) {
      throw new IOException("The API server is down.");
    }
    return node(stored);
  }

  @Override
  public void report(HostReport report) {
    reports.add(report);
  }

  @Override
  public void close() {
    host.close();
  }

  private Source place(SimulatedPackage contents) {
    String path = "/opt/" + UUID.randomUUID();
    return new Source(path, "", "", contents.writeTo(host.path(path)).sha256());
  }

  /** Spares a JVM for each probe. The real question has tests of its own. */
  private Checked ask() {
    return host.loadedVersion()
        .map(version -> new Checked(version, host.library().machine().chips().size(), ""))
        .orElse(new Checked("", 0, "The driver is not loaded."));
  }

  private static NpuNode node(Optional<Order> order) {
    JsonObject spec = new JsonObject();
    order.ifPresent(it -> spec.add("order", Codec.write(it)));
    return Codec.read(Json.object("spec", spec), NpuNode.class);
  }
}
