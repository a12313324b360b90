package io.npukit.benchmarks.volcano;

import com.google.gson.JsonObject;
import io.npukit.benchmarks.support.AuditLog;
import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.OwnLauncher;
import io.npukit.benchmarks.support.Samples;
import io.npukit.benchmarks.support.Span;
import io.npukit.benchmarks.support.VolcanoCluster;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.PodId;
import io.npukit.testkit.metrics.Scrape;
import io.npukit.testkit.plugin.PluginProcess;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.FormatException;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** Carries out a plan in one life of the plugin: pods, then idleness, then faults. */
final class Measurement {
  private static final int CHIPS = 8;
  private static final long FAULT = 0x80E18402L;

  /** Keeps the samples clear of the plugin's limit of one ConfigMap write a second. */
  private static final int PACE_MILLIS = 1100;

  /** Without the right to watch, the plugin lists the pods this often. */
  private static final int POLL_MILLIS = 5000;

  private static final Duration SCRAPE_PERIOD = Duration.ofSeconds(15);
  private static final Duration SETTLING = Duration.ofSeconds(5);

  /** Longer than an admission takes, and shorter than the plugin would wait for an answer. */
  private static final Duration FREEZE = Duration.ofSeconds(2);

  /** When a pod is admitted. */
  private enum Moment {
    JUST_BOUND,
    CACHED,
    CACHED_WITH_THE_SERVER_FROZEN
  }

  private final Plan plan;
  private final Rig rig;
  private final PluginProcess plugin;
  private final PrintStream progress;
  private final Random random = new Random(1);
  private final List<Long> exits = new ArrayList<>();
  private final int port;
  private long residentBytes;
  private long nextScrape = System.nanoTime();

  private Measurement(Plan plan, Rig rig, PluginProcess plugin, PrintStream progress)
      throws InterruptedException, TimeoutException {
    this.port = OwnLauncher.metricsPort(plugin);
    this.plan = plan;
    this.rig = rig;
    this.plugin = plugin;
    this.progress = progress;
  }

  static Figures run(Plan plan, Cleanup cleanup, PrintStream progress) throws Exception {
    progress.println("Starting a control plane, and a node with " + plan.pods() + " pods");
    Rig rig = Rig.build(plan, cleanup);
    long bytes = 0;
    for (int number = 0; number < plan.pods(); number++) {
      JsonObject pod = rig.pods().addRunning("service-" + number);
      bytes += pod.toString().length();
      List<ContainerRequest> containers =
          List.of(ContainerRequest.plain("main"), ContainerRequest.plain("proxy"));
      rig.kubelet().seed(VolcanoCluster.idOf(pod), containers, Map.of());
    }
    long launchedAt = System.nanoTime();
    PluginProcess plugin = rig.startPlugin(plan, cleanup);
    try {
      rig.publications().timeUntil(launchedAt, "8 free chips", all -> all.free().size() == CHIPS);
      rig.kubelet().awaitAllocatable(VolcanoCluster.TYPE.resource(), CHIPS);
      return new Measurement(plan, rig, plugin, progress).measure(bytes / Math.max(1, plan.pods()));
    } catch (TimeoutException | ExecutionException | IOException | RuntimeException e) {
      progress.println("The plugin's last output:");
      List<String> lines = plugin.lines();
      lines.subList(Math.max(0, lines.size() - 20), lines.size()).forEach(progress::println);
      throw e;
    }
  }

  private Figures measure(long podBytes) throws Exception {
    progress.println("Timing " + 3 * plan.samples() + " pods, from their Binding to their exit");
    List<Long> justBound = new ArrayList<>();
    List<Long> cached = new ArrayList<>();
    List<Span> frozen = new ArrayList<>();
    for (int sample = 0; sample < plan.samples(); sample++) {
      justBound.add(runPod(3 * sample, Moment.JUST_BOUND).nanos());
      cached.add(runPod(3 * sample + 1, Moment.CACHED).nanos());
      frozen.add(runPod(3 * sample + 2, Moment.CACHED_WITH_THE_SERVER_FROZEN));
    }
    double load = loadAverage();
    // This comes before the faults, whose Events go on trickling out for minutes.
    Figures.Idle idle = idle();
    Samples faults = faults();
    load = Math.max(load, loadAverage());
    AuditLog log = rig.auditLog();
    if (log.begunIn(new Span(Instant.EPOCH, Instant.now())).isEmpty()) {
      throw new IllegalStateException("The audit log has no request of " + plan.role().user());
    }
    return new Figures(
        frozen.stream().mapToLong(log::completedWithin).sum(),
        new Samples(cached),
        new Samples(justBound),
        faults,
        new Samples(exits),
        idle,
        podBytes,
        residentBytes,
        load);
  }

