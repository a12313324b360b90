package io.npukit.operator.agent;

import io.npukit.operator.agent.facts.SystemFacts;
import io.npukit.operator.agent.facts.VendorInstall;
import io.npukit.operator.agent.memory.Memory;
import io.npukit.operator.agent.memory.MemoryFile;
import io.npukit.operator.agent.packages.PackageCache;
import io.npukit.operator.agent.probe.Prober;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.HostReport.HccnReport;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Machine;
import io.npukit.operator.api.HostReport.Outcome;
import io.npukit.operator.api.HostReport.Probe;
import io.npukit.operator.api.HostReport.RuntimeReport;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.host.Host;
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
  private final Periodic<Machine> machine;

  Observer(
      Host host, MemoryFile memory, PackageCache packages, Prober prober, InstantSource clock) {
    this.host = host;
    this.memory = memory;
    this.packages = packages;
    this.prober = prober;
    this.machine = new Periodic<>(clock);
  }

  /** Has the next report look at everything anew. */
  void forget() {
    prober.forget();
    machine.forget();
  }

  HostReport report(NpuNode node) throws IOException {
    Memory.Boot boot = memory.get().boot();
    Optional<Installed> installed = installed();
    Probe probe =
        memory.get().install().isPresent() ? DURING_INSTALL : probe(installed, node.spec());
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
        Codec.defaults(RuntimeReport.class),
        Codec.defaults(HccnReport.class),
        packages.list(),
        outcome);
  }

  Probe probeNow(NpuNode.Spec spec) throws IOException {
    forget();
    return probe(installed(), spec);
  }

  private Probe probe(Optional<Installed> installed, NpuNode.Spec spec) throws IOException {
    String stamp = VendorInstall.read(host.files()).stamp();
    return prober.probe(
        installed, stamp, machine().chips(), Duration.ofSeconds(Math.max(1, spec.probeSeconds())));
  }

  private Optional<Installed> installed() throws IOException {
    Optional<Installed> installed = VendorInstall.read(host.files()).driver();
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
