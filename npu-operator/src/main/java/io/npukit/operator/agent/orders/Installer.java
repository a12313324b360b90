package io.npukit.operator.agent.orders;

import io.npukit.operator.agent.facts.VendorInstall;
import io.npukit.operator.agent.memory.Install;
import io.npukit.operator.agent.memory.Install.Payload;
import io.npukit.operator.agent.memory.Install.Run;
import io.npukit.operator.agent.memory.Memory;
import io.npukit.operator.agent.memory.MemoryFile;
import io.npukit.operator.agent.packages.BlockedException;
import io.npukit.operator.agent.packages.PackageCache;
import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Probe;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode.Order;
import io.npukit.operator.host.Host;
import io.npukit.operator.host.Ran;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes an install of {@code .run} packages from job to job. Each step is in the memory before it
 * is taken, so any agent can go on where another stopped. Not thread-safe.
 */
final class Installer {
  private static final Logger LOG = LoggerFactory.getLogger(Installer.class);
  private static final Blocker OCCUPIED =
      new Blocker(
          "DriverBusy",
          "The installer finds the davinci nodes occupied. End what uses the chips on the host.");

  private final Host host;
  private final PackageCache packages;
  private final MemoryFile memory;
  private final Surroundings surroundings;
  private final Pause pause;

  Installer(
      Host host, PackageCache packages, MemoryFile memory, Surroundings surroundings, Pause pause) {
    this.host = host;
    this.packages = packages;
    this.memory = memory;
    this.surroundings = surroundings;
    this.pause = pause;
  }

  /** Starts the first package of a plan that has passed its preflight. */
  void begin(Order order, InstallPlan plan) throws IOException {
    List<Run> runs = plan.runs();
    if (plan.flashesFirst() && surroundings.probeNow().chips() == 0) {
      // Nothing can be flashed through a driver that reaches no chip.
      runs = List.of(runs.get(1), runs.get(0));
    }
    new HostChecks(host).requireIdleDriver();
    if (InstallPlan.hasDriver(plan.runs())) {
      Accounts.create(host, plan);
    }
    Job.deleteAll(host);
    start(new Install(order.id(), memory.get().boot().id(), runs, 0, "", ""));
  }

  /**
   * Does what is due for the install under way, without waiting for a job.
   *
   * @param ordered the ID of the present order, which may be empty; absent while it is not known
   */
  void goOn(Install install, Optional<String> ordered) throws IOException {
    if (!install.bootId().equals(memory.get().boot().id())) {
      fail(install, "Interrupted", "The host rebooted in the middle of the install.");
    } else if (install.done() == install.runs().size()) {
      conclude(install);
    } else if (install.job().isEmpty()) {
      startLater(install, ordered);
    } else {
      Job job = new Job(host, install.job());
      switch (job.state()) {
        case RUNNING -> {}
        case ENDED -> judge(install, job, ordered);
        case WITHDRAWN ->
            hold(
                install,
                new Blocker(
                    "CannotStartInstaller", "The installer did not start, and is tried again."));
        case LOST ->
            fail(
                install,
                "Interrupted",
                "The installer was killed. Its output is in " + job.outputPath() + ".");
      }
    }
  }

  private void start(Install install) throws IOException {
    Run run = install.next();
    String file = packages.verified(run.sha256());
    Job job = new Job(host, run.payload().word() + "-" + UUID.randomUUID());
    Install started = install.withJob(job.name(), VendorInstall.read(host.files()).stamp());
    String doing = "Installing %s %s.".formatted(run.payload().word(), run.version());
    memory.commit(
        memory
            .get()
            .withInstall(Optional.of(started))
            .with(Outcomes.running(install.orderId(), "Installing", doing)));
    LOG.info("{} The output goes to {}.", doing, job.outputPath());
    try {
      job.start(file, run.flags());
    } catch (IOException e) {
      LOG.warn("Cannot start the installer", e);
      if (job.state() == Job.State.WITHDRAWN) {
        hold(started, BlockedException.blocker(e));
      }
    }
  }

  /** An agent may come back to an install days later, when the node is long in service again. */
  private void startLater(Install install, Optional<String> ordered) throws IOException {
    if (ordered.isEmpty()) {
      return;
    } else if (!ordered.get().equals(install.orderId())) {
      fail(
          install,
          "Withdrawn",
          "The order was withdrawn before the %s was installed."
              .formatted(install.next().payload().word()));
    } else if (pause.isOver()) {
      try {
        new HostChecks(host).requireIdleDriver();
      } catch (BlockedException e) {
        hold(install, BlockedException.blocker(e));
        return;
      }
      try {
        start(install);
      } catch (IOException e) {
        fail(install, BlockedException.blocker(e).reason(), BlockedException.blocker(e).message());
      }
    }
  }

