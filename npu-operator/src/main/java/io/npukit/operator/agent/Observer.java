package io.npukit.operator.agent;

import io.npukit.operator.agent.facts.SystemFacts;
import io.npukit.operator.agent.facts.VendorInstall;
import io.npukit.operator.agent.memory.Memory;
import io.npukit.operator.agent.memory.MemoryFile;
import io.npukit.operator.agent.packages.PackageCache;
import io.npukit.operator.agent.probe.Prober;
import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Machine;
import io.npukit.operator.api.HostReport.Outcome;
import io.npukit.operator.api.HostReport.Probe;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.host.Host;
import io.npukit.operator.precompiled.PrecompiledDriver;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** Looks at the host, and makes the report. Not thread-safe. */
final class Observer {
  /** A large server has hundreds of PCI functions. */
  private static final Duration MACHINE_PERIOD = Duration.ofSeconds(5);

  private static final Probe DURING_INSTALL =
      new Probe(false, "", 0, 0, false, "An install is under way.");

  private final Host host;
  private final MemoryFile memory;
  private final PackageCache packages;
  private final Prober prober;
  private final Services services;
  private final PrecompiledDriver precompiled;
  private final Periodic<Machine> machine;
  private final Periodic<Optional<Blocker>> loading;

  Observer(
      Host host, MemoryFile memory, PackageCache packages, Prober prober, InstantSource clock) {
    this.host = host;
    this.memory = memory;
    this.packages = packages;
    this.prober = prober;
    this.services = new Services(host, packages, clock);
    this.precompiled = new PrecompiledDriver(host);
    this.machine = new Periodic<>(clock);
    this.loading = new Periodic<>(clock);
  }

  /** Has the next report look at everything anew. */
  void forget() {
    prober.forget();
    machine.forget();
    loading.forget();
  }

  HostReport report(NpuNode node) throws IOException {
    Memory.Boot boot = memory.get().boot();
    Optional<Installed> installed = installed();
    boolean installing = memory.get().install().isPresent();
    Probe probe = installing ? DURING_INSTALL : probe(installed, node.spec());
    List<Outcome> orders = memory.get().orders();
    Optional<Outcome> outcome =
        node.spec()
            .order()
            .flatMap(order -> memory.get().outcome(order.id()))
            .or(() -> orders.stream().reduce((earlier, later) -> later));
    return new HostReport(
        boot.id(),
        boot.time(),
        machine(),
        installed,
        probe,
        services.runtime(node.spec(), boot.id(), installing),
        services.hccn(node.spec(), machine(), installed.filter(any -> !installing), probe),
        packages.list(),
        outcome);
  }

  Probe probeNow(NpuNode.Spec spec) throws IOException {
    forget();
    return probe(installed(), spec);
  }

  private Probe probe(Optional<Installed> installed, NpuNode.Spec spec) throws IOException {
    Machine facts = machine();
    Optional<Blocker> notLoaded =
        loading.get(
            List.of(memory.get().boot().id(), installed),
            MACHINE_PERIOD,
            () -> precompiled.load(facts.kernel()));
    String stamp = VendorInstall.read(host.files()).stamp();
    Probe probe = prober.probe(installed, stamp, facts.chips(), Services.probePeriod(spec));
    return probe.passed() || notLoaded.isEmpty()
        ? probe
        : new Probe(
            false,
            probe.version(),
            probe.chips(),
            probe.failures(),
            probe.passedThisBoot(),
            notLoaded.get().message());
  }

  private Optional<Installed> installed() throws IOException {
    Optional<Installed> installed = precompiled.installed();
    if (installed.isEmpty()) {
      installed = memory.vendorInstall().driver();
    }
    if (installed.isPresent()) {
      DriverLink.point(host.files(), installed.get().root());
    }
    return installed;
  }

  /** An installer resets the chips, which takes them off the bus for a while. */
  private Machine machine() throws IOException {
    Duration period = memory.get().install().isPresent() ? Duration.ofDays(1) : MACHINE_PERIOD;
    return machine.get(memory.get().boot().id(), period, new SystemFacts(host.files())::machine);
  }
}
