package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import java.util.Optional;
import java.util.Set;

/**
 * The kubelet's word that a container holds these tokens.
 *
 * @param chips what the plugin of the time gave for them, if the kubelet's record tells
 */
public record Holding(Owner owner, Set<Token> tokens, Optional<Set<PhysicalId>> chips) {
  /** Copies the sets. An answer that does not suit the tokens is taken as telling nothing. */
  public Holding {
    Set<Token> held = Set.copyOf(tokens);
    tokens = held;
    chips =
        held.stream().allMatch(Token::isPart)
            ? Optional.of(Set.copyOf(Grant.namesakes(held).values()))
            : chips.filter(given -> Grant.share(held, given).isPresent()).map(Set::copyOf);
  }

  boolean agreesWith(Grant grant) {
    return tokens.equals(grant.tokens()) && chips.map(grant.chips()::equals).orElse(true);
  }
}