  /** Takes a pod through its life, notes how soon its exit shows, and returns its admission. */
  private Span runPod(int number, Moment moment) throws Exception {
    String name = "job-" + number;
    int chip = number % CHIPS;
    PodId pod = rig.pods().createPending(name);
    Predicate<ChipLists> free = lists -> lists.free().contains(chip);
    pause(PACE_MILLIS);
    long boundAt = System.nanoTime();
    rig.pods().bind(pod, chip);
    if (moment != Moment.JUST_BOUND) {
      // Before Allocate, the plugin can know of the claim only from the pod.
      rig.publications().timeUntil(boundAt, "the claim of " + name, free.negate());
    }
    Span admission =
        moment == Moment.CACHED_WITH_THE_SERVER_FROZEN ? admitFrozen(pod, chip) : admit(pod, chip);
    rig.publications().timeUntil(boundAt, "the chip of " + name + " in use", free.negate());
    rig.pods().markRunning(pod);

    // Without the random part, every exit would come at the same point between two polls.
    pause(PACE_MILLIS + (plan.watches() ? 0 : random.nextInt(POLL_MILLIS)));
    String freed = "the chip of " + name + " free";
    rig.publications().requireNotYet(freed, free);
    rig.kubelet().finish(pod.key());
    long exitedAt = System.nanoTime();
    rig.pods().markSucceeded(pod);
    exits.add(rig.publications().timeUntil(exitedAt, freed, free));

    rig.plane().kubectl("delete", "--raw", "/api/v1/namespaces/default/pods/" + name);
    rig.kubelet().release(pod.key());
    return admission;
  }

  /**
   * The plugin annotates the pod in the background, often before the kubelet has its answer, so the
   * audit log alone cannot tell what was waited for. Here the API server stands still until the
   * admission ends or is plainly stuck. Only a stuck one can have a request within it.
   */
  private Span admitFrozen(PodId pod, int chip) throws InterruptedException, ExecutionException {
    rig.plane().pauseApiServer();
    Future<Span> admission = CompletableFuture.supplyAsync(() -> admit(pod, chip));
    try {
      return admission.get(FREEZE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException stuck) {
      // It goes on below, once the server does.
    } finally {
      rig.plane().resumeApiServer();
    }
    return admission.get();
  }

  private Span admit(PodId pod, int chip) {
    List<ContainerRequest> containers =
        List.of(
            ContainerRequest.app("main", VolcanoCluster.TYPE.resource(), 1),
            ContainerRequest.plain("proxy"));
    Instant start = Instant.now();
    Allocation answer = rig.kubelet().admit(pod, containers).get("main");
    Span span = new Span(start, Instant.now());
    if (answer == null
        || !String.valueOf(chip).equals(answer.env().get("ASCEND_VISIBLE_DEVICES"))) {
      throw new IllegalStateException(
          "%s claimed chip %d, but got %s".formatted(pod.name(), chip, answer));
    }
    return span;
  }

  private Samples faults()
      throws IOException, InterruptedException, TimeoutException, FormatException {
    progress.println("Timing " + plan.samples() + " faults");
    List<Long> nanos = new ArrayList<>();
    for (int sample = 0; sample < plan.samples(); sample++) {
      int chip = sample % CHIPS;
      Predicate<ChipLists> unhealthy = lists -> lists.unhealthy().contains(chip);
      pause(2 * PACE_MILLIS);
      rig.publications().requireNotYet("a fault of chip " + chip, unhealthy);
      long raisedAt = System.nanoTime();
      rig.driver().raise(chip, FAULT);
      nanos.add(rig.publications().timeUntil(raisedAt, "a fault of chip " + chip, unhealthy));
      long endedAt = System.nanoTime();
      rig.driver().recover(chip, FAULT);
      rig.publications().timeUntil(endedAt, "chip " + chip + " healthy", unhealthy.negate());
    }
    return new Samples(nanos);
  }

  private Figures.Idle idle() throws IOException, InterruptedException {
    progress.println("Watching the idle node for " + plan.idleSeconds() + " s");
    Thread.sleep(SETTLING.toMillis());
    Duration cpuBefore = plugin.cpuTime();
    Instant start = Instant.now();
    for (int second = 0; second < plan.idleSeconds(); second++) {
      pause(1000);
    }
    Span span = new Span(start, Instant.now());
    double cores = plugin.cpuTime().minus(cpuBefore).toNanos() / (double) span.nanos();
    return new Figures.Idle(rig.auditLog().begunIn(span), span.nanos() / 60e9, cores);
  }

  private static double loadAverage() {
    return ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
  }

  /** Scrapes the plugin if that is due, reads its memory, then waits. */
  private void pause(int millis) throws IOException, InterruptedException {
    if (System.nanoTime() - nextScrape >= 0) {
      nextScrape += SCRAPE_PERIOD.toNanos();
      Scrape.fetch(port, true);
    }
    residentBytes = Math.max(residentBytes, plugin.residentBytes());
    Thread.sleep(millis);
  }
}
