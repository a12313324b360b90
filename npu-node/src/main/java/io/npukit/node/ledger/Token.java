package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A device ID as the kubelet counts it.
 *
 * @param number the chip whose name it bears; for a core, its place among the node's cores
 * @param part which replica or vNPU of that chip; otherwise 0
 */
public record Token(Kind kind, int number, int part) implements Comparable<Token> {
  private static final Comparator<Token> ORDER =
      Comparator.comparing(Token::kind)
          .thenComparingInt(Token::number)
          .thenComparingInt(Token::part);

  /** What a token counts. */
  public enum Kind {
    /** A whole chip: its namesake, unless it is an alias. */
    CHIP,
    /** An AI core of any chip, when vNPUs are made on demand. */
    CORE,
    /** One of several shares in its namesake. */
    REPLICA,
    /** A vNPU that an admin has made on its namesake. */
    VNPU
  }

  /** Creates the token that is named after a whole chip. */
  public Token(PhysicalId namesake) {
    this(Kind.CHIP, namesake.value(), 0);
  }

  /** Returns the whole chip's token that ends in this number. */
  public static Token of(int number) {
    return new Token(new PhysicalId(number));
  }

  /** Returns the token {@code npu-core-<number>}. */
  public static Token core(int number) {
    return new Token(Kind.CORE, number, 0);
  }

  /** Returns the token of one share in a chip, counted from 0. */
  public static Token replica(PhysicalId chip, int index) {
    return new Token(Kind.REPLICA, chip.value(), index);
  }

  /** Returns the token of a static vNPU. */
  public static Token vnpu(PhysicalId chip, VnpuId id) {
    return new Token(Kind.VNPU, chip.value(), id.value());
  }

  /**
   * Returns the chip whose name it bears.
   *
   * @throws IllegalStateException for a core, which bears none
   */
  public PhysicalId namesake() {
    if (kind == Kind.CORE) {
      throw new IllegalStateException("A core's token names no chip");
    }
    return new PhysicalId(number);
  }

  /** Returns whether it bears this chip's name. */
  public boolean names(PhysicalId chip) {
    return kind != Kind.CORE && number == chip.value();
  }

  /** Returns the static vNPU whose name it bears, if any vNPU can have that. */
  public Optional<VnpuId> vnpu() {
    return kind == Kind.VNPU && VnpuId.isValid(part)
        ? Optional.of(new VnpuId(part))
        : Optional.empty();
  }

  /** Returns whether it always stands for a part of its namesake. */
  public boolean isPart() {
    return kind == Kind.REPLICA || kind == Kind.VNPU;
  }

  /** A record's own hash codes lie so close together that an immutable set of replicas crawls. */
  @Override
  public int hashCode() {
    return (kind.hashCode() + (number << 12) + part) * 0x9E3779B9;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Token that
        && kind == that.kind
        && number == that.number
        && part == that.part;
  }

  @Override
  public int compareTo(Token other) {
    return ORDER.compare(this, other);
  }
}
