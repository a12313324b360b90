package io.npukit.bridge.volcano;

import io.npukit.bridge.volcano.BoundPod.Container;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.PodFacts.Stage;
import io.npukit.node.ledger.PodName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** One pod as it really is, and as the API server shows it, which may lag. */
final class SimulatedPod {
  enum Life {
    BOUND,
    ADMITTING,
    RUNNING,
    OVER
  }

  final String uid;
  final PodName name;
  final List<Container> containers;
  final Map<String, String> annotations = new HashMap<>();
  final Set<PhysicalId> claim = new TreeSet<>();

  /** What each container was last given. */
  final Map<String, Set<PhysicalId>> given = new TreeMap<>();

  /** The containers that its status shows running. */
  Set<String> running = Set.of();

  Life life = Life.BOUND;
  Stage shown = Stage.WAITING;
  boolean isStatic;
  boolean deleting;
  boolean inApi = true;
  boolean inKubelet;

  SimulatedPod(String uid, String name, List<Container> containers) {
    this.uid = uid;
    this.name = new PodName("jobs", name);
    this.containers = containers;
  }

  BoundPod object() {
    return new BoundPod(
        isStatic ? "mirror-" + uid : uid,
        uid,
        name,
        uid,
        shown,
        deleting,
        containers,
        annotations,
        false,
        "192.0.2.1",
        containers.isEmpty() ? BoundPod.Unit.NOTHING : BoundPod.Unit.CHIP,
        running);
  }

  Set<PhysicalId> chips() {
    Set<PhysicalId> chips = new TreeSet<>();
    given.values().forEach(chips::addAll);
    return chips;
  }

  boolean isShownLive() {
    return inApi && shown != Stage.ENDED;
  }

  boolean isActive() {
    return inKubelet && life != Life.OVER;
  }

  @Override
  public String toString() {
    return uid + " (" + name.name() + ")";
  }
}
