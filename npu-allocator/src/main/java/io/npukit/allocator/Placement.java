package io.npukit.allocator;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A policy's answer: chips, or why there are none. Immutable and thread-safe. */
public sealed interface Placement {
  /** Why a request was refused. If several apply, the first is given. */
  enum Reason {
    /** The machine lacks a must-include chip. */
    UNKNOWN_CHIP,
    /**
     * The machine has no legal set of this size for such a job, even when all its chips are free.
     */
    ILLEGAL_SIZE,
    /** Fewer chips are free, and of use to the job, than were asked for. */
    TOO_FEW_FREE,
    /** Enough chips are free, but they form no legal set that holds the must-include chips. */
    NO_LEGAL_SET
  }

  /** The request fits. Two of these are equal if they have the same chips. */
  final class Placed implements Placement {
    private final ChipSet chips;
    private final Policy policy;
    private final Search search;

    Placed(Policy policy, Search search, long set) {
      this.policy = policy;
      this.search = search;
      chips = search.wiring().numbering.set(set);
    }

    /**
     * Returns a sentence or two for people that say why the policy took these chips. It is worked
     * out only when asked for, and its wording may change.
     */
    public String explanation() {
      return Explanation.of(policy, search, search.wiring().numbering.mask(chips));
    }

    /**
     * Returns the chosen chips. Must-include chips that the pod already holds need no reserving.
     */
    public ChipSet chips() {
      return chips;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Placed placed && chips.equals(placed.chips);
    }

    @Override
    public int hashCode() {
      return chips.hashCode();
    }

    @Override
    public String toString() {
      return "Placed on " + chips;
    }
  }

  /** The request does not fit. The reason and the message are worked out only when asked for. */
  final class Refused implements Placement {
    private final Node node;
    private final Request request;

    Refused(Node node, Request request) {
      this.node = node;
      this.request = request;
    }

    /** Returns the kind of refusal. */
    public Reason reason() {
      return Refusals.reason(node, request);
    }

    /** Returns, in ascending order, each size at which the same request would fit the node now. */
    public List<Integer> fittingSizes() {
      return Refusals.fittingSizes(node, request);
    }

    /** Returns a line for people that says why, and what would fit. Its wording may change. */
    public String message() {
      return Refusals.message(node, request);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Refused refused
          && node.equals(refused.node)
          && request.equals(refused.request);
    }

    @Override
    public int hashCode() {
      return 31 * node.hashCode() + request.hashCode();
    }

    @Override
    public String toString() {
      return message();
    }
  }
}
