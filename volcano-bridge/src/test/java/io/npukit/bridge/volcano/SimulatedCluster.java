package io.npukit.bridge.volcano;

import static io.npukit.bridge.volcano.SimulatedPlugin.TYPE;

import io.npukit.bridge.volcano.BoundPod.Container;
import io.npukit.bridge.volcano.BoundPod.Kind;
import io.npukit.bridge.volcano.SimulatedPod.Life;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.RefusalException;
import io.npukit.node.ledger.Aliases;
import io.npukit.node.ledger.PodFacts.Stage;
import io.npukit.node.ledger.Token;
import io.npukit.volcano.PodAnnotations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A scheduler, an API server and a kubelet around one plugin. They act in random order, and the
 * plugin's answers are checked against what the containers really have.
 */
final class SimulatedCluster implements SimulatedPlugin.Api {
  /** What may happen besides pods that come and go, late news, and chips that fail. */
  enum Trouble {
    NONE,
    /** The kubelet picks IDs of its own, so that most are aliases. */
    ALIASES,
    PLUGIN_RESTARTS,
    /** Every restart is a takeover. */
    LOST_LEDGER,
    /** The kubelet rejects pods, before it has asked for their devices or after. */
    REJECTIONS,
    REUSED_NAMES,
    OTHER_SCHEDULERS,
    /** Pods whose claim names chips that others have. */
    COPIED_CLAIMS,
    STATIC_PODS,
    UNREADABLE_CHECKPOINT,
    /** Pods may then swap chips or be refused, but none may share one. */
    NO_POD_RESOURCES,
    /** The kubelet goes on listing a pod that has left the API server. */
    LATE_KUBELET,
    /** A pod can be gone before the plugin has read the kubelet's record of it. */
    SHORT_LIVES,
    /** A pod leaves the API server while its containers still run. */
    FORCED_DELETION,
    /** A static pod's mirror is deleted, or is late. */
    MISSING_MIRRORS,
    /** The kubelet starts without its checkpoint, and asks again as each container restarts. */
    LOST_CHECKPOINT,
    /** The kubelet dies before it has recorded an answer, and asks again when it is back. */
    LOST_ANSWERS
  }

  private static final int LINES_SHOWN = 40;
  private static final List<List<Container>> SHAPES =
      List.of(
          List.of(),
          List.of(app("a", 1)),
          List.of(app("a", 1)),
          List.of(app("a", 1)),
          List.of(app("a", 2)),
          List.of(app("a", 4)),
          List.of(app("a", 1), app("b", 1)),
          List.of(app("a", 2), app("b", 1)),
          List.of(new Container("i", Kind.INIT, 1), app("a", 2)),
          List.of(new Container("i", Kind.INIT, 2), app("a", 1)),
          List.of(new Container("i", Kind.INIT, 1), app("a", 1), app("b", 1)),
          List.of(
              new Container("s", Kind.SIDECAR, 1), new Container("i", Kind.INIT, 1), app("a", 1)),
          List.of(new Container("i", Kind.INIT, 1)));

  private final long seed;
  private final Set<Trouble> troubles;
  private final Random random;
  private final List<SimulatedPod> pods = new ArrayList<>();
  private final List<String> story = new ArrayList<>();
  private final SimulatedKubelet kubelet;
  private final SimulatedPlugin plugin;
  private int created;
  private int served;

  SimulatedCluster(NodeSnapshot hardware, Set<Trouble> troubles, long seed) {
    this.seed = seed;
    this.troubles = troubles;
    // Neighbouring seeds would begin with nearly the same draws.
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.kubelet = new SimulatedKubelet(pods, random);
    this.plugin = new SimulatedPlugin(hardware, kubelet, this);
    plugin.polls = random.nextBoolean();
    plugin.readsCheckpoint = !troubles.contains(Trouble.UNREADABLE_CHECKPOINT);
    plugin.readsListing = !troubles.contains(Trouble.NO_POD_RESOURCES);
  }

  /** Takes the steps, empties the node, and returns how many pods got chips. */
  int run(int steps) {
    for (int step = 0; step < steps; step++) {
      step();
      pods.removeIf(pod -> pod.life == Life.OVER && !pod.inApi && !pod.inKubelet);
      checkChips();
    }
    settle();
    pods.clear();
    plugin.broken.clear();
    settle();
    check(plugin.published().containsAll(plugin.chips()), () -> "an empty node withholds chips");
    return served;
  }

