package io.npukit.benchmarks.plugin;

import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.Samples;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * Carries out a plan: several short lives of each subject, then a long one of the plugin and the
 * floor. They take turns, so that a change in the machine's speed meets them alike.
 */
record Measurement(Plan plan, Rig.Setup setup, Cleanup cleanup, PrintStream progress) {
  /** Comes before a first Allocate, and lets a compiler or a collector finish before idleness. */
  private static final Duration SETTLING = Duration.ofSeconds(1);

  private static final int CALLS_IN_A_TURN = 100;

  /** The samples of one subject so far. */
  private static final class Series {
    final Subject subject;
    final List<Long> starts = new ArrayList<>();
    final List<Long> firstAllocations = new ArrayList<>();
    final List<Long> laterAllocations = new ArrayList<>();
    long residentBytes;
    double idleCores;

    Series(Subject subject) {
      this.subject = subject;
    }

    Figures.Costs costs() {
      return new Figures.Costs(
          afterFirst(starts),
          afterFirst(firstAllocations),
          afterFirst(laterAllocations),
          residentBytes,
          idleCores);
    }
  }

  /** Lets a plugin start and answer, without timing it. */
  void serveOnce(Subject subject) throws IOException, InterruptedException, TimeoutException {
    shortLife(new Series(subject), true);
  }

  Figures run(Subject plugin, Subject floor, List<Subject> otherModes)
      throws IOException, InterruptedException, TimeoutException {
    List<Series> pair = List.of(new Series(plugin), new Series(floor));
    List<Series> others = otherModes.stream().map(Series::new).toList();
    progress.println("Timing " + plan.starts() + " starts, after one that does not count");
    for (int round = 0; round <= plan.starts(); round++) {
      for (Series series : Stream.concat(pair.stream(), others.stream()).toList()) {
        shortLife(series, pair.contains(series));
      }
    }
    Map<String, Samples> otherStarts = new LinkedHashMap<>();
    others.forEach(series -> otherStarts.put(series.subject.name(), afterFirst(series.starts)));

    try (Cleanup life = cleanup.open(Cleanup::new)) {
      Map<Series, Rig> rigs = new LinkedHashMap<>();
      for (Series series : pair) {
        Rig rig = Rig.launch(setup, series.subject, life);
        rig.timeStart();
        rigs.put(series, rig);
      }
      allocate(rigs);
      idle(rigs);
      Samples faults = faults(rigs.values().iterator().next());
      return new Figures(pair.get(0).costs(), pair.get(1).costs(), otherStarts, faults);
    }
  }

  private void shortLife(Series series, boolean allocates)
      throws IOException, InterruptedException, TimeoutException {
    try (Cleanup life = cleanup.open(Cleanup::new)) {
      Rig rig = Rig.launch(setup, series.subject, life);
      series.starts.add(rig.timeStart());
      if (allocates) {
        Thread.sleep(SETTLING.toMillis());
        series.firstAllocations.add(rig.timeAllocate(chip(0)));
      }
    }
  }

  private void allocate(Map<Series, Rig> rigs) throws IOException, InterruptedException {
    progress.println("Timing " + plan.allocations() + " Allocate calls");
    Thread.sleep(SETTLING.toMillis());
    for (int done = 0; done < plan.allocations(); done += CALLS_IN_A_TURN) {
      for (Map.Entry<Series, Rig> turn : rigs.entrySet()) {
        for (int call = done; call < Math.min(done + CALLS_IN_A_TURN, plan.allocations()); call++) {
          turn.getKey().laterAllocations.add(turn.getValue().timeAllocate(chip(call)));
        }
      }
    }
    for (Map.Entry<Series, Rig> turn : rigs.entrySet()) {
      turn.getKey().residentBytes = turn.getValue().plugin().residentBytes();
    }
  }

  private void idle(Map<Series, Rig> rigs) throws IOException, InterruptedException {
    progress.println("Watching the idle plugin for " + plan.idleSeconds() + " s");
    Thread.sleep(SETTLING.toMillis());
    List<Duration> before = new ArrayList<>();
    for (Rig rig : rigs.values()) {
      before.add(rig.plugin().cpuTime());
    }
    long start = System.nanoTime();
    Thread.sleep(plan.idleSeconds() * 1000L);
    for (Map.Entry<Series, Rig> turn : rigs.entrySet()) {
      Duration used = turn.getValue().plugin().cpuTime().minus(before.remove(0));
      turn.getKey().idleCores = used.toNanos() / (double) (System.nanoTime() - start);
    }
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

  /** The first of each kind would time the loading of the stand-in kubelet's own classes. */
  private static Samples afterFirst(List<Long> nanos) {
    return new Samples(nanos.subList(1, nanos.size()));
  }

  private int chip(int turn) {
    List<Integer> chips = setup.driver().machine().physicalIds();
    return chips.get(turn % chips.size());
  }
}
