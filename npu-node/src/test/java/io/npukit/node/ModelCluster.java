package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ModelChip.Maker;
import io.npukit.node.ModelChip.Part;
import io.npukit.node.ModelPod.Phase;
import io.npukit.node.Outcomes.Outcome;
import io.npukit.node.World.Outage;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Holding;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The simulation's scheduler, kubelet and API server, and the bridges to them. A method that
 * returns false has found nothing to do.
 */
final class ModelCluster {
  private static final int MOST_PODS = 5;
  private static final long LISTING_DEADLINE_MILLIS = 3000;

  final List<ModelPod> pods = new ArrayList<>();

  private final World world;
  private List<Holding> checkpoint = List.of();
  private int created;

  ModelCluster(World world) {
    this.world = world;
  }

  /** Starts a pod as the plugin before ours would have. */
  void inherit(ModelChip chip) {
    ModelPod pod = newPod(chip);
    pod.tokens = freeTokens(pod);
    pod.inherited = true;
    if (pod.template.isPresent()) {
      VnpuId id = VnpuId.slotsOf(chip.id, world.rig.family).get(world.random.nextInt(3));
      chip.parts.add(new Part(id, pod.template.get(), Maker.PREDECESSOR));
      chip.leftToAdminIfLost = true;
      pod.vnpu = Optional.of(id);
    }
    start(pod);
  }

  /** The scheduler heeds neither health nor other pods at times, as one with a stale view. */
  boolean bind(NodeSnapshot shown) {
    ModelChip chip = world.any(world.chips);
    boolean fit =
        !chip.isHeldWhole()
            && shown.chip(chip.id).filter(it -> it.availability().listedHealthy()).isPresent();
    if (pods.size() >= MOST_PODS || world.isOut(Outage.API_SERVER) || !(fit || world.oneIn(6))) {
      return false;
    }
    ModelPod pod = newPod(chip);
    if (!chip.parts.isEmpty() && world.oneIn(2)) {
      pod.annotated = Set.of(world.any(chip.parts).id);
    }
    return true;
  }

  /** Names return, as those of a StatefulSet do. */
  private ModelPod newPod(ModelChip chip) {
    PodName name =
        IntStream.iterate(0, number -> number + 1)
            .mapToObj(number -> new PodName("default", "job-" + number))
            .filter(it -> pods.stream().noneMatch(pod -> pod.name.equals(it)))
            .findFirst()
            .orElseThrow();
    Optional<String> template =
        world.dynamic && !world.oneIn(6)
            ? Optional.of(world.any(world.rig.templates()))
            : Optional.empty();
    ModelPod pod = new ModelPod("uid-" + created++, name, chip, template);
    pods.add(pod);
    return pod;
  }

  boolean admit(ModelPlugin plugin) {
    Optional<ModelPod> next = anyPod(pod -> pod.phase == Phase.BOUND);
    if (next.isEmpty() || !plugin.store.snapshot().surveyed()) {
      return false;
    }
    ModelPod pod = next.get();
    pods.stream().filter(it -> it.phase == Phase.ENDED).forEach(it -> it.tokens = Set.of());
    Set<Token> tokens = freeTokens(pod);
    boolean served = false;
    try {
      served = !tokens.isEmpty() && allocate(plugin, pod, tokens);
    } catch (RefusalException e) {
      world.tally.add(Outcome.REFUSALS);
    } finally {
      pod.phase = served ? pod.phase : Phase.ENDED;
    }
    if (served) {
      Invariants.checkGrant(pod, world);
      world.tally.add(pod.vnpu.isPresent() ? Outcome.VNPUS_GRANTED : Outcome.CHIPS_GRANTED);
      ModelChip chip = pod.chip;
      chip.troubled &= !chip.holders.isEmpty() || chip.lost || chip.mute || !chip.faults.isEmpty();
      pod.tokens = tokens;
      start(pod);
    }
    return true;
  }

  private boolean allocate(ModelPlugin plugin, ModelPod pod, Set<Token> tokens)
      throws RefusalException {
    Map<Token, PhysicalId> pairs = new HashMap<>();
    tokens.forEach(token -> pairs.put(token, pod.chip.id));
    if (world.oneIn(2)) {
      plugin.store.apply(new Input.Offered(tokens));
    }
    if (!world.hasApiServer) {
      plugin.grantor.grant(Grant.anonymous(pairs));
      return true;
    }
    if (!readPods(plugin) || (!world.dynamic && !isFreeByTheLedger(plugin, pod.chip))) {
      return false;
    }
    Grant grant = new Grant(Optional.of(pod.owner), Optional.of(pod.name), pairs);
    if (pod.template.isPresent()) {
      pod.vnpu = Optional.of(plugin.grantor.grantSlice(grant, pod.template.get()).id());
    } else {
      plugin.grantor.grant(grant);
    }
    return true;
  }

  /** Stands in for Volcano's arbiter, which refuses a whole chip that the node shows as held. */
  private boolean isFreeByTheLedger(ModelPlugin plugin, ModelChip chip) {
    readCheckpoint(plugin);
    return !world.isOut(Outage.CHECKPOINT)
        && !plugin.store.snapshot().occupancy().held().contains(chip.id);
  }

