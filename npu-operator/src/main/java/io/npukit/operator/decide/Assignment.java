package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Step;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/**
 * The pool that a node belongs to.
 *
 * @param matches the names of all pools that select it
 */
public record Assignment(Optional<NpuPool> pool, List<String> matches) {
  /** A node keeps its pool while that selects it, and from an install to the end of validation. */
  static Assignment of(NodeFacts node, NpuNode record, Policies policies) {
    List<String> matches =
        policies.pools().stream()
            .filter(pool -> node.hasNpus() && node.matches(pool.spec().nodeSelector()))
            .map(NpuPool::name)
            .toList();
    String recorded = record.spec().pool();
    String owner = recorded.isEmpty() ? node.label(Names.POOL) : recorded;
    boolean pinned =
        EnumSet.range(Step.INSTALLING, Step.VALIDATING).contains(record.status().step());
    Optional<NpuPool> kept = policies.pool(owner).filter(pool -> pinned || matches.contains(owner));
    return new Assignment(
        kept.or(() -> matches.size() == 1 ? policies.pool(matches.get(0)) : Optional.empty()),
        matches);
  }

  /** Returns the pool's name; empty if there is none. */
  public String poolName() {
    return pool.map(NpuPool::name).orElse("");
  }

  /** Says why the node does not have exactly one pool. */
  public Optional<Blocker> problem() {
    if (matches.size() > 1) {
      return Optional.of(
          new Blocker(
              "PoolOverlap",
              "The pools %s all select this node, so its driver stays as it is. Change their"
                      .formatted(String.join(", ", matches))
                  + " selectors or the node's labels."));
    }
    return matches.isEmpty()
        ? Optional.of(
            new Blocker(
                "NoPool",
                "No NPUPool selects this node, so its driver stays as it is. Label the node, or"
                    + " create a pool for it."))
        : Optional.empty();
  }
}
