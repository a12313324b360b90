package io.npukit.node;

import io.npukit.allocator.Policy;
import io.npukit.dcmi.PhysicalId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Chooses chips, and decides what happens when no legal set is free. Pure and thread-safe. */
public final class Placer {
  private static final String REJECTED =
      ", and -illegalPlacement=reject is set. Ask for a legal number of chips, or run the pod where"
          + " a legal set is free.";

  private final ChipChooser chooser;
  private final boolean rejectIllegal;

  /**
   * Creates a placer.
   *
   * @param rejectIllegal whether a pod fails, rather than gets the closest set, when none is legal
   */
  public Placer(Policy policy, boolean rejectIllegal) {
    this.chooser = new ChipChooser(policy);
    this.rejectIllegal = rejectIllegal;
  }

  /**
   * Chooses as {@link ChipChooser#choose} does, from the first pool that gives the best kind of
   * choice.
   *
   * @param pools sets of free chips, from the most wished for to the least; at least one
   * @throws RefusalException in place of an illegal choice, if those are rejected
   */
  public Choice choose(
      NodeSnapshot node, List<Set<PhysicalId>> pools, Set<PhysicalId> mustInclude, int count)
      throws RefusalException {
    Choice choice = chooser.choose(node, pools.get(0), mustInclude, count);
    for (Set<PhysicalId> pool : pools.subList(1, pools.size())) {
      if (!(choice instanceof Choice.Legal)) {
        Choice next = chooser.choose(node, pool, mustInclude, count);
        choice =
            next instanceof Choice.Legal || choice instanceof Choice.Impossible ? next : choice;
      }
    }
    if (rejectIllegal && choice instanceof Choice.Illegal illegal) {
      throw RefusalException.ofIllegalPlacement(
          "No legal set of chips is free (" + illegal.reason() + ")" + REJECTED);
    }
    return choice;
  }

  /**
   * Returns a warning if these chips cannot work together.
   *
   * @throws RefusalException in its place, if illegal sets are rejected
   */
  public Optional<String> check(NodeSnapshot node, List<PhysicalId> chips) throws RefusalException {
    Optional<String> objection = chooser.objection(node, Set.copyOf(chips));
    if (objection.isPresent() && rejectIllegal) {
      throw RefusalException.ofIllegalPlacement("The " + objection.get() + REJECTED);
    }
    return objection.map(
        text ->
            "Illegal placement: "
                + text
                + ", so collective operations on them may fail."
                + " -illegalPlacement=reject fails such pods instead.");
  }
}
