package io.npukit.benchmarks.soak;

import static io.npukit.benchmarks.support.VolcanoCluster.TYPE;

import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.Table;
import io.npukit.benchmarks.support.VolcanoCluster;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;

/** One run: the churn, the kills and the troubles side by side, and then a last inspection. */
final class Soak {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Duration GLANCE = Duration.ofMillis(100);
  private static final int LOG_LINES = 60;

  private interface Task {
    void run() throws Exception;
  }

  private final Stage stage;
  private final Offers offers;
  private final PodWriter pods;
  private final Lifecycle lifecycle;
  private final PrintStream progress;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private Soak(Stage stage, Offers offers, PodWriter pods, PrintStream progress) {
    this.stage = stage;
    this.offers = offers;
    this.pods = pods;
    this.lifecycle = new Lifecycle(stage, pods, progress);
    this.progress = progress;
  }

  static Result run(Plan plan, int limitMebibytes, Cleanup cleanup, PrintStream progress)
      throws Exception {
    Site site = Site.build(plan, cleanup);
    Judge judge = new Judge();
    Tally tally = new Tally();
    Offers offers = new Offers(judge, tally);
    PodWriter pods = new PodWriter(VolcanoCluster.join(site.plane(), site.root(), offers, cleanup));
    Plugin plugin = cleanup.open(() -> new Plugin(site, tally));
    plugin.life().process().awaitLine("Registered with the kubelet", PATIENCE);

    Course course = new Course(plan.length());
    Stage stage = new Stage(plan, site, plugin, course, judge, tally, new ReentrantLock());
    Soak soak = new Soak(stage, offers, pods, progress);
    try {
      return soak.judge(new Footprint(soak.stress(), limitMebibytes));
    } finally {
      soak.threads.shutdownNow();
    }
  }

  private List<Reading> stress() throws Exception {
    Random seeds = new Random(stage.plan().seed());
    Churn churn = new Churn(stage, pods, lifecycle, new Random(seeds.nextLong()));
    Killer killer = new Killer(stage, new Random(seeds.nextLong()));
    Troubles troubles = new Troubles(stage);
    List<Future<?>> others = new ArrayList<>();
    others.add(beginTask(killer::run));
    for (Troubles.Trouble trouble : troubles.all()) {
      Random random = new Random(seeds.nextLong());
      others.add(beginTask(() -> troubles.repeat(trouble, random)));
    }
    Future<List<Job>> left = begin(churn::run);
    Future<List<Reading>> readings = begin(new Sampler(stage)::run);

    oversee();
    for (Future<?> other : others) {
      join(other);
    }
    List<Job> running = join(left);
    if (!stage.course().isCalledOff()) {
      inspect(running);
    }
    return join(readings);
  }

  /** The first violation ends the run, while the plugin's log still shows its cause. */
  private void oversee() throws InterruptedException {
    Course course = stage.course();
    for (int minute = 1; course.pause(GLANCE); ) {
      if (!stage.judge().violations().isEmpty()) {
        showLog();
        course.callOff();
      } else if (course.hasPassed(Duration.ofMinutes(minute))) {
        progress.println(
            Table.format(
                "%d min: %,d pods, %d kills",
                minute++, stage.tally().of(Count.SERVED), stage.tally().of(Count.KILLS)));
      }
    }
  }

  /** With all troubles over, each pod must be annotated, and no chip may stay withheld. */
  private void inspect(List<Job> running) throws Exception {
    for (Job job : running) {
      require("annotated " + job.id().key(), () -> lifecycle.checkAnnotation(job));
    }
    for (Job job : running) {
      lifecycle.end(job);
    }
    require(
        "offered all chips again",
        () ->
            offers.free().equals(Churn.CHIPS)
                && stage.site().kubelet().allocatable(TYPE.resource()) == Churn.CHIPS.size());
    Job whole = pods.create("whole-node", Shape.WHOLE_NODE, Optional.of(Churn.CHIPS));
    if (!lifecycle.admit(whole, "Running")) {
      stage.judge().violation("In the end, a pod could not have the whole node.");
    }
    if (!stage.judge().violations().isEmpty()) {
      showLog();
    }
  }

  private void require(String what, Callable<Boolean> condition) throws Exception {
    if (stage.judge().violations().isEmpty() && !stage.course().await(PATIENCE, condition)) {
      stage.judge().violation("In the end, the plugin has not " + what + ".");
    }
  }

  private Result judge(Footprint footprint) {
    stage.plugin().close();
    List<String> violations = new ArrayList<>(stage.judge().violations());
    violations.addAll(stage.site().driver().violations());
    violations.addAll(footprint.violations());
    if (!stage.course().isCalledOff()) {
      violations.addAll(stage.tally().shortfalls(stage.plan()));
    }
    return new Result(stage.plan(), stage.tally(), footprint, violations);
  }

  private void showLog() {
    List<String> lines = stage.plugin().life().process().lines();
    progress.println("The plugin's last lines:");
    lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size()).forEach(progress::println);
  }

  private Future<Boolean> beginTask(Task task) {
    return begin(
        () -> {
          task.run();
          return true;
        });
  }

  /** A part that fails takes the run with it. */
  private <T> Future<T> begin(Callable<T> part) {
    return threads.submit(
        () -> {
          try {
            return part.call();
          } catch (Exception e) {
            stage.course().callOff();
            throw e;
          }
        });
  }

  private static <T> T join(Future<T> part) throws Exception {
    try {
      return part.get(2 * PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new IOException("a part of the run failed or hangs: " + e, e);
    }
  }
}
