package io.npukit.node;

import io.npukit.dcmi.Inventory;
import io.npukit.dcmi.Reading;
import io.npukit.node.ModelChip.Release;
import io.npukit.node.NodeSettings.Option;
import io.npukit.node.Outcomes.Outcome;
import io.npukit.node.reset.Run;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** One node's life in the simulation: a time of trouble, and then a calm in which it must heal. */
final class Episode {
  private static final int TROUBLED_STEPS = 1000;
  private static final long LONGEST_CALM_MILLIS = Duration.ofMinutes(30).toMillis();
  private static final int STEPS_PER_FULL_JUDGEMENT = 64;
  private static final Set<Move> CHORES =
      Set.of(
          Move.ADMIT_POD,
          Move.DELETE_POD,
          Move.REWRITE_CHECKPOINT,
          Move.RELEASE,
          Move.REMOVE_VNPU_BY_HAND,
          Move.RESUME);

  private final World world;
  private final NodeSettings settings;
  private final ModelDriver driver;
  private final ModelDisk disk = new ModelDisk();
  private final ModelCluster cluster;
  private final ModelAdmin admin;
  private final Mishaps mishaps;
  private final List<Move> calmDeck =
      deck(move -> move.kind == Move.Kind.DUTY || CHORES.contains(move) ? move.weight : 0);
  private ModelPlugin plugin;
  private int steps;

  Episode(long seed, Outcomes tally) {
    world = new World(seed, tally);
    settings =
        NodeSettings.defaults()
            .with(Option.HOT_RESET, true)
            .with(Option.FOLLOWS_PODS, world.hasApiServer)
            .with(Option.DYNAMIC_VNPUS, world.dynamic)
            .with(Option.HOLDS_RECOVERED, world.hasApiServer && world.oneIn(6));
    driver = new ModelDriver(world);
    cluster = new ModelCluster(world);
    admin = new ModelAdmin(world);
    mishaps = new Mishaps(world);
    plugin = new ModelPlugin(world, settings, driver, disk);
  }

  void run() {
    world.chips.stream().filter(chip -> world.oneIn(2)).forEach(cluster::inherit);
    List<Move> deck = deck(this::weightInTrouble);
    while (steps < TROUBLED_STEPS) {
      // Now and then the whole process stands still, as under memory pressure.
      step(world.any(deck), world.oneIn(400) ? 60_000 : stepMillis());
    }
    endTrouble();
    awaitCalm("A pod's vNPU stays missing", this::hasEveryPodItsVnpu);
    List.copyOf(cluster.pods).forEach(cluster::end);
    awaitCalm("A good chip does not come back", this::isHealed);
    world.tally.add(Outcome.EPISODES);
  }

  /** Each source is asked about as often as on a real node, whatever the number of chips. */
  private int stepMillis() {
    return 150 + 600 / world.chips.size();
  }

  /**
   * Each episode has its own mix, so that pods, faults and outages are brief in some and last in
   * others.
   */
  private int weightInTrouble(Move move) {
    return switch (move.kind) {
      case DUTY -> move.weight;
      case LIFE -> Math.max(1, move.weight * world.any(List.of(1, 4, 8)) / 4);
      case MISHAP -> move.weight * world.any(List.of(0, 0, 1, 2));
    };
  }

  private static List<Move> deck(ToIntFunction<Move> weight) {
    List<Move> deck = new ArrayList<>();
    for (Move move : Move.values()) {
      deck.addAll(Collections.nCopies(weight.applyAsInt(move), move));
    }
    return deck;
  }

  /** A move that finds nothing to do is no step, and takes no time. */
  private void step(Move move, int longestMillis) {
    try {
      if (!make(move, world.any(world.chips))) {
        return;
      }
    } catch (World.Crash e) {
      world.tally.add(Outcome.CRASHES_IN_AN_EFFECT);
      restart();
    }
    steps++;
    world.tally.step(move);
    check();
    driver.pass(world.random.nextInt(longestMillis));
  }

