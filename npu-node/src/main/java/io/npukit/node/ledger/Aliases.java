package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The chip that each token of a whole chip or a core stands for, and whose health it carries.
 *
 * @param pairs in order of token
 */
public record Aliases(Map<Token, PhysicalId> pairs) {
  /** Copies the pairs. */
  public Aliases {
    pairs = Collections.unmodifiableMap(new TreeMap<>(pairs));
  }

  /**
   * Takes the ledger's pairs, and shares out what those leave of the chips among the other tokens.
   * A token for which nothing is left stays at home.
   *
   * @param homes each token's chip while nothing is aliased; all tokens are of one kind
   */
  public static Aliases of(Ledger ledger, Map<Token, PhysicalId> homes) {
    Map<Token, PhysicalId> pairs = ledger.pairs();
    Set<Token.Kind> kinds = new TreeSet<>();
    homes.keySet().forEach(token -> kinds.add(token.kind()));
    pairs.keySet().removeIf(token -> !kinds.contains(token.kind()));
    Map<PhysicalId, Integer> room = new TreeMap<>();
    homes.values().forEach(chip -> room.merge(chip, 1, Integer::sum));
    pairs.values().forEach(chip -> room.merge(chip, -1, Integer::sum));
    Map<Token, PhysicalId> displaced = new TreeMap<>();
    new TreeMap<>(homes)
        .forEach(
            (token, home) -> {
              if (!pairs.containsKey(token)) {
                (room.merge(home, -1, Integer::sum) >= 0 ? pairs : displaced).put(token, home);
              }
            });
    List<PhysicalId> vacant = new ArrayList<>();
    room.forEach((chip, left) -> vacant.addAll(Collections.nCopies(Math.max(0, left), chip)));
    displaced.forEach(
        (token, home) -> pairs.put(token, vacant.isEmpty() ? home : vacant.remove(0)));
    return new Aliases(pairs);
  }

  /** Returns the homes of one token for each of these chips. */
  public static Map<Token, PhysicalId> wholeChips(Collection<PhysicalId> chips) {
    Map<Token, PhysicalId> homes = new HashMap<>();
    chips.forEach(chip -> homes.put(new Token(chip), chip));
    return homes;
  }

  /** Returns the homes of one token for each core, numbered across the chips in order. */
  public static Map<Token, PhysicalId> cores(Collection<PhysicalId> chips, int coresPerChip) {
    Map<Token, PhysicalId> homes = new HashMap<>();
    for (PhysicalId chip : new TreeSet<>(chips)) {
      for (int core = 0; core < coresPerChip; core++) {
        homes.put(Token.core(homes.size()), chip);
      }
    }
    return homes;
  }

  /** Returns the chip that the token stands for. A core must be one of the node's. */
  public PhysicalId chipOf(Token token) {
    PhysicalId chip = pairs.get(token);
    return chip != null ? chip : token.namesake();
  }

  /** Returns the chips that the tokens stand for, in order. */
  public Set<PhysicalId> chipsOf(Collection<Token> tokens) {
    Set<PhysicalId> chips = new TreeSet<>();
    tokens.stream()
        .filter(token -> token.kind() != Token.Kind.CORE || pairs.containsKey(token))
        .forEach(token -> chips.add(chipOf(token)));
    return chips;
  }
}