  @Override
  public List<BoundPod> list() {
    return pods.stream().filter(pod -> pod.inApi).map(SimulatedPod::object).toList();
  }

  @Override
  public void awaitStatuses() {
    pods.forEach(this::report);
  }

  private void step() {
    switch (random.nextInt(24)) {
      case 0, 1, 2, 3 -> create();
      case 4, 5, 6, 7 -> any(pod -> pod.life == Life.BOUND, this::admit);
      case 8, 9 -> any(pod -> pod.life == Life.RUNNING, this::finish);
      case 10, 11, 12 -> any(pod -> true, this::report);
      case 13, 14, 15 -> any(pod -> pod.life == Life.OVER, this::remove);
      case 16 -> tell("the plugin reads the pods", plugin::readPods);
      case 17 -> tell("the plugin reads the kubelet", plugin::look);
      case 18 -> any(pod -> pod.inApi, this::annotate);
      case 19 -> tell("time passes", () -> plugin.pass(Duration.ofSeconds(random.nextInt(20))));
      case 20 -> changeHealth();
      case 21 -> sometimes(this::settle);
      default -> makeTrouble();
    }
  }

  private void makeTrouble() {
    if (strikes(Trouble.PLUGIN_RESTARTS)) {
      tell("the plugin restarts", () -> plugin.restart(true));
    }
    if (strikes(Trouble.LOST_LEDGER)) {
      tell("the plugin restarts without its ledger", () -> plugin.restart(false));
    }
    if (strikes(Trouble.FORCED_DELETION)) {
      any(pod -> pod.life == Life.RUNNING && !pod.isStatic, this::deleteObject);
    }
    if (strikes(Trouble.MISSING_MIRRORS)) {
      any(pod -> pod.life == Life.RUNNING && pod.isStatic, this::deleteObject);
    }
    if (strikes(Trouble.LOST_CHECKPOINT)) {
      tell("the kubelet loses its checkpoint", kubelet::loseCheckpoint);
      any(pod -> pod.life == Life.RUNNING && pod.containers.size() == 1, this::restartContainer);
    }
  }

  private void create() {
    String uid = "u%05d".formatted(++created);
    boolean isStatic = strikes(Trouble.STATIC_PODS) || strikes(Trouble.MISSING_MIRRORS);
    String name =
        isStatic
            ? uid + "-" + SimulatedPlugin.NODE
            : troubles.contains(Trouble.REUSED_NAMES) ? "job-" + random.nextInt(8) : uid;
    SimulatedPod pod = new SimulatedPod(uid, name, SHAPES.get(random.nextInt(SHAPES.size())));
    pod.isStatic = isStatic;
    pod.inApi = !isStatic;
    int size = pod.object().requested();
    boolean copied = strikes(Trouble.COPIED_CLAIMS);
    List<PhysicalId> free = new ArrayList<>(copied ? plugin.chips() : schedulersFreeChips());
    if (free.size() < size || pods.stream().anyMatch(it -> it.name.equals(pod.name))) {
      return;
    }
    if (size > 0 && !isStatic && !strikes(Trouble.OTHER_SCHEDULERS)) {
      Collections.shuffle(free, random);
      pod.claim.addAll(free.subList(0, size));
      pod.annotations.putAll(PodAnnotations.claim(TYPE, ChipSets.of(pod.claim), created));
      if (copied) {
        pod.annotations.remove(PodAnnotations.PREDICATE_TIME);
      }
    }
    pods.add(pod);
    story.add(pod + " is bound with " + numbers(pod.claim) + " for " + pod.containers);
  }

  /** As v7.3 counts them: it goes by the annotations alone. */
  private Set<PhysicalId> schedulersFreeChips() {
    Set<PhysicalId> free = new TreeSet<>(plugin.chips());
    free.removeAll(plugin.broken);
    pods.stream()
        .filter(SimulatedPod::isShownLive)
        .forEach(pod -> free.removeAll(ChipSets.ids(pod.object().named(TYPE))));
    return free;
  }

