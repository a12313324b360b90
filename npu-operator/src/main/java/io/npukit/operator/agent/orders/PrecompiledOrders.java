package io.npukit.operator.agent.orders;

import io.npukit.operator.agent.facts.SystemFacts;
import io.npukit.operator.agent.memory.MemoryFile;
import io.npukit.operator.agent.packages.BlockedException;
import io.npukit.operator.agent.packages.PackageCache;
import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport.Machine;
import io.npukit.operator.api.HostReport.Outcome;
import io.npukit.operator.api.HostReport.Result;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode.Order;
import io.npukit.operator.api.Source;
import io.npukit.operator.host.Host;
import io.npukit.operator.precompiled.PrecompiledDriver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Carries out orders for a precompiled driver. It flashes nothing and unloads nothing, so an
 * install that is cut short is simply begun again.
 */
record PrecompiledOrders(Host host, PackageCache packages, MemoryFile memory) {
  /** Tells whether the order's driver is on disk, for the running kernel, and may stay. */
  boolean isOnDisk(Order order) throws IOException {
    String kernel = new SystemFacts(host.files()).kernel();
    return !order.reinstall()
        && new PrecompiledDriver(host)
            .installed()
            .filter(it -> it.version().equalsIgnoreCase(order.driver().version()))
            .filter(it -> it.kernel().equals(kernel))
            .isPresent();
  }

  /** Tells whether the kernel has the modules of the driver on disk, after loading them if due. */
  boolean isLoaded() throws IOException {
    return new PrecompiledDriver(host).load(new SystemFacts(host.files()).kernel()).isEmpty();
  }

  /** Tells whether the package is here, and otherwise sees to it that it comes. */
  boolean hasPackage(Order order) throws IOException {
    return packages.request(source(order));
  }

  /** Throws a {@link BlockedException} for what would stop the install. */
  void check(Order order) throws IOException {
    Optional<Blocker> blocker =
        new PrecompiledDriver(host).preflight(order.driver(), machine(), archive(order));
    if (blocker.isPresent()) {
      throw BlockedException.of(blocker.get());
    }
  }

  /** Installs, and records the outcome unless it is blocked. */
  void install(Order order) throws IOException {
    PrecompiledDriver.Report report =
        new PrecompiledDriver(host).install(order.driver(), machine(), archive(order));
    if (report.result() == Result.BLOCKED) {
      throw BlockedException.of(report.problem().orElseThrow());
    }
    Outcome outcome =
        report
            .problem()
            .map(why -> why.adding("Then annotate the NPUNode with " + Names.RETRY + "."))
            .map(why -> Outcomes.failed(order.id(), why.reason(), why.message()))
            .orElseGet(() -> Outcomes.installed(order.id(), true, report.rebootNeeded()));
    boolean loaded = report.problem().isEmpty() && !report.rebootNeeded();
    memory.note(memory.get().with(memory.get().boot().withDriver(loaded)).with(outcome));
  }

  private Machine machine() throws IOException {
    return new SystemFacts(host.files()).machine();
  }

  private Path archive(Order order) throws IOException {
    return host.files().resolve(packages.verified(source(order).sha256()));
  }

  private static Source source(Order order) throws BlockedException {
    return InstallPlan.required(order.driver().source(), "driver");
  }
}
