package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * A ResourceClaim that the kubelet has asked us to prepare, and has yet to have unprepared. All the
 * pods that share it share this one record.
 *
 * @param uid empty if it is known only from pod resources, which have no UIDs
 * @param uses empty until it is prepared
 */
public record Claim(ClaimName name, Optional<String> uid, List<Use> uses) {
  /**
   * One device of a claim.
   *
   * @param token a whole chip or a static vNPU, and never an alias
   * @param requests the claim's requests that it serves; empty for all of them
   * @param adminAccess whether it is only there to be watched, and so stays free for others
   */
  public record Use(String pool, Token token, List<String> requests, boolean adminAccess) {
    /** Checks the token, and copies the list. */
    public Use {
      if (token.kind() != Token.Kind.CHIP && token.vnpu().isEmpty()) {
        throw new IllegalArgumentException("A claim has whole chips or vNPUs, got " + token);
      }
      requests = List.copyOf(requests);
    }
  }

  /** Copies the list. */
  public Claim {
    uses = List.copyOf(uses);
  }

  /** Returns a claim that has no devices yet. */
  public static Claim asked(ClaimName name, String uid) {
    return new Claim(name, Optional.of(uid), List.of());
  }

  /** Returns whether it has been given its devices. */
  public boolean isPrepared() {
    return !uses.isEmpty();
  }

  /** Returns whether both are records of one claim. The names decide only for want of a UID. */
  public boolean isSameAs(Claim other) {
    return (uid.isPresent() && other.uid.isPresent())
        ? uid.equals(other.uid)
        : name.equals(other.name);
  }

  /** Returns all its devices, in order. */
  public Set<Token> tokens() {
    return tokens(use -> true);
  }

  private Set<Token> tokens(Predicate<Use> test) {
    Set<Token> tokens = new TreeSet<>();
    uses.stream().filter(test).forEach(use -> tokens.add(use.token()));
    return tokens;
  }

  /** Returns the devices that it keeps from others, in order. */
  public Set<Token> held() {
    return tokens(use -> !use.adminAccess());
  }

  /** Returns the chips of those devices, in order. */
  public Set<PhysicalId> chips() {
    return new TreeSet<>(Grant.namesakes(held()).values());
  }

  /** Returns whether it holds this device, the chip that it is part of, or a part of it. */
  public boolean overlaps(Token token) {
    return held().stream()
        .anyMatch(
            own ->
                own.names(token.namesake())
                    && (own.equals(token) || !own.isPart() || !token.isPart()));
  }
}
