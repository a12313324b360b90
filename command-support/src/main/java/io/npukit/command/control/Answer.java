package io.npukit.command.control;

import java.util.List;

/**
 * The plugin's answer to an order that it has carried out.
 *
 * @param status the node afterwards
 * @param chips the physical IDs of the chips that the order named
 * @param picture the chips' wiring, drawn; empty while the product is unknown
 */
public record Answer(Status status, List<Integer> chips, String picture) {
  /** Copies the list. */
  public Answer {
    chips = List.copyOf(chips);
  }
}