  private void admit(SimulatedPod pod) {
    boolean good = hasGoodClaim(pod);
    pod.inKubelet = true;
    pod.life = Life.ADMITTING;
    story.add("the kubelet takes up " + pod);
    try {
      boolean admitted =
          !strikes(Trouble.REJECTIONS) && allocateAll(pod) && !strikes(Trouble.REJECTIONS);
      pod.life = admitted ? Life.RUNNING : Life.OVER;
      story.add(admitted ? "it runs on " + numbers(pod.chips()) : "the kubelet rejects it");
    } catch (RefusalException e) {
      pod.life = Life.OVER;
      story.add("the plugin refuses it: " + e.getMessage());
      check(!good || !plugin.readsListing, () -> pod + " has a good claim and was refused");
    }
    if (!troubles.contains(Trouble.SHORT_LIVES)) {
      plugin.look();
    }
    if (pod.isStatic && !troubles.contains(Trouble.MISSING_MIRRORS)) {
      report(pod);
      plugin.readPods();
      if (pod.life == Life.OVER) {
        // It never gets a mirror to show its end, so only time frees what it was given.
        plugin.pass(Duration.ofMinutes(1));
      }
    }
    if (pod.life == Life.RUNNING && !pod.containers.isEmpty()) {
      served++;
      check(
          Collections.disjoint(pod.chips(), plugin.broken), () -> pod + " was given a broken chip");
      check(
          pod.claim.isEmpty() || pod.chips().equals(pod.claim) || !plugin.readsListing,
          () -> pod + " was not given its claim");
    }
  }

  private boolean allocateAll(SimulatedPod pod) throws RefusalException {
    Set<Token> reusable = new TreeSet<>();
    for (Container container : pod.containers) {
      if (strikes(Trouble.LOST_ANSWERS)
          && kubelet.allocate(plugin, pod, container, new TreeSet<>(reusable), heedsAdvice())) {
        tell("the kubelet dies before it records " + container.name(), kubelet::loseLastAnswer);
        plugin.pass(Duration.ofSeconds(6 + random.nextInt(60)));
      }
      if (!kubelet.allocate(plugin, pod, container, reusable, heedsAdvice())) {
        return false;
      }
      if (random.nextInt(4) == 0) {
        tell("the plugin reads the pods", plugin::readPods);
        annotate(pod);
      }
    }
    return true;
  }

  private boolean heedsAdvice() {
    return !troubles.contains(Trouble.ALIASES) || random.nextBoolean();
  }

  /**
   * Returns whether the chips are fit, and no pod that has not been seen to end wants or has any.
   */
  private boolean hasGoodClaim(SimulatedPod pod) {
    return !pod.claim.isEmpty()
        && Collections.disjoint(pod.claim, plugin.broken)
        && pods.stream()
            .filter(it -> it != pod && (it.isShownLive() || it.isStatic || it.life == Life.RUNNING))
            .allMatch(
                it ->
                    Collections.disjoint(pod.claim, it.chips())
                        && Collections.disjoint(pod.claim, it.claim));
  }

  private void restartContainer(SimulatedPod pod) {
    Set<PhysicalId> before = pod.chips();
    story.add("the container of " + pod + " restarts");
    try {
      kubelet.allocate(plugin, pod, pod.containers.get(0), new TreeSet<>(), true);
    } catch (RefusalException e) {
      story.add("the plugin refuses it, and the kubelet will try again: " + e.getMessage());
    }
    check(
        pod.chips().equals(before),
        () -> pod + " moved from " + numbers(before) + " to " + numbers(pod.chips()));
  }

  private void finish(SimulatedPod pod) {
    tell(pod + " finishes", () -> pod.life = Life.OVER);
  }

  private void report(SimulatedPod pod) {
    Stage stage =
        switch (pod.life) {
          case BOUND, ADMITTING -> Stage.WAITING;
          case RUNNING -> Stage.STARTED;
          case OVER -> Stage.ENDED;
        };
    if (pod.isStatic && pod.life == Life.RUNNING && !pod.inApi) {
      tell(pod + " gets a mirror", () -> pod.inApi = true);
    }
    if (pod.shown != stage) {
      tell(pod + " is reported " + stage, () -> pod.shown = stage);
    }
  }

  private void remove(SimulatedPod pod) {
    if (pod.inApi) {
      deleteObject(pod);
    } else {
      tell("the kubelet forgets " + pod, () -> pod.inKubelet = false);
    }
  }

