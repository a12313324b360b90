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
  /** Copies the sets. An answer that names another number of chips is taken as telling nothing. */
  public Holding {
    int count = tokens.size();
    tokens = Set.copyOf(tokens);
    chips = chips.filter(given -> given.size() == count).map(Set::copyOf);
  }

  boolean agreesWith(Grant grant) {
    return tokens.equals(grant.tokens()) && chips.map(grant.chips()::equals).orElse(true);
  }
}
