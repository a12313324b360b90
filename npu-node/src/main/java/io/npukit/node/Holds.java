package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import java.util.HashSet;
import java.util.Set;

/** What only an admin can undo. No other source can give it back, so it is stored on its own. */
record Holds(Set<PhysicalId> separated, Recovery chips, Recovery links) {
  static final Holds NONE = new Holds(Set.of(), Recovery.NONE, Recovery.NONE);

  /**
   * The chips that have failed since they were last released.
   *
   * @param shown those that the admin was last seen to be told of, and so can release
   */
  record Recovery(Set<PhysicalId> failed, Set<PhysicalId> shown) {
    static final Recovery NONE = new Recovery(Set.of(), Set.of());

    Recovery {
      failed = Set.copyOf(failed);
      shown = Set.copyOf(shown);
    }

    Recovery withFailed(Set<PhysicalId> more) {
      Set<PhysicalId> next = new HashSet<>(failed);
      return next.addAll(more) ? new Recovery(next, shown) : this;
    }

    /** What has left the list is released, and what has joined it is held. */
    Recovery withShown(Set<PhysicalId> now) {
      Set<PhysicalId> next = new HashSet<>(failed);
      next.removeAll(shown);
      next.addAll(now);
      return new Recovery(next, now);
    }
  }

  Holds {
    separated = Set.copyOf(separated);
  }
}
