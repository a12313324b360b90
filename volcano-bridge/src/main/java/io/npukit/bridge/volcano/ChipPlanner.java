package io.npukit.bridge.volcano;

import io.npukit.bridge.volcano.Identification.Target;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ChipStatus;
import io.npukit.node.Choice;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.Placer;
import io.npukit.node.RefusalException;
import io.npukit.node.ledger.Aliases;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Token;
import io.npukit.volcano.DeviceType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Decides which chips one container gets: those it had before, else its share of its pod's claim,
 * else our own choice among the chips that nobody claims. Pure.
 */
record ChipPlanner(NodeSnapshot node, DeviceType type, List<BoundPod> pods, Placer placer) {

  /**
   * The kubelet's question.
   *
   * @param offered the tokens that the container may get
   * @param certain those that it will get
   */
  record Question(Set<Token> offered, Set<Token> certain, int size) {}

  /**
   * The answer.
   *
   * @param inherited the tokens that the pod has already, which keep their chips
   * @param added the container's other chips
   * @param ownChoice whether we chose any of them, rather than the scheduler
   * @param template the vNPU to make of its one chip, if it gets no whole ones
   */
  record Plan(
      Map<Token, PhysicalId> inherited,
      Set<PhysicalId> added,
      boolean ownChoice,
      Optional<String> template) {
    /** Pairs the container's tokens with its chips. */
    Map<Token, PhysicalId> pairs(Set<Token> tokens) {
      Set<Token> others = new TreeSet<>(tokens);
      others.removeAll(inherited.keySet());
      Map<Token, PhysicalId> pairs = new TreeMap<>(inherited);
      pairs.putAll(Grant.share(others, added).orElseThrow());
      return pairs;
    }

    /** Returns the tokens that make the fewest aliases, and move the fewest that there are. */
    List<Token> steer(Question question, Aliases aliases) {
      List<Token> best = new ArrayList<>(question.offered());
      best.sort(
          Comparator.comparing((Token token) -> added.stream().noneMatch(token::names))
              .thenComparing(token -> Collections.disjoint(added, aliases.chipsOf(Set.of(token))))
              .thenComparing(Comparator.naturalOrder()));
      Set<Token> tokens = new LinkedHashSet<>(new TreeSet<>(question.certain()));
      tokens.addAll(best);
      return tokens.stream().limit(question.size()).toList();
    }
  }

  /**
   * Plans for a container.
   *
   * @param target empty for a pod that the API server does not know
   * @param guessed whether this pod's claim may have gone to another pod by our own wrong guess
   */
  Plan plan(Optional<Target> target, Question question, boolean guessed) throws RefusalException {
    Ledger ledger = node.occupancy().ledger();
    Optional<Grant> earlier =
        target
            .flatMap(it -> ledger.of(it.pod().owner(it.container())))
            .filter(grant -> grant.chips().size() == question.size());
    if (earlier.isPresent()) {
      return new Plan(Map.of(), earlier.get().chips(), false, Optional.empty());
    }
    Ledger own =
        target
            .map(it -> ledger.of(it.pod().kubeletUid()))
            .orElseGet(
                () ->
                    ledger.where(
                        it ->
                            it.pod().isEmpty()
                                && !Collections.disjoint(it.tokens(), question.certain())));
    Claims claims =
        new Claims(
            node,
            type,
            pods.stream()
                .filter(
                    pod -> pod.wantsChips() && target.filter(it -> it.pod().equals(pod)).isEmpty())
                .toList(),
            own);
    Map<Token, PhysicalId> inherited = own.pairs();
    inherited.keySet().retainAll(question.certain());
    Set<PhysicalId> chips = new TreeSet<>(inherited.values());
    if (target.isPresent()) {
      Set<PhysicalId> claim = claim(target.get().pod(), claims, guessed);
      chips = share(target.get().pod(), claim, own, chips, question.size());
      inherited.values().retainAll(chips);
    }
    boolean ownChoice = chips.size() < question.size();
    if (ownChoice) {
      chips.addAll(choose(claims, question, chips));
    }
    chips.removeAll(Set.copyOf(inherited.values()));
    return new Plan(inherited, chips, ownChoice, Optional.empty());
  }

  private static Set<PhysicalId> claim(BoundPod pod, Claims claims, boolean guessed)
      throws RefusalException {
    try {
      return claims.check(pod);
    } catch (RefusalException e) {
      if (!guessed || pod.pinned()) {
        throw e;
      }
      return Set.of();
    }
  }

  /**
   * Takes from the pod's chips that no running container has. The claimed ones come first: an init
   * container may have had more, and the kubelet passes on whichever of its tokens it likes.
   */
  private static Set<PhysicalId> share(
      BoundPod pod, Set<PhysicalId> claim, Ledger own, Set<PhysicalId> inherited, int size) {
    Set<PhysicalId> used = own.chips();
    Set<PhysicalId> left = new TreeSet<>(claim);
    left.addAll(used);
    for (BoundPod.Container container : pod.containers()) {
      if (container.kind() != BoundPod.Kind.INIT) {
        own.of(pod.owner(container)).ifPresent(grant -> left.removeAll(grant.chips()));
      }
    }
    return new TreeSet<>(
        left.stream()
            .sorted(
                Comparator.comparing((PhysicalId chip) -> !claim.contains(chip))
                    .thenComparing(chip -> !inherited.contains(chip))
                    .thenComparing(used::contains))
            .limit(size)
            .toList());
  }

  /** Keeps to the chips behind the kubelet's tokens, unless only others make a legal set. */
  private List<PhysicalId> choose(Claims claims, Question question, Set<PhysicalId> fixed)
      throws RefusalException {
    Set<PhysicalId> free = new TreeSet<>();
    node.listed().stream().map(ChipStatus::id).filter(claims::isUnclaimed).forEach(free::add);
    free.removeAll(claims.own().chips());
    Set<PhysicalId> wished = node.occupancy().aliases().chipsOf(question.offered());
    wished.retainAll(free);
    Set<PhysicalId> allowed = node.occupancy().hidesChips() ? wished : free;
    Choice choice = placer.choose(node, List.of(wished, allowed), fixed, question.size());
    if (choice instanceof Choice.Impossible impossible) {
      throw new RefusalException(
          "No scheduler has chosen chips for this container, and too few are neither in use nor"
              + " claimed: "
              + impossible.reason()
              + ". Have Volcano schedule the pod.");
    }
    return choice.chips();
  }
}
