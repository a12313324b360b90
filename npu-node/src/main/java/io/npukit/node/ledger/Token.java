package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;

/**
 * A device ID as the kubelet counts it.
 *
 * @param namesake the chip whose name it bears, and which it stands for unless it is an alias
 */
public record Token(PhysicalId namesake) implements Comparable<Token> {
  /** Returns the token that ends in this number. */
  public static Token of(int number) {
    return new Token(new PhysicalId(number));
  }

  @Override
  public int compareTo(Token other) {
    return namesake.compareTo(other.namesake);
  }
}