  private boolean make(Move move, ModelChip chip) {
    NodeStore store = plugin.store;
    return switch (move) {
      case SCAN -> always(this::scan);
      case READ_HEALTH -> chip.identified && always(() -> plugin.reader.readHealth(chip.id));
      case READ_DETAILS -> chip.identified && always(() -> plugin.reader.readDetails(chip.id));
      case READ_KUBELET -> cluster.readKubelet(plugin);
      case READ_PODS -> cluster.readPods(plugin);
      case SYNC_SEPARATIONS -> admin.syncList(plugin);
      case TICK -> store.state().isTimed() && always(() -> store.apply(new Input.Tick()));
      case SAVE -> save();
      case WORK_ON_RESET ->
          store.state().resets().run().filter(Run::isDown).isPresent()
              && always(plugin.resetter::work);
      case SWEEP_VNPUS ->
          world.dynamic
              && !VnpuKeeper.untidyChips(store.state()).isEmpty()
              && always(plugin.keeper::sweep);
      case BIND_POD -> cluster.bind(store.snapshot());
      case ADMIT_POD -> cluster.admit(plugin);
      case ADVANCE_POD -> cluster.advance();
      case END_POD -> cluster.endAny();
      case DELETE_POD -> cluster.delete();
      case REWRITE_CHECKPOINT -> cluster.hasStaleCheckpoint() && cluster.rewriteCheckpoint();
      case RAISE_FAULT -> mishaps.raiseFault(chip, store);
      case CLEAR_FAULT -> mishaps.clearFaults(chip);
      case END_PROCESSES -> mishaps.endProcesses(chip);
      case END_OUTAGE -> mishaps.endOutage(chip);
      case RELEASE -> admin.release(chip, plugin);
      case REMOVE_VNPU_BY_HAND -> admin.removeVnpus(chip, store.state().slices().all());
      case RESUME -> admin.setPaused(false, plugin);
      case LOSE_CHIP -> mishaps.lose(chip);
      case FLAP_LINK -> mishaps.flapLink(chip);
      case START_HOST_PROCESS -> mishaps.startHostProcess(chip);
      case MAKE_VNPU_BY_HAND ->
          admin.makeVnpu(
              chip,
              Stream.concat(store.state().slices().all().stream(), disk.slices().stream())
                  .toList());
      case SEPARATE -> admin.separate(chip, plugin);
      case PAUSE -> admin.setPaused(true, plugin);
      case MUTE_CHIP -> mishaps.mute(chip);
      case BEGIN_OUTAGE -> mishaps.beginOutage();
      case RESTART_PLUGIN -> always(this::restartIntoTrouble);
      case REBOOT -> always(this::reboot);
    };
  }

  private static boolean always(Runnable action) {
    action.run();
    return true;
  }

  private void scan() {
    Reading<Inventory> found = driver.scan();
    plugin.store.apply(
        found instanceof Reading.Value<Inventory> inventory
            ? new Input.Scanned(inventory.value(), driver.host())
            : new Input.DriverUnavailable(DriverStatus.broken("It hangs.")));
  }

  private boolean save() {
    boolean due =
        !disk.has(plugin.store.state())
            || world.chips.stream().anyMatch(it -> it.release == Release.HEARD);
    try {
      if (due) {
        plugin.save();
      }
      return due;
    } catch (IOException e) {
      return false;
    }
  }

  private void restart() {
    driver.endCalls();
    admin.noteRestart();
    cluster.pods.forEach(pod -> pod.reported = false);
    driver.pass(world.random.nextInt(5000));
    plugin = new ModelPlugin(world, settings, driver, disk);
  }

  /** A new process has no last good answer to fall back on, so an outage matters most then. */
  private void restartIntoTrouble() {
    restart();
    if (world.oneIn(2)) {
      mishaps.beginOutage();
    } else if (world.oneIn(2)) {
      mishaps.mute(world.any(world.chips));
    }
  }

