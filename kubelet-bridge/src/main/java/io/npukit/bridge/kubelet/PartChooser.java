package io.npukit.bridge.kubelet;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
import io.npukit.node.ledger.Token;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Spreads containers over chips, for a resource of replicas or of static vNPUs. Pure. */
final class PartChooser {
  private PartChooser() {}

  /**
   * Takes parts of chips that are fit for new work: first of those that the container does not have
   * yet, and among them of the least used.
   *
   * @param listed all of the resource's tokens; those that are not offered are in use
   * @return {@code size} tokens, or none if too few are fit
   */
  static List<Token> choose(
      Map<Token, ChipStatus> listed, Set<Token> offered, Set<Token> mustInclude, int size) {
    List<Token> free = new ArrayList<>();
    List<Token> used = new ArrayList<>();
    listed.forEach(
        (token, chip) -> {
          if (!offered.contains(token)) {
            used.add(token);
          } else if (!mustInclude.contains(token)
              && chip.availability() == Availability.AVAILABLE) {
            free.add(token);
          }
        });
    List<Token> chosen = new ArrayList<>(new TreeSet<>(mustInclude));
    Map<PhysicalId, Integer> own = byChip(chosen);
    Map<PhysicalId, Integer> load = byChip(used);
    Comparator<Token> bestFirst =
        Comparator.<Token>comparingInt(token -> own.getOrDefault(token.namesake(), 0))
            .thenComparingInt(token -> load.getOrDefault(token.namesake(), 0))
            .thenComparing(Comparator.naturalOrder());
    while (chosen.size() < size && !free.isEmpty()) {
      Token best = Collections.min(free, bestFirst);
      free.remove(best);
      chosen.add(best);
      own.merge(best.namesake(), 1, Integer::sum);
    }
    return chosen.size() == size ? chosen : List.of();
  }

  private static Map<PhysicalId, Integer> byChip(Collection<Token> tokens) {
    Map<PhysicalId, Integer> counts = new HashMap<>();
    tokens.forEach(token -> counts.merge(token.namesake(), 1, Integer::sum));
    return counts;
  }
}
