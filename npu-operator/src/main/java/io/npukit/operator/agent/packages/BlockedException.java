package io.npukit.operator.agent.packages;

import io.npukit.operator.api.Blocker;
import java.io.IOException;

/** Something stands in the way, nothing was changed, and a later attempt may succeed. */
public final class BlockedException extends IOException {
  private final String reason;

  /** Takes one word in UpperCamelCase, and the cause with its remedy. */
  public BlockedException(String reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** Also takes a program's own words, which are for the log: they may differ on each attempt. */
  public BlockedException(String reason, String message, String words) {
    super(message, new IOException(words));
    this.reason = reason;
  }

  /** Returns why any failed attempt is blocked. */
  public static Blocker blocker(IOException failure) {
    if (failure instanceof BlockedException blocked) {
      return new Blocker(blocked.reason, String.valueOf(blocked.getMessage()));
    }
    // The message of a subclass is often a bare path.
    boolean plain = failure.getClass() == IOException.class;
    return new Blocker(
        "HostError", plain ? String.valueOf(failure.getMessage()) : failure.toString());
  }

  /** Returns the exception for a blocker. */
  public static BlockedException of(Blocker blocker) {
    return new BlockedException(blocker.reason(), blocker.message());
  }
}
