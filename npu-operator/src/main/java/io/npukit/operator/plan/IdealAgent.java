package io.npukit.operator.plan;

import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Outcome;
import io.npukit.operator.api.HostReport.Probe;
import io.npukit.operator.api.HostReport.Result;
import io.npukit.operator.api.Mode;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.decide.NodeFacts;
import java.util.Optional;

/** What a node would report if every order succeeded at once. Pure. */
final class IdealAgent {
  private IdealAgent() {}

  /** Carries out the node's order, unless the real agent has already said how that ends. */
  static Site obey(Site site) {
    if (site.record().spec().order().isEmpty() || site.host().isEmpty()) {
      return site;
    }
    NpuNode.Order order = site.record().spec().order().get();
    HostReport host = site.host().get();
    boolean answered =
        host.outcome()
            .filter(it -> it.orderId().equals(order.id()) && it.result() != Result.RUNNING)
            .isPresent();
    return switch (order.action()) {
      case PREPARE ->
          answered ? site : site.withHost(done(host, order, host.installed(), host.probe(), false));
      case INSTALL -> answered ? site : site.withHost(install(host, order));
      case REBOOT -> reboot(site, host, order);
    };
  }

  /** Says whether installing a driver on a host needs a reboot. */
  static Plan.Reboot rebootFor(Driver driver, HostReport host) {
    if (driver.mode() == Mode.PRECOMPILED) {
      // Modules that are loaded are never unloaded.
      boolean loaded =
          host.installed().filter(it -> it.kernel().equals(host.machine().kernel())).isPresent();
      return loaded || host.probe().passedThisBoot() ? Plan.Reboot.EXPECTED : Plan.Reboot.NONE;
    }
    return Plan.Reboot.POSSIBLE;
  }

  /** The report of a runtime says nothing of one that is set up otherwise. */
  static HostReport forgetRuntime(HostReport host) {
    return new HostReport(
        host.bootId(),
        host.bootTime(),
        host.machine(),
        host.installed(),
        host.probe(),
        Codec.defaults(HostReport.RuntimeReport.class),
        host.hccn(),
        host.packages(),
        host.outcome());
  }

  private static HostReport install(HostReport host, NpuNode.Order order) {
    Driver driver = order.driver();
    Installed installed =
        new Installed(
            driver.mode(),
            driver.version(),
            driver.firmwareVersion().isEmpty()
                ? host.installed().map(Installed::firmwareVersion).orElse("")
                : driver.firmwareVersion(),
            host.machine().kernel(),
            "");
    boolean reboots = rebootFor(driver, host) != Plan.Reboot.NONE;
    return done(host, order, Optional.of(installed), working(host, driver), reboots);
  }

  private static Site reboot(Site site, HostReport host, NpuNode.Order order) {
    NodeFacts node = site.node();
    if (!node.bootId().equals(order.bootId())
        || host.outcome()
            .filter(it -> it.orderId().equals(order.id()) && it.result() == Result.FAILED)
            .isPresent()) {
      return site;
    }
    String boot = "after-" + node.bootId();
    return site.booted(boot)
        .withHost(
            new HostReport(
                boot,
                host.bootTime(),
                host.machine(),
                host.installed(),
                working(host, order.driver()),
                host.runtime(),
                host.hccn(),
                host.packages(),
                host.outcome()));
  }

  private static Probe working(HostReport host, Driver driver) {
    int chips = Math.max(1, Math.max(host.machine().chips(), host.probe().chips()));
    return new Probe(true, driver.version(), chips, 0, true, "");
  }

  private static HostReport done(
      HostReport host,
      NpuNode.Order order,
      Optional<Installed> installed,
      Probe probe,
      boolean rebootNeeded) {
    return new HostReport(
        host.bootId(),
        host.bootTime(),
        host.machine(),
        installed,
        probe,
        host.runtime(),
        host.hccn(),
        host.packages(),
        Optional.of(new Outcome(order.id(), Result.SUCCEEDED, rebootNeeded, "", "")));
  }
}
