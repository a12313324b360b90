package io.npukit.allocator;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link MachineBuilder} was told, apart from the groups.
 *
 * @param sizes the legal sizes within a group
 */
record CustomRules(String name, Set<Integer> sizes, MachineBuilder.Spanning spanning) {
  @Nullable Rule rule(int size, long[] groups, int largestGroup) {
    if (size <= largestGroup) {
      return sizes.contains(size) ? new OneGroup(Fit.TIGHTEST, Fit.TIGHTEST) : null;
    }
    return switch (spanning) {
      case NEVER -> null;
      case WHOLE_GROUPS ->
          size % largestGroup == 0 ? new WholeUnits(groups, largestGroup, "group") : null;
      case ANY_CHIPS -> new AcrossCards();
    };
  }
}
