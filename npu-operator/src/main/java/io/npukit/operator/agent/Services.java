package io.npukit.operator.agent;

import io.npukit.operator.agent.hccn.HccnObserver;
import io.npukit.operator.agent.packages.BlockedException;
import io.npukit.operator.agent.packages.PackageCache;
import io.npukit.operator.agent.runtime.RuntimeKeeper;
import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport.Finding;
import io.npukit.operator.api.HostReport.HccnReport;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Machine;
import io.npukit.operator.api.HostReport.Probe;
import io.npukit.operator.api.HostReport.RuntimeReport;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuNode.WantedRuntime;
import io.npukit.operator.api.Source;
import io.npukit.operator.host.Host;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** Decides when the container runtime and the chips' network are seen to. Not thread-safe. */
final class Services {
  /** The longest that a changed configuration of containerd goes unnoticed. */
  private static final Duration RUNTIME_PERIOD = Duration.ofSeconds(30);

  private final Host host;
  private final PackageCache packages;
  private final RuntimeKeeper keeper;
  private final HccnObserver ports;
  private final Periodic<RuntimeReport> runtime;
  private final Periodic<HccnReport> hccn;

  Services(Host host, PackageCache packages, InstantSource clock) {
    this.host = host;
    this.packages = packages;
    this.keeper = new RuntimeKeeper(host);
    this.ports = new HccnObserver(host);
    this.runtime = new Periodic<>(clock);
    this.hccn = new Periodic<>(clock);
  }

  /** Keeps the runtime as wanted. During an install it is only looked at. */
  RuntimeReport runtime(NpuNode.Spec spec, String bootId, boolean installing) throws IOException {
    WantedRuntime asked = spec.runtime();
    WantedRuntime wanted =
        new WantedRuntime(
            asked.name(),
            asked.integration(),
            asked.editConfig() && !installing,
            asked.containerd(),
            asked.source());
    Optional<Source> source = wanted.source().filter(any -> wanted.editConfig());
    Optional<Path> file = Optional.empty();
    Optional<Blocker> trouble = Optional.empty();
    try {
      if (source.isPresent() && packages.request(source.get())) {
        file = Optional.of(host.files().resolve(PackageCache.pathOf(source.get().sha256())));
      }
    } catch (IOException e) {
      trouble = Optional.of(BlockedException.blocker(e));
    }
    Optional<Path> verified = file;
    Duration probes = probePeriod(spec);
    RuntimeReport report =
        runtime.get(
            List.of(bootId, wanted, verified),
            probes.compareTo(RUNTIME_PERIOD) < 0 ? probes : RUNTIME_PERIOD,
            () -> keeper.reconcile(wanted, verified));
    return trouble
        .filter(any -> report.reason().equals("AwaitingPackage"))
        .map(
            why ->
                new RuntimeReport(
                    report.integration(), Finding.NOT_READY, "", why.reason(), why.message()))
        .orElse(report);
  }

  /**
   * Takes the driver that may be asked, which is none during an install: the tool would hold it.
   */
  HccnReport hccn(NpuNode.Spec spec, Machine machine, Optional<Installed> driver, Probe probe)
      throws IOException {
    return hccn.get(
        List.of(spec.observeHccn(), machine, driver, probe.passed()),
        probePeriod(spec),
        () -> ports.observe(spec.observeHccn(), machine, driver.map(Installed::root)));
  }

  static Duration probePeriod(NpuNode.Spec spec) {
    return Duration.ofSeconds(Math.max(1, spec.probeSeconds()));
  }
}
