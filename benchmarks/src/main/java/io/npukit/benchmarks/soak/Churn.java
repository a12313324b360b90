package io.npukit.benchmarks.soak;

import static io.npukit.benchmarks.support.VolcanoCluster.TYPE;

import io.npukit.allocator.ChipSet;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/**
 * Decides which pods come and go. Most have a sound claim. Some have none and some claim a chip in
 * use, so that only the plugin's own memory stands between two pods and one chip. Not thread-safe.
 */
final class Churn {
  static final ChipSet CHIPS = ChipSet.range(0, 8);

  private static final int MOST_PODS_A_SECOND = 6;
  private static final int MOST_RESIDENT_CHIPS = 4;
  private static final Duration BREATH = Duration.ofMillis(20);
  private static final List<Shape> SHAPES =
      List.of(
          Shape.ONE,
          Shape.ONE,
          Shape.ONE,
          Shape.TWO,
          Shape.FOUR,
          Shape.TWO_CONTAINERS,
          Shape.WITH_INIT,
          Shape.WITH_SIDECAR);

  /** Sooner than this, a patch to the old pod can still be under way in the API server. */
  private static final Duration NAME_REST = Duration.ofMillis(500);

  private record FreeName(String name, Duration from) {}

  private final Stage stage;
  private final PodWriter pods;
  private final Lifecycle lifecycle;
  private final Random random;

  /** Pods that outlive several plugins, with the time of their end. */
  private final Map<Job, Duration> residents = new LinkedHashMap<>();

  /** Pods that stay until their chips are needed. */
  private final List<Job> visitors = new ArrayList<>();

  private final Deque<FreeName> namesToReuse = new ArrayDeque<>();
  private int serial;
  private int steps;

  Churn(Stage stage, PodWriter pods, Lifecycle lifecycle, Random random) {
    this.stage = stage;
    this.pods = pods;
    this.lifecycle = lifecycle;
    this.random = random;
  }

  /** Returns the pods that still run when the time is up. */
  List<Job> run() throws Exception {
    Course course = stage.course();
    while (!course.isOver()) {
      long allowed = course.elapsed().toMillis() * MOST_PODS_A_SECOND / 1000;
      if (stage.tally().of(Count.SERVED) > allowed || !step()) {
        course.pause(BREATH);
      }
    }
    List<Job> left = new ArrayList<>(residents.keySet());
    left.addAll(visitors);
    return left;
  }

  /** Returns false if the node has no room. */
  private boolean step() throws Exception {
    for (Job job : List.copyOf(residents.keySet())) {
      if (stage.course().hasPassed(residents.getOrDefault(job, Duration.ZERO))) {
        residents.remove(job);
        end(job);
      }
    }
    int kind = steps % 10;
    List<Shape> shapes = new ArrayList<>(List.of(kind == 0 ? Shape.ONE : pick(SHAPES)));
    while (kind > 1 && random.nextBoolean() && size(shapes) <= 2) {
      shapes.add(pick(SHAPES.subList(0, 4)));
    }
    if (!makeRoom(size(shapes))) {
      return false;
    }
    steps++;
    List<Integer> used = stage.judge().inUse().toList();
    if (kind == 0 && !used.isEmpty()) {
      admit(pods.create(nextName(), Shape.ONE, Optional.of(ChipSet.of(pick(used)))));
    } else if (kind == 1) {
      admit(pods.create(nextName(), shapes.get(0), Optional.empty()));
    } else {
      bindAtOnce(shapes);
    }
    return true;
  }

  /** Like a scheduler, it sends no pod to a node that shows too few healthy chips. */
  private boolean makeRoom(int chips) throws Exception {
    int healthy = stage.site().kubelet().allocatable(TYPE.resource());
    if (healthy < residentChips() + chips) {
      return false;
    }
    while (stage.judge().inUse().size() + chips > healthy && !visitors.isEmpty()) {
      end(visitors.remove(random.nextInt(visitors.size())));
    }
    return true;
  }

  /** The kubelet takes them in another order than the scheduler did. */
  private void bindAtOnce(List<Shape> shapes) throws Exception {
    List<Integer> free = new ArrayList<>(CHIPS.minus(stage.judge().inUse()).toList());
    Collections.shuffle(free, random);
    List<Job> jobs = new ArrayList<>();
    for (Shape shape : shapes) {
      List<Integer> claim = free.subList(0, shape.size());
      jobs.add(pods.create(nextName(), shape, Optional.of(ChipSet.copyOf(claim))));
      claim.clear();
    }
    Collections.shuffle(jobs, random);
    for (Job job : jobs) {
      admit(job);
    }
  }

  /** A pod that stays Pending, as while its image is pulled, gives no sign that it has chips. */
  private void admit(Job job) throws Exception {
    StandInKubelet kubelet = stage.site().kubelet();
    if (random.nextInt(4) == 0) {
      kubelet.ignorePreferences(TYPE.chipName(pick(CHIPS.toList())));
    } else {
      kubelet.followPreferences();
    }
    if (!lifecycle.admit(job, random.nextInt(3) == 0 ? "Pending" : "Running")) {
      return;
    }
    if (job.shape().size() <= 2 && residentChips() + job.shape().size() <= MOST_RESIDENT_CHIPS) {
      residents.put(job, stage.course().elapsed().plusSeconds(random.nextInt(5, 40)));
    } else {
      visitors.add(job);
    }
  }

  private void end(Job job) throws Exception {
    lifecycle.end(job);
    if (random.nextInt(4) == 0) {
      namesToReuse.add(new FreeName(job.id().name(), stage.course().elapsed().plus(NAME_REST)));
    }
  }

  private String nextName() {
    FreeName oldest = namesToReuse.peek();
    boolean rested = oldest != null && stage.course().hasPassed(oldest.from());
    return rested ? namesToReuse.remove().name() : "job-" + ++serial;
  }

  private int residentChips() {
    return size(residents.keySet().stream().map(Job::shape).toList());
  }

  private static int size(List<Shape> shapes) {
    return shapes.stream().mapToInt(Shape::size).sum();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
