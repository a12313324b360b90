package io.npukit.benchmarks.plugin;

import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.Samples;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeoutException;

/** Carries out a plan: several short lives of the plugin, then a long one. */
record Measurement(Plan plan, Rig.Setup setup, Cleanup cleanup, PrintStream progress) {
  /** Lets a JIT compiler or a collector finish the work that the Allocate calls left it. */
  private static final Duration SETTLING = Duration.ofSeconds(1);

  Figures run() throws IOException, InterruptedException, TimeoutException {
    progress.println("Timing " + plan.starts() + " starts, after one that does not count");
    List<Long> starts = new ArrayList<>();
    List<Long> firstAllocations = new ArrayList<>();
    for (int round = 0; round <= plan.starts(); round++) {
      try (Cleanup life = cleanup.open(Cleanup::new)) {
        Rig rig = Rig.launch(setup, life);
        long start = rig.timeStart();
        long firstAllocation = rig.timeAllocate(chip(0));
        // Round 0 would time the loading of the stand-in kubelet's own classes.
        if (round > 0) {
          starts.add(start);
          firstAllocations.add(firstAllocation);
        }
      }
    }

    try (Cleanup life = cleanup.open(Cleanup::new)) {
      Rig rig = Rig.launch(setup, life);
      rig.timeStart();
      Samples laterAllocations = laterAllocations(rig);
      long residentBytes = rig.plugin().residentBytes();
      double idleCores = idleCores(rig);
      return new Figures(
          faults(rig),
          new Samples(starts),
          new Samples(firstAllocations),
          laterAllocations,
          residentBytes,
          idleCores);
    }
  }

  private Samples laterAllocations(Rig rig) {
    progress.println("Timing " + plan.allocations() + " Allocate calls");
    List<Long> nanos = new ArrayList<>();
    for (int call = 0; call < plan.allocations(); call++) {
      nanos.add(rig.timeAllocate(chip(call)));
    }
    return new Samples(nanos.subList(1, nanos.size()));
  }

  private double idleCores(Rig rig) throws IOException, InterruptedException {
    progress.println("Watching the idle plugin for " + plan.idleSeconds() + " s");
    Thread.sleep(SETTLING.toMillis());
    Duration before = rig.plugin().cpuTime();
    long start = System.nanoTime();
    Thread.sleep(plan.idleSeconds() * 1000L);
    return rig.plugin().cpuTime().minus(before).toNanos() / (double) (System.nanoTime() - start);
  }

  private Samples faults(Rig rig) throws InterruptedException, TimeoutException {
    progress.println("Timing " + plan.faults() + " faults");
    Random random = new Random(1);
    List<Long> nanos = new ArrayList<>();
    for (int fault = 0; fault < plan.faults(); fault++) {
      // Without this wait, each fault would follow a poll, the one that saw the last recovery.
      Thread.sleep(random.nextInt(plan.phaseMillis()));
      nanos.add(rig.timeFault(chip(fault)));
    }
    return new Samples(nanos);
  }

  private int chip(int turn) {
    List<Integer> chips = setup.driver().machine().physicalIds();
    return chips.get(turn % chips.size());
  }
}
