package io.npukit.node;

import io.npukit.dcmi.CardId;
import io.npukit.dcmi.Reading;
import java.util.Optional;

/** Which chips go down when one is reset. Where that is in doubt, it is taken to be more. */
enum ResetScope {
  CHIP,
  CARD,
  /** Chips 0 to 3, or 4 to 7. */
  RING,
  /** The card, and the one that shares its network ports. */
  CARD_AND_BROTHER,
  NODE;

  private static final int RING_SIZE = 4;

  boolean takesDown(ChipRecord reset, ChipRecord other) {
    CardId card = other.chip().address().card();
    boolean sameCard = reset.chip().address().card().equals(card);
    return switch (this) {
      case CHIP -> reset.id().equals(other.id());
      case CARD -> sameCard;
      case RING -> reset.id().value() / RING_SIZE == other.id().value() / RING_SIZE;
      case CARD_AND_BROTHER -> sameCard || mayBeBrother(reset, card);
      case NODE -> true;
    };
  }

  private static boolean mayBeBrother(ChipRecord reset, CardId card) {
    Optional<Optional<CardId>> brother =
        reset.details().addressing().map(Addressing::brother).flatMap(Reading::toOptional);
    return brother.map(Optional.of(card)::equals).orElse(true);
  }
}