  private void deleteObject(SimulatedPod pod) {
    tell(pod + " leaves the API server", () -> pod.inApi = false);
    if (pod.life == Life.OVER && !troubles.contains(Trouble.LATE_KUBELET)) {
      pod.inKubelet = false;
    }
  }

  private void annotate(SimulatedPod pod) {
    var marks = plugin.marks(pod.uid);
    if (pod.inApi && !marks.isEmpty()) {
      tell(
          pod + " is annotated " + marks.get(PodAnnotations.REAL),
          () -> pod.annotations.putAll(marks));
    }
  }

  private void changeHealth() {
    PhysicalId chip = plugin.chips().get(random.nextInt(plugin.chips().size()));
    if (plugin.broken.isEmpty()) {
      tell("chip " + chip.value() + " breaks", () -> plugin.broken.add(chip));
    } else {
      tell("it heals", plugin.broken::clear);
    }
  }

  /** Lets all news arrive. Then every pod's annotations and IDs must stand for its real chips. */
  private void settle() {
    story.add("everything catches up");
    awaitStatuses();
    plugin.look();
    plugin.readPods();
    plugin.pass(Duration.ofMinutes(1));
    plugin.look();
    pods.forEach(this::annotate);
    plugin.readPods();
    Aliases aliases = plugin.snapshot().occupancy().aliases();
    for (SimulatedPod pod : running()) {
      check(
          !pod.inApi || ChipSets.ids(pod.object().named(TYPE)).equals(pod.chips()),
          () -> pod + " runs on " + numbers(pod.chips()) + " and shows " + pod.annotations);
      for (Container container : pod.containers) {
        // An init container has ended, so the health of its IDs concerns nobody.
        Optional<Set<Token>> tokens =
            kubelet.tokensOf(pod, container).filter(it -> container.kind() != Kind.INIT);
        check(
            tokens.stream()
                .allMatch(it -> aliases.chipsOf(it).equals(pod.given.get(container.name()))),
            () -> "the IDs of " + pod + " carry the health of other chips");
      }
    }
  }

  private void checkChips() {
    Set<PhysicalId> used = new TreeSet<>();
    for (SimulatedPod pod : running()) {
      check(Collections.disjoint(used, pod.chips()), () -> pod + " shares a chip with another pod");
      used.addAll(pod.chips());
      Set<PhysicalId> own = new TreeSet<>();
      for (Container container : pod.containers) {
        Set<PhysicalId> chips = pod.given.get(container.name());
        check(
            chips.size() == container.chips() && Collections.disjoint(own, chips),
            () -> "the containers of " + pod + " have " + pod.given);
        if (container.kind() != Kind.INIT) {
          own.addAll(chips);
        }
      }
    }
    Set<PhysicalId> free = plugin.published();
    check(
        Collections.disjoint(free, used) && Collections.disjoint(free, plugin.broken),
        () -> numbers(free) + " are published free, and " + numbers(used) + " are in use");
  }

  private List<SimulatedPod> running() {
    return pods.stream().filter(pod -> pod.life == Life.RUNNING).toList();
  }

  private void check(boolean holds, Supplier<String> fault) {
    if (!holds) {
      List<String> end = story.subList(Math.max(0, story.size() - LINES_SHOWN), story.size());
      throw new AssertionError(
          "%s, seed %d, %s: %s, after:%n  %s"
              .formatted(
                  troubles,
                  seed,
                  plugin.polls ? "polling" : "watching",
                  fault.get(),
                  String.join("\n  ", end)));
    }
  }

  private boolean strikes(Trouble trouble) {
    return troubles.contains(trouble) && random.nextInt(5) == 0;
  }

  private void sometimes(Runnable action) {
    if (random.nextInt(3) == 0) {
      action.run();
    }
  }

  private void any(Predicate<SimulatedPod> test, Consumer<SimulatedPod> action) {
    List<SimulatedPod> fit = pods.stream().filter(test).toList();
    if (!fit.isEmpty()) {
      action.accept(fit.get(random.nextInt(fit.size())));
    }
  }

  private void tell(String what, Runnable action) {
    story.add(what);
    action.run();
  }

  private static List<Integer> numbers(Set<PhysicalId> chips) {
    return ChipSets.of(chips).toList();
  }

  private static Container app(String name, int chips) {
    return new Container(name, Kind.APP, chips);
  }
}
