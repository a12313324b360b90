package io.npukit.dcmi;

/** How the driver addresses a chip: its card, and its index among that card's AI chips. */
public record ChipAddress(CardId card, int index) {
  public ChipAddress {
    if (index < 0) {
      throw new IllegalArgumentException("Chip index must be 0 or more, got " + index);
    }
  }

  /** Returns words for a log line, such as {@code card 4 chip 1}. */
  @Override
  public String toString() {
    return "card " + card.value() + " chip " + index;
  }
}
