package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import java.util.HashSet;
import java.util.Set;

/**
 * What only an admin can undo. No other source can give it back, so it is stored on its own.
 *
 * @param separated the chips that an admin or a rule has taken out of use
 * @param chips those that have failed since they were last released
 * @param links those whose link has
 */
record Holds(Held separated, Held chips, Held links, boolean paused) {
  static final Holds NONE = new Holds(Held.NONE, Held.NONE, Held.NONE, false);

  /**
   * Chips that are held, and a list in Kubernetes through which the admin sees and edits that.
   *
   * @param shown what that list named when it was last read
   */
  record Held(Set<PhysicalId> chips, Set<PhysicalId> shown) {
    static final Held NONE = new Held(Set.of(), Set.of());

    Held {
      chips = Set.copyOf(chips);
      shown = Set.copyOf(shown);
    }

    Held plus(Set<PhysicalId> more) {
      Set<PhysicalId> next = new HashSet<>(chips);
      return next.addAll(more) ? new Held(next, shown) : this;
    }

    /**
     * Holds a chip that the list may still show from an earlier time. A write that takes it off the
     * list may be under way, and must not pass for the admin's release of this hold.
     */
    Held plusAnew(PhysicalId chip) {
      return chips.contains(chip) ? this : plus(Set.of(chip)).unshown(Set.of(chip));
    }

    Held unshown(Set<PhysicalId> fresh) {
      return new Held(chips, difference(shown, fresh));
    }

    Held minus(Set<PhysicalId> released) {
      return new Held(difference(chips, released), shown);
    }

    /** What has left the list is released, and what has joined it is held. */
    Held withShown(Set<PhysicalId> now) {
      return new Held(minus(leaving(now)).plus(difference(now, shown)).chips(), now);
    }

    Set<PhysicalId> leaving(Set<PhysicalId> now) {
      return difference(shown, now);
    }

    private static Set<PhysicalId> difference(Set<PhysicalId> all, Set<PhysicalId> removed) {
      Set<PhysicalId> rest = new HashSet<>(all);
      rest.removeAll(removed);
      return rest;
    }
  }

  Holds withSeparated(Held next) {
    return new Holds(next, chips, links, paused);
  }

  Holds withRecoveries(Held nextChips, Held nextLinks) {
    return new Holds(separated, nextChips, nextLinks, paused);
  }

  Holds withPaused(boolean next) {
    return new Holds(separated, chips, links, next);
  }
}
