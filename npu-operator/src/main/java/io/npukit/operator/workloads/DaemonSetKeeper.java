package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Part;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Applies DaemonSets, and tells how their pods are doing. Not thread-safe. */
final class DaemonSetKeeper {
  static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Mirror mirror;
  private final PodTroubles troubles;
  private final Applier applier;
  private final Alarm alarm;
  private final Map<String, Lack> lacks = new HashMap<>();

  private record Lack(int created, Instant due) {}

  DaemonSetKeeper(Mirror mirror, PodTroubles troubles, Applier applier, Alarm alarm) {
    this.mirror = mirror;
    this.troubles = troubles;
    this.applier = applier;
    this.alarm = alarm;
  }

  Component apply(Part part, JsonObject wanted) {
    int nodes = mirror.find(wanted).map(Rollout::of).map(Rollout::desired).orElse(0);
    Outcome outcome = applier.apply(Resource.DAEMON_SETS, mirror, DaemonSets.paced(wanted, nodes));
    String image = DaemonSets.image(wanted);
    if (outcome instanceof Outcome.Held held) {
      return new Component(part.word(), held.state(), image, 0, 0, held.message());
    }
    String name = KubeJson.text(wanted, "metadata", "name");
    Rollout rollout =
        mirror
            .find(wanted)
            .map(
                live ->
                    isCurrent(live, wanted, nodes)
                        ? Rollout.of(live)
                        : new Rollout(name, false, nodes, 0, 0))
            .orElse(new Rollout(name, false, 0, 0, 0));
    return rollout.judge(part, image, troubles.of(name), isStuck(rollout));
  }

  Outcome remove(JsonObject namesake) {
    lacks.remove(KubeJson.text(namesake, "metadata", "name"));
    return applier.remove(Resource.DAEMON_SETS, mirror, namesake);
  }

  void removePoolsOtherThan(Set<String> pools) {
    for (JsonObject daemonSet : mirror.all()) {
      String pool = KubeJson.text(daemonSet, "metadata", "labels", Names.POOL);
      if (!pool.isEmpty() && !pools.contains(pool)) {
        remove(daemonSet);
      }
    }
  }

  /** Just after a write, the mirror may still show the DaemonSet as it was, with all pods ready. */
  private static boolean isCurrent(JsonObject live, JsonObject wanted, int nodes) {
    return KubeJson.text(live, "metadata", "annotations", Drift.APPLIED)
        .equals(DaemonSets.paced(wanted, nodes).toString());
  }

  private boolean isStuck(Rollout rollout) {
    if (!rollout.lacksPods()) {
      lacks.remove(rollout.name());
      return false;
    }
    Lack lack = lacks.get(rollout.name());
    if (lack == null || lack.created() != rollout.created()) {
      lack = new Lack(rollout.created(), alarm.set(PATIENCE));
      lacks.put(rollout.name(), lack);
    }
    return alarm.hasCome(lack.due());
  }
}
