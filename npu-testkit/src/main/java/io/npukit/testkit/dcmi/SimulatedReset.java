package io.npukit.testkit.dcmi;

import java.util.List;

/**
 * A reset that happened in a {@link SimulatedLibrary}. Chips are named by physical ID.
 *
 * @param called the chip that the call named
 * @param chips all that went down, in ascending order
 * @param killedProcess whether any of them had a process
 */
public record SimulatedReset(
    int called, boolean inBand, List<Integer> chips, boolean killedProcess) {
  public SimulatedReset {
    chips = List.copyOf(chips);
  }
}
