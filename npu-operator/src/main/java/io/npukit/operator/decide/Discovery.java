package io.npukit.operator.decide;

import io.npukit.operator.api.Discovered;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Part;

/** Whether a node is to become an NPU node. */
public final class Discovery {
  private Discovery() {}

  /**
   * A label that is set stays, so an admin can keep a node out, and a lost chip removes nothing.
   */
  public static boolean hasFoundNpus(Situation situation) {
    return !situation.node().labels().containsKey(Names.PRESENT)
        && situation.pods().stream()
            .filter(pod -> pod.is(Part.DISCOVERY))
            .flatMap(pod -> pod.resultAs(Discovered.class).stream())
            .anyMatch(found -> found.chips() > 0);
  }
}