  /** With a scheduler that chooses chips, the kubelet picks any free IDs. Empty if too few are. */
  private Set<Token> freeTokens(ModelPod pod) {
    List<Token> free = new ArrayList<>();
    if (world.dynamic) {
      IntStream.range(0, world.rig.cores * world.chips.size())
          .forEach(it -> free.add(Token.core(it)));
    } else {
      world.chips.stream()
          .filter(it -> world.hasApiServer || it.equals(pod.chip))
          .forEach(it -> free.add(new Token(it.id)));
    }
    pods.forEach(other -> free.removeAll(other.tokens));
    int wanted = world.dynamic ? pod.template.map(Rig::coresOf).orElse(world.rig.cores) : 1;
    if (free.size() < wanted) {
      return Set.of();
    }
    Collections.rotate(free, world.random.nextInt(free.size()));
    return Set.copyOf(free.subList(0, wanted));
  }

  private void start(ModelPod pod) {
    pod.phase = world.oneIn(2) ? Phase.INITIALISING : Phase.RUNNING;
    pod.annotated = pod.vnpu.map(Set::of).orElse(pod.annotated);
    pod.chip.holders.add(pod);
    rewriteCheckpoint();
  }

  boolean advance() {
    Optional<ModelPod> next = anyPod(pod -> pod.holds() && !pod.opened && !pod.chip.lost);
    next.ifPresent(
        pod -> {
          pod.opened = pod.phase == Phase.RUNNING;
          pod.phase = Phase.RUNNING;
        });
    return next.isPresent();
  }

  boolean endAny() {
    Optional<ModelPod> next = anyPod(ModelPod::holds);
    next.ifPresent(
        pod -> {
          if (pod.opened && world.oneIn(4)) {
            pod.vnpu
                .flatMap(pod.chip::part)
                .filter(it -> pod.chip.holderOf(it).isPresent())
                .ifPresent(it -> it.clungTo = true);
          }
          end(pod);
        });
    return next.isPresent();
  }

  void end(ModelPod pod) {
    pod.phase = Phase.ENDED;
    pod.opened = false;
    pod.chip.holders.remove(pod);
  }

  boolean delete() {
    return anyPod(pod -> pod.phase == Phase.ENDED).map(pods::remove).orElse(false);
  }

  /** Until the kubelet writes it again, the checkpoint keeps the entries of ended pods. */
  boolean rewriteCheckpoint() {
    List<Holding> entries = new ArrayList<>();
    for (ModelPod pod : pods) {
      if (!pod.tokens.isEmpty()) {
        entries.add(new Holding(pod.owner, pod.tokens, Optional.of(Set.of(pod.chip.id))));
      }
    }
    boolean changed = !entries.equals(checkpoint);
    checkpoint = List.copyOf(entries);
    return changed;
  }

  boolean hasStaleCheckpoint() {
    return checkpoint.size() > pods.stream().filter(pod -> !pod.tokens.isEmpty()).count();
  }

  /** Reads the checkpoint, or the pod resources just after it. */
  boolean readKubelet(ModelPlugin plugin) {
    OptionalLong readAt = plugin.checkpointReadAt;
    if (readAt.isEmpty() || world.now > readAt.getAsLong() + LISTING_DEADLINE_MILLIS) {
      readCheckpoint(plugin);
      return true;
    }
    List<ListedPod> listed = new ArrayList<>();
    for (ModelPod pod : pods) {
      if (pod.phase != Phase.INITIALISING
          && !pod.tokens.isEmpty()
          && !world.isOut(Outage.POD_RESOURCES_BLANK)) {
        listed.add(new ListedPod(pod.name, Map.of(pod.owner.container(), pod.tokens)));
      }
    }
    plugin.checkpointReadAt = OptionalLong.empty();
    plugin.store.apply(
        new Input.Listed(
            world.isOut(Outage.POD_RESOURCES) ? Optional.empty() : Optional.of(listed)));
    return true;
  }

  private void readCheckpoint(ModelPlugin plugin) {
    boolean readable = !world.isOut(Outage.CHECKPOINT);
    plugin.checkpointReadAt = OptionalLong.of(world.now);
    plugin.store.apply(
        new Input.Checkpointed(readable ? Optional.of(checkpoint) : Optional.empty()));
    for (ModelPod pod : pods) {
      pod.reported |= readable && pod.holds();
    }
  }

  boolean readPods(ModelPlugin plugin) {
    if (!world.hasApiServer || world.isOut(Outage.API_SERVER)) {
      return false;
    }
    List<PodFacts> facts = new ArrayList<>();
    pods.forEach(pod -> facts.add(pod.facts()));
    plugin.store.apply(new Input.PodsSeen(facts));
    return true;
  }

  private Optional<ModelPod> anyPod(Predicate<ModelPod> test) {
    int first = pods.isEmpty() ? 0 : world.random.nextInt(pods.size());
    for (int i = 0; i < pods.size(); i++) {
      ModelPod pod = pods.get((first + i) % pods.size());
      if (test.test(pod)) {
        return Optional.of(pod);
      }
    }
    return Optional.empty();
  }
}
