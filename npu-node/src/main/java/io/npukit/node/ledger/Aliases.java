package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The chip that each token stands for, and so the one whose health it carries.
 *
 * @param pairs in order of token
 */
public record Aliases(Map<Token, PhysicalId> pairs) {
  /** Copies the pairs. */
  public Aliases {
    pairs = Collections.unmodifiableMap(new TreeMap<>(pairs));
  }

  /**
   * Takes the ledger's pairs, and shares out the chips that those leave among the other tokens. A
   * token for which no chip is left stands for its namesake.
   */
  public static Aliases of(Ledger ledger, Collection<PhysicalId> chips) {
    Map<Token, PhysicalId> pairs = ledger.pairs();
    List<Token> spare =
        chips.stream().map(Token::new).filter(token -> !pairs.containsKey(token)).toList();
    Set<PhysicalId> unpaired = new TreeSet<>(chips);
    pairs.values().forEach(unpaired::remove);
    pairs.putAll(Grant.pair(spare, unpaired));
    spare.forEach(token -> pairs.putIfAbsent(token, token.namesake()));
    return new Aliases(pairs);
  }

  /** Returns the chip that the token stands for. */
  public PhysicalId chipOf(Token token) {
    return pairs.getOrDefault(token, token.namesake());
  }

  /** Returns the chips that the tokens stand for, in order. */
  public Set<PhysicalId> chipsOf(Collection<Token> tokens) {
    Set<PhysicalId> chips = new TreeSet<>();
    tokens.forEach(token -> chips.add(chipOf(token)));
    return chips;
  }
}
