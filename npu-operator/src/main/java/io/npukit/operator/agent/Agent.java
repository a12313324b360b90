package io.npukit.operator.agent;

import io.npukit.operator.agent.facts.SystemFacts;
import io.npukit.operator.agent.memory.Memory;
import io.npukit.operator.agent.memory.MemoryFile;
import io.npukit.operator.agent.orders.Orders;
import io.npukit.operator.agent.orders.Surroundings;
import io.npukit.operator.agent.packages.PackageCache;
import io.npukit.operator.agent.probe.Prober;
import io.npukit.operator.agent.probe.Question;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.HostReport.Outcome;
import io.npukit.operator.api.HostReport.Probe;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuNode.Order;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Source;
import io.npukit.operator.host.Host;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The agent's one loop. Since a single thread probes, installs and reports, no probe meets an
 * installer, and no report has facts that are older than its outcome.
 */
final class Agent implements Surroundings {
  private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

  private final SystemFacts system;
  private final NodeObject node;
  private final MemoryFile memory;
  private final PackageCache packages;
  private final Observer observer;
  private final Orders orders;
  private final Map<String, String> complaints = new HashMap<>();
  private Optional<Outcome> logged = Optional.empty();

  /** One part of a round. */
  private interface Part {
    void run() throws IOException;
  }

  /** Takes what asks the driver, and what another thread may run to have the next round sooner. */
  Agent(Host host, NodeObject node, Question question, InstantSource clock, Runnable wake)
      throws IOException {
    this.system = new SystemFacts(host.files());
    this.node = node;
    this.memory = MemoryFile.open(host.files());
    this.packages = new PackageCache(host.files(), clock, wake, PackageCache.LIMIT);
    this.observer =
        new Observer(host, memory, packages, new Prober(question, memory, clock), clock);
    this.orders = new Orders(host, packages, memory, this, clock);
  }

  /** Does all that is due. With nothing due, it reads a few small files. */
  void round() {
    if (!attempt("see the host's boot", this::followBoot)) {
      return;
    }
    Optional<NpuNode> seen = node.seen();
    if (seen.isPresent() && memory.get().install().isEmpty()) {
      attempt("keep the packages", () -> packages.keepOnly(sources(seen.get())));
    }
    Memory before = memory.get();
    attempt("carry out the order", () -> orders.advance(seen.map(NpuNode::spec)));
    if (Orders.anyEnded(before, memory.get())) {
      observer.forget();
    }
    Optional<NpuNode> latest = node.seen();
    if (latest.isPresent()) {
      attempt("report", () -> report(latest.get()));
    }
  }

  @Override
  public boolean confirm(Order order) throws IOException {
    report(known());
    return node.read().spec().order().equals(Optional.of(order));
  }

  @Override
  public Probe probeNow() throws IOException {
    return observer.probeNow(
        node.seen().map(NpuNode::spec).orElseGet(() -> Codec.defaults(NpuNode.Spec.class)));
  }

  private NpuNode known() throws IOException {
    return node.seen().orElseThrow(() -> new IOException("The NPUNode is gone."));
  }

  private void report(NpuNode seen) throws IOException {
    HostReport report = observer.report(seen);
    if (!report.outcome().equals(logged)) {
      logged = report.outcome();
      logged.ifPresent(outcome -> LOG.info("Order: {}", Codec.write(outcome)));
    }
    node.report(report);
  }

  private void followBoot() throws IOException {
    String id = system.bootId();
    if (!id.equals(memory.get().boot().id())) {
      memory.note(Orders.afterBoot(memory.get(), Memory.Boot.fresh(id, system.bootTime())));
    }
  }

  private static List<Source> sources(NpuNode node) {
    Stream<Optional<Source>> ofDrivers =
        Stream.of(
                Optional.of(node.spec().driver()),
                node.spec().order().map(Order::driver),
                node.status().operation().map(Operation::driver))
            .flatMap(Optional::stream)
            .flatMap(driver -> Stream.of(driver.source(), driver.firmwareSource()));
    return Stream.concat(ofDrivers, Stream.of(node.spec().runtime().source()))
        .flatMap(Optional::stream)
        .distinct()
        .toList();
  }

  /** One part's trouble stops no other, and is logged when it is new. */
  private boolean attempt(String what, Part part) {
    try {
      part.run();
      complaints.remove(what);
      return true;
    } catch (IOException | UncheckedIOException e) {
      if (!e.toString().equals(complaints.put(what, e.toString()))) {
        LOG.warn("Cannot {}", what, e);
      }
      return false;
    }
  }
}
