package io.npukit.node.reset;

import io.npukit.dcmi.PhysicalId;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** What the rules of a reset need to know of the node. */
public interface ResetFacts {
  /** Returns the chips whose health has been read. */
  Set<PhysicalId> chips();

  /** Returns how long a fault that a reset cures may try to pass by itself, if the chip has one. */
  Optional<Duration> need(PhysicalId chip);

  /** Returns whether the chip answers, and has no fault that takes it out of use. */
  boolean isWell(PhysicalId chip);

  /** Returns every chip that goes down with this one, itself included. */
  Set<PhysicalId> group(PhysicalId chip);

  /** Returns why the chip must not go down, by sources that were all asked after this time. */
  Optional<String> objection(PhysicalId chip, Instant askedAfter);

  /** Returns whether the chip has answered a health poll that began after this time. */
  boolean hasAnsweredSince(PhysicalId chip, Instant time);

  /** Returns how long chips may take to boot. */
  Duration bootPatience();
}