  /** Only an install that has changed nothing is blocked. Any other is still running. */
  private void hold(Install install, Blocker blocker) throws IOException {
    Memory now = memory.get();
    String order = install.orderId();
    Memory next =
        install.done() == 0
            ? now.withInstall(Optional.empty()).with(Outcomes.blocked(order, blocker))
            : now.withInstall(Optional.of(install.withJob("", "")))
                .with(Outcomes.running(order, blocker.reason(), blocker.message()));
    if (!next.equals(now)) {
      memory.commit(next);
    }
    pause.begin();
  }

  private void judge(Install install, Job job, Optional<String> ordered) throws IOException {
    Run run = install.next();
    Ran ran = job.result();
    job.release();
    VendorInstall vendor = VendorInstall.read(host.files());
    boolean isDriver = run.payload() == Payload.DRIVER;
    String onDisk =
        isDriver ? vendor.driver().map(Installed::version).orElse("") : vendor.firmwareVersion();
    Verdict verdict = Verdict.of(run, ran, onDisk, !vendor.stamp().equals(install.stamp()));
    String word = run.payload().word();
    LOG.info("The {} package ended with status {}: {}", word, ran.status(), ran.lastWords());
    String said =
        " It said: %s. All its output is in %s.".formatted(ran.lastWords(), job.outputPath());
    switch (verdict) {
      case OCCUPIED -> hold(install, OCCUPIED);
      case FAILED ->
          fail(
              install,
              "InstallerFailed",
              "The %s package ended with status %d.".formatted(word, ran.status()) + said);
      case NOT_ON_DISK ->
          fail(
              install,
              "NotInstalled",
              "The package ended well, but %s %s is not on disk.".formatted(word, run.version())
                  + said);
      case ACTIVE, REBOOT_NEEDED -> {
        Memory.Boot boot = memory.get().boot();
        boolean active = verdict == Verdict.ACTIVE;
        memory.commit(
            memory
                .get()
                .with(isDriver ? boot.withDriver(active) : boot.withFirmware(active))
                .withInstall(Optional.of(install.advanced())));
        pause.reset();
        goOn(install.advanced(), ordered);
      }
    }
  }

  private void conclude(Install install) throws IOException {
    boolean rebootNeeded = memory.get().boot().owesReboot();
    if (InstallPlan.hasDriver(install.runs())) {
      startVendorService();
    } else if (!rebootNeeded) {
      rebootNeeded =
          !isWorking(VendorInstall.read(host.files()).driver().map(Installed::version).orElse(""));
    }
    memory.commit(
        memory
            .get()
            .withInstall(Optional.empty())
            .with(Outcomes.installed(install.orderId(), true, rebootNeeded)));
  }

  /** Tells whether a driver that no installer has spoken for is loaded, and all chips answer. */
  boolean isWorking(String version) throws IOException {
    Probe probe = surroundings.probeNow();
    return probe.passed() && probe.version().equalsIgnoreCase(version);
  }

  /**
   * It waits many minutes for the chips and gives them their owner. The probe judges the result.
   */
  private void startVendorService() {
    try {
      Ran ran =
          host.run(Duration.ofMinutes(1), "systemctl", "start", "--no-block", "host_sys_init");
      if (!ran.succeeded()) {
        LOG.warn("Cannot start host_sys_init: {}", ran.lastWords());
      }
    } catch (IOException e) {
      LOG.warn("Cannot start host_sys_init: {}", e.getMessage());
    }
  }

  private void fail(Install install, String reason, String cause) throws IOException {
    Memory next = memory.get();
    if (!install.job().isEmpty()) {
      new Job(host, install.job()).release();
      VendorInstall vendor = VendorInstall.read(host.files());
      Payload payload = install.next().payload();
      if (!vendor.stamp().equals(install.stamp())) {
        next = next.with(new Memory.Remnant(payload, vendor.identity(payload.word())));
        if (payload == Payload.DRIVER && install.bootId().equals(next.boot().id())) {
          next = next.with(next.boot().withDriver(false));
        }
      }
    }
    String message =
        cause + " Remove the cause, then annotate the NPUNode with " + Names.RETRY + ".";
    memory.commit(
        next.withInstall(Optional.empty())
            .with(Outcomes.failed(install.orderId(), reason, message)));
  }
}