  /** A pod whose vNPU the plugin had yet to take over cannot start again. */
  private void reboot() {
    restart();
    mishaps.reboot();
    for (ModelPod pod : cluster.pods) {
      boolean stranded =
          pod.vnpu.isPresent()
              && disk.slices().stream().noneMatch(it -> it.podUid().equals(pod.owner.podUid()))
              && pod.inherited;
      if (stranded || world.oneIn(4)) {
        cluster.end(pod);
      }
    }
  }

  private void check() {
    NodeSnapshot shown = plugin.store.snapshot();
    boolean podsKnown = !world.hasApiServer || shown.occupancy().pods().isPresent();
    int next = 0;
    for (ModelChip chip : world.chips) {
      Invariants.checkOwners(chip, world.rig.cores);
      if (next < shown.chips().size() && shown.chips().get(next).id().equals(chip.id)) {
        ChipStatus status = shown.chips().get(next++);
        noteSeparationByRule(chip, status);
        Invariants.checkStatus(chip, status, podsKnown);
      }
    }
    if (steps % STEPS_PER_FULL_JUDGEMENT == 0) {
      checkShortcuts();
    }
  }

  /** The model counts no faults, but holds the plugin to a separation that it has once shown. */
  private void noteSeparationByRule(ModelChip chip, ChipStatus status) {
    if (!chip.separated && status.holds().contains(Hold.SEPARATED)) {
      chip.trouble();
      if (chip.release == Release.NONE) {
        chip.separated = true;
        world.tally.add(Outcome.SEPARATIONS_BY_RULE);
      }
    }
  }

  /** The store judges only the chips that have changed. That must be as good as judging all. */
  private void checkShortcuts() {
    NodeSnapshot kept = plugin.store.apply(new Input.Tick());
    NodeSnapshot fresh = plugin.store.state().recounted().snapshot(world.instant());
    if (!kept.equals(fresh)) {
      throw new AssertionError("The snapshot is stale: " + kept + " should be " + fresh);
    }
  }

  /** Faults that a reset cures stay: ending them is the plugin's work. */
  private void endTrouble() {
    world.flaky = false;
    while (world.chips.stream().anyMatch(chip -> chip.isResetting(world.now))) {
      step(world.any(calmDeck), stepMillis());
    }
    world.outages.clear();
    for (ModelChip chip : world.chips) {
      chip.faults.removeIf(code -> !Mishaps.isCuredByReset(code));
      chip.mute = false;
      chip.linkDown = false;
      chip.endProcessesOutsidePods();
      // No plugin can address a chip that the driver has never identified.
      chip.lost &= chip.identified && !chip.leftToAdminIfLost;
    }
  }

  private void awaitCalm(String failure, BooleanSupplier reached) {
    for (long end = world.now + LONGEST_CALM_MILLIS; !reached.getAsBoolean(); ) {
      if (world.now > end) {
        throw new AssertionError(
            failure
                + ": "
                + plugin.store.snapshot().chips().stream()
                    .map(it -> it.reason() + " " + it.reset() + it.vnpus())
                    .toList()
                + plugin.store.snapshot().slices());
      }
      for (int last = steps + 10; steps < last; ) {
        step(world.any(calmDeck), stepMillis());
      }
    }
  }

  private boolean hasEveryPodItsVnpu() {
    return cluster.pods.stream()
        .filter(pod -> pod.holds() && pod.vnpu.isPresent() && !pod.chip.lost)
        .allMatch(pod -> pod.chip.part(pod.vnpu.get()).flatMap(pod.chip::holderOf).isPresent());
  }

  private boolean isHealed() {
    NodeSnapshot shown = plugin.store.snapshot();
    return shown.slices().isEmpty()
        && world.chips.stream()
            .allMatch(
                chip ->
                    chip.parts.isEmpty()
                        && chip.faults.isEmpty()
                        && !chip.lost
                        && !chip.isResetting(world.now)
                        && shown.whyUnfitWhole(chip.id).isEmpty())
        && shown.occupancy().held().isEmpty();
  }

  @Override
  public String toString() {
    return "step " + steps + " on " + world;
  }
}
