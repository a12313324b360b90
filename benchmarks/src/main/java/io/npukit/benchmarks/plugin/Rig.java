package io.npukit.benchmarks.plugin;

import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.HostRoot;
import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.dcmi.SimulatedMachine;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.DeviceList;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** One life of the plugin, between the simulated driver and a stand-in kubelet. */
final class Rig {
  static final String MACHINE = "910-8";
  private static final String RESOURCE = "huawei.com/Ascend910";

  /** A fault for which every plugin must take the chip out of service. */
  private static final long FAULT = 0x80E18402L;

  /** What stays the same from start to start. */
  record Setup(SimulatedLibrary driver, Duration timeout) {}

  private final Setup setup;
  private final Subject subject;
  private final StandInKubelet kubelet;
  private final PluginProcess plugin;
  private final long launchedAt;

  private Rig(
      Setup setup, Subject subject, StandInKubelet kubelet, PluginProcess plugin, long launchedAt) {
    this.subject = subject;
    this.setup = setup;
    this.kubelet = kubelet;
    this.plugin = plugin;
    this.launchedAt = launchedAt;
  }

  /** Starts the plugin, which runs until {@code cleanup} is closed. */
  static Rig launch(Setup setup, Subject subject, Cleanup cleanup) throws IOException {
    SimulatedMachine machine = setup.driver().machine();
    Path root =
        cleanup
            .open(
                () ->
                    subject.fixedRoot().isPresent()
                        ? HostRoot.claim(subject.fixedRoot().get(), machine)
                        : HostRoot.createTemporary())
            .path();
    SimulatedHost.layOut(root, machine);
    StandInKubelet kubelet =
        cleanup.open(() -> StandInKubelet.builder(root).patience(setup.timeout()).start());
    List<String> command =
        subject.command().stream()
            .map(word -> word.replace("{root}", root.toString()))
            .map(word -> word.replace("{driver}", setup.driver().directory().toString()))
            .toList();
    Map<String, String> environment = new HashMap<>(setup.driver().environment());
    environment.putAll(subject.environment());
    long launchedAt = System.nanoTime();
    PluginProcess plugin = cleanup.open(() -> PluginProcess.start(command, environment));
    return new Rig(setup, subject, kubelet, plugin, launchedAt);
  }

  PluginProcess plugin() {
    return plugin;
  }

  /**
   * Returns the nanoseconds from the launch to the first list in which all chips are healthy, or to
   * a DRA driver's registration.
   */
  long timeStart() throws InterruptedException, TimeoutException {
    if (subject.dra()) {
      kubelet.dra().awaitRegistrations(1);
      return System.nanoTime() - launchedAt;
    }
    int chips = setup.driver().machine().chips().size();
    Predicate<DeviceList> complete = list -> list.healthyIds().size() == chips;
    return firstAfter(launchedAt, complete, chips + " healthy " + RESOURCE) - launchedAt;
  }

  /** Returns the nanoseconds of one Allocate call, as the kubelet sees them. */
  long timeAllocate(int chip) {
    List<String> ids = List.of(deviceId(chip));
    long start = System.nanoTime();
    Allocation answer = kubelet.allocate(RESOURCE, ids);
    long nanos = System.nanoTime() - start;
    if (answer.env().isEmpty() && answer.deviceNodes().isEmpty() && answer.cdiDevices().isEmpty()) {
      throw new IllegalStateException("The plugin's answer to Allocate is empty for " + ids);
    }
    return nanos;
  }

  /**
   * Returns the nanoseconds from a fault to the list that shows it, and leaves the chip healthy.
   */
  long timeFault(int chip) throws InterruptedException, TimeoutException {
    String id = deviceId(chip);
    if (kubelet.currentList(RESOURCE).filter(list -> list.healthyIds().contains(id)).isEmpty()) {
      throw new IllegalStateException(id + " is not healthy even without a fault." + lastOutput());
    }
    long raisedAt = System.nanoTime();
    setup.driver().raise(chip, FAULT);
    long seenAt = firstAfter(raisedAt, list -> list.unhealthyIds().contains(id), id + " unhealthy");
    setup.driver().recover(chip, FAULT);
    firstAfter(seenAt, list -> list.healthyIds().contains(id), id + " healthy again");
    return seenAt - raisedAt;
  }

  /** Returns when the list arrived. The network thread notes that, so the polling adds nothing. */
  private long firstAfter(long instant, Predicate<DeviceList> wanted, String description)
      throws InterruptedException, TimeoutException {
    long start = System.nanoTime();
    while (System.nanoTime() - start < setup.timeout().toNanos()) {
      Thread.sleep(25);
      for (DeviceList list : kubelet.lists(RESOURCE)) {
        if (list.arrivalNanos() - instant > 0 && wanted.test(list)) {
          return list.arrivalNanos();
        }
      }
      if (!plugin.isAlive()) {
        int status = plugin.awaitExit(setup.timeout());
        throw new IllegalStateException(
            "The plugin exited with status " + status + "." + lastOutput());
      }
    }
    throw new TimeoutException(
        "The plugin sent no list with %s within %d s.%s"
            .formatted(description, setup.timeout().toSeconds(), lastOutput()));
  }

  private String lastOutput() {
    List<String> lines = plugin.lines();
    return lines.isEmpty()
        ? " It printed nothing."
        : " Its last output:\n"
            + String.join("\n", lines.subList(Math.max(0, lines.size() - 20), lines.size()));
  }

  private static String deviceId(int chip) {
    return "Ascend910-" + chip;
  }
}
