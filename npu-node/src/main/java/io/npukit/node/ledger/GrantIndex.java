package io.npukit.node.ledger;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Grants, oldest first, for a series of look-ups and changes. Each costs only as much as the grants
 * that it concerns, where a {@link Ledger} would be copied whole. Not thread-safe.
 */
final class GrantIndex {
  private final Map<Integer, Grant> byAge = new LinkedHashMap<>();

  // These two may still name a grant that has gone, or has lost the token.
  private final Map<Token, Set<Integer>> byToken = new HashMap<>();
  private final Map<String, Set<Integer>> byPod = new HashMap<>();

  private int nextAge;

  GrantIndex(Collection<Grant> grants) {
    grants.forEach(this::append);
  }

  List<Grant> all() {
    return List.copyOf(byAge.values());
  }

  /** Returns one pod's grants. */
  Ledger of(String podUid) {
    return new Ledger(
        byPod.getOrDefault(podUid, Set.of()).stream()
            .filter(byAge::containsKey)
            .map(byAge::get)
            .toList());
  }

  /** Returns the grants that have all of these tokens, of which there is at least one. */
  List<Grant> having(Set<Token> tokens) {
    return agesOf(tokens).stream()
        .map(byAge::get)
        .filter(grant -> grant.tokens().containsAll(tokens))
        .toList();
  }

  void remove(Grant grant) {
    agesOf(grant.tokens()).forEach(age -> byAge.remove(age, grant));
  }

  /** Adds a grant as {@link Ledger#with} does. */
  void add(Grant added) {
    Set<Integer> concerned = agesOf(added.tokens());
    added
        .owner()
        .ifPresent(owner -> concerned.addAll(byPod.getOrDefault(owner.podUid(), Set.of())));
    for (Integer age : concerned) {
      Optional.ofNullable(byAge.get(age))
          .flatMap(old -> old.after(added))
          .ifPresentOrElse(rest -> byAge.put(age, rest), () -> byAge.remove(age));
    }
    append(added);
  }

  private void append(Grant grant) {
    Integer age = nextAge++;
    byAge.put(age, grant);
    grant.tokens().forEach(it -> byToken.computeIfAbsent(it, none -> new TreeSet<>()).add(age));
    grant
        .owner()
        .ifPresent(it -> byPod.computeIfAbsent(it.podUid(), none -> new TreeSet<>()).add(age));
  }

  private SortedSet<Integer> agesOf(Set<Token> tokens) {
    SortedSet<Integer> ages = new TreeSet<>();
    tokens.forEach(token -> ages.addAll(byToken.getOrDefault(token, Set.of())));
    ages.removeIf(age -> !byAge.containsKey(age));
    return ages;
  }
}
