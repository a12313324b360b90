package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Which chips pods hold, by each source's last good answer and by our own recent grants. */
record Usage(Map<HolderSource, Set<PhysicalId>> held, Map<PhysicalId, Instant> granted) {
  static final Usage NONE = new Usage(Map.of(), Map.of());

  /** How long a grant counts on its own; the kubelet's records show it well within this. */
  static final Duration GRANT_LIFE = Duration.ofSeconds(30);

  Usage {
    held = Map.copyOf(held);
    granted = Map.copyOf(granted);
  }

  Usage withHeld(HolderSource source, Set<PhysicalId> chips) {
    Map<HolderSource, Set<PhysicalId>> next = new HashMap<>(held);
    next.put(source, Set.copyOf(chips));
    return new Usage(next, granted);
  }

  Usage withGranted(Set<PhysicalId> chips, Instant now) {
    Map<PhysicalId, Instant> next = new HashMap<>(granted);
    chips.forEach(chip -> next.put(chip, now));
    return new Usage(held, next);
  }

  boolean holds(PhysicalId chip, Instant now) {
    Instant grant = granted.get(chip);
    if (grant != null && now.isBefore(grant.plus(GRANT_LIFE))) {
      return true;
    }
    for (Set<PhysicalId> chips : held.values()) {
      if (chips.contains(chip)) {
        return true;
      }
    }
    return false;
  }
}
