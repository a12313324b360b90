package io.npukit.bridge.volcano;

import io.npukit.bridge.volcano.BoundPod.Container;
import io.npukit.bridge.volcano.BoundPod.Kind;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.RefusalException;
import io.npukit.node.ledger.Holding;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** The kubelet's device manager: its choice of IDs, its checkpoint and its pod resources. */
final class SimulatedKubelet {
  private final List<SimulatedPod> pods;
  private final Random random;
  private final boolean listsFinishedPods;
  private final List<Holding> memory = new ArrayList<>();
  private List<Holding> checkpoint = List.of();

  SimulatedKubelet(List<SimulatedPod> pods, Random random) {
    this.pods = pods;
    this.random = random;
    this.listsFinishedPods = random.nextBoolean();
  }

  /** Keeps the entries of ended pods until the next allocation. */
  List<Holding> checkpoint() {
    return checkpoint;
  }

  List<ListedPod> listing() {
    forgetInactivePods();
    List<ListedPod> listed = new ArrayList<>();
    for (SimulatedPod pod : pods) {
      if (listsFinishedPods ? pod.inKubelet : pod.isActive()) {
        Map<String, Set<Token>> tokens = new HashMap<>();
        for (Container container : pod.containers) {
          if (container.kind() != Kind.INIT) {
            tokensOf(pod, container).ifPresent(it -> tokens.put(container.name(), it));
          }
        }
        listed.add(new ListedPod(pod.name, tokens));
      }
    }
    return listed;
  }

  Optional<Set<Token>> tokensOf(SimulatedPod pod, Container container) {
    Owner owner = new Owner(pod.uid, container.name());
    return memory.stream().filter(it -> it.owner().equals(owner)).map(Holding::tokens).findFirst();
  }

  void loseCheckpoint() {
    memory.clear();
    checkpoint = List.of();
  }

  void loseLastAnswer() {
    memory.remove(memory.size() - 1);
    checkpoint = List.copyOf(memory);
  }

  /**
   * Gets devices for one container, and returns false if the kubelet itself finds too few.
   *
   * @param reusable the IDs of the pod's finished init containers; kept up to date
   * @param heedsAdvice false where a topology hint or a plugin without advice leaves it the choice
   */
  boolean allocate(
      SimulatedPlugin plugin,
      SimulatedPod pod,
      Container container,
      Set<Token> reusable,
      boolean heedsAdvice)
      throws RefusalException {
    forgetInactivePods();
    int size = container.chips();
    Set<Token> tokens = new TreeSet<>();
    fill(tokens, reusable, size);
    if (tokens.size() < size) {
      Set<Token> available = plugin.healthyTokens();
      memory.forEach(holding -> available.removeAll(holding.tokens()));
      if (tokens.size() + available.size() < size) {
        return false;
      }
      if (heedsAdvice) {
        Set<Token> offered = new TreeSet<>(available);
        offered.addAll(tokens);
        Set<Token> advice = new TreeSet<>(plugin.prefer(offered, Set.copyOf(tokens), size));
        advice.retainAll(available);
        fill(tokens, advice, size);
      }
      fill(tokens, available, size);
    }
    Set<PhysicalId> chips = plugin.allocate(tokens);
    pod.given.put(container.name(), chips);
    memory.add(new Holding(new Owner(pod.uid, container.name()), tokens, Optional.of(chips)));
    checkpoint = List.copyOf(memory);
    if (container.kind() == Kind.INIT) {
      reusable.addAll(tokens);
    } else {
      reusable.removeAll(tokens);
    }
    return true;
  }

  private void fill(Set<Token> tokens, Set<Token> from, int size) {
    List<Token> shuffled = new ArrayList<>(from);
    Collections.shuffle(shuffled, random);
    for (Token token : shuffled) {
      if (tokens.size() < size) {
        tokens.add(token);
      }
    }
  }

  private void forgetInactivePods() {
    memory.removeIf(
        it ->
            pods.stream().noneMatch(pod -> pod.isActive() && pod.uid.equals(it.owner().podUid())));
  }
}
