package io.npukit.dcmi;

import java.util.List;

/**
 * What one scan found.
 *
 * @param chips the identified chips; a {@link Driver} lists them in ascending order of physical ID
 * @param gaps one sentence for each card that is still booting and each chip that could not be
 *     identified
 */
public record Inventory(List<Chip> chips, List<String> gaps) {
  public Inventory {
    chips = List.copyOf(chips);
    gaps = List.copyOf(gaps);
  }

  /** Returns whether the driver knows of nothing beyond {@link #chips()}. */
  public boolean complete() {
    return gaps.isEmpty();
  }
}
