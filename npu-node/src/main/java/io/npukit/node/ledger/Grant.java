package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The chips that one container was given.
 *
 * @param owner the container, once it is known
 * @param pod its pod, once the API server has shown that; from then on the grant lasts exactly as
 *     long as the pod does, whatever the kubelet remembers
 * @param pairs the chip that each of its tokens stands for, in order of token
 */
public record Grant(Optional<Owner> owner, Optional<PodName> pod, Map<Token, PhysicalId> pairs) {
  /** Copies the pairs. */
  public Grant {
    pairs = Collections.unmodifiableMap(new TreeMap<>(pairs));
  }

  /** Returns a grant to a container that is not known yet. */
  public static Grant anonymous(Map<Token, PhysicalId> pairs) {
    return new Grant(Optional.empty(), Optional.empty(), pairs);
  }

  /**
   * Pairs each token with its namesake if that is among the chips, and the rest in order. What is
   * left over on either side stays out.
   */
  public static Map<Token, PhysicalId> pair(
      Collection<Token> tokens, Collection<PhysicalId> chips) {
    Map<Token, PhysicalId> pairs = new TreeMap<>();
    Deque<PhysicalId> others = new ArrayDeque<>(new TreeSet<>(chips));
    for (Token token : tokens) {
      if (token.kind() != Token.Kind.CORE && others.remove(token.namesake())) {
        pairs.put(token, token.namesake());
      }
    }
    for (Token token : new TreeSet<>(tokens)) {
      if (!pairs.containsKey(token) && !others.isEmpty()) {
        pairs.put(token, others.removeFirst());
      }
    }
    return pairs;
  }

  /** Pairs each token with its namesake. */
  public static Map<Token, PhysicalId> namesakes(Collection<Token> tokens) {
    Map<Token, PhysicalId> pairs = new TreeMap<>();
    tokens.forEach(token -> pairs.put(token, token.namesake()));
    return pairs;
  }

  /**
   * Pairs all of a container's tokens with all of its chips: one each for whole chips, and the same
   * number each for cores. Returns empty if the numbers do not allow that.
   */
  public static Optional<Map<Token, PhysicalId>> share(Set<Token> tokens, Set<PhysicalId> chips) {
    if (tokens.stream().allMatch(Token::isPart)) {
      return Optional.of(namesakes(tokens));
    }
    if (tokens.stream().noneMatch(token -> token.kind() == Token.Kind.CORE)) {
      return Optional.of(pair(tokens, chips)).filter(pairs -> tokens.size() == chips.size());
    }
    if (chips.isEmpty() || tokens.size() % chips.size() != 0) {
      return Optional.empty();
    }
    List<PhysicalId> inOrder = List.copyOf(new TreeSet<>(chips));
    Map<Token, PhysicalId> pairs = new TreeMap<>();
    for (Token token : new TreeSet<>(tokens)) {
      pairs.put(token, inOrder.get(pairs.size() * chips.size() / tokens.size()));
    }
    return Optional.of(pairs);
  }

  /** Returns whether each token counts a whole chip. */
  public boolean isOfWholeChips() {
    return tokens().stream().allMatch(token -> token.kind() == Token.Kind.CHIP);
  }

  /** Returns what the kubelet believes that the container holds. */
  public Set<Token> tokens() {
    return pairs.keySet();
  }

  /** Returns what it really holds, in order. */
  public Set<PhysicalId> chips() {
    return Collections.unmodifiableSet(new TreeSet<>(pairs.values()));
  }

  /** Returns whether some token stands for another chip than its namesake. */
  public boolean isAliased() {
    return pairs.entrySet().stream().anyMatch(pair -> !pair.getKey().names(pair.getValue()));
  }

  /** Returns whether the grant is known to belong to this pod. */
  public boolean belongsTo(String podUid) {
    return owner.filter(it -> it.podUid().equals(podUid)).isPresent();
  }

  /** Looks each of its own few tokens up, however many the others are. */
  boolean hasAnyOf(Set<Token> others) {
    return tokens().stream().anyMatch(others::contains);
  }

  boolean isOwnedBy(Owner container) {
    return owner.equals(Optional.of(container));
  }

  /**
   * Returns what is left of this grant once a later one is made. If it rests on the kubelet's word
   * alone, it loses the tokens that the kubelet has now handed out again. It stays beside a later
   * one to the same container if their chips differ, since the container may still run with them.
   */
  Optional<Grant> after(Grant later) {
    if (owner.isPresent() && owner.equals(later.owner) && chips().equals(later.chips())) {
      return Optional.empty();
    }
    boolean samePod = later.owner.filter(it -> belongsTo(it.podUid())).isPresent();
    boolean whole = pod.isPresent() || samePod || !hasAnyOf(later.tokens());
    return Optional.of(whole ? this : without(later.tokens())).filter(it -> !it.pairs.isEmpty());
  }

  private Grant without(Set<Token> tokens) {
    Map<Token, PhysicalId> rest = new TreeMap<>(pairs);
    rest.keySet().removeAll(tokens);
    return new Grant(owner, pod, rest);
  }
}
