package io.npukit.operator.plan;

import io.npukit.operator.api.Checked;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Task;
import io.npukit.operator.decide.NodeFacts;
import io.npukit.operator.decide.PodClaims;
import io.npukit.operator.decide.PodFacts;
import io.npukit.operator.decide.Wishes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What Kubernetes would make of the operator's wishes if every pod started at once. Pure. */
final class IdealCluster {
  /** The part that each of the operator's node labels places. */
  static final Map<String, Part> PLACED =
      Map.of(Names.POOL, Part.AGENT, Names.PLUGIN, Part.PLUGIN, Names.DRIVER, Part.EXPORTER);

  private static final Set<String> STARTING = Set.of("", "ContainerCreating", "PodInitializing");

  private IdealCluster() {}

  /**
   * Grants all wishes but the spec and the evictions.
   *
   * @param live the node as it is today
   */
  static Site grant(Site site, Wishes wishes, Site live, Instant now) {
    NodeFacts node = site.node();
    Map<String, String> labels = new HashMap<>(node.labels());
    List<PodFacts> pods = new ArrayList<>(site.pods());
    pods.removeAll(wishes.remove());
    pods.removeIf(IdealCluster::isTaskUnderWay);
    wishes.start().forEach(task -> pods.add(finished(site, task, now)));
    wishes
        .labels()
        .forEach(
            (label, value) -> {
              labels.compute(label, (key, old) -> value.isEmpty() ? null : value);
              place(pods, label, value, live, now);
            });
    // Those whose label has already gone are on their way out.
    PLACED.keySet().stream()
        .filter(label -> !labels.containsKey(label))
        .forEach(label -> place(pods, label, "", live, now));
    return site.patched(labels, wishes).withPods(pods);
  }

  /** Tells whether a pod is on its node because of one of the operator's labels. */
  static boolean isPlacedBy(String label, PodFacts pod, Site site) {
    return pod.part().equals(Optional.ofNullable(PLACED.get(label)))
        || (label.equals(Names.DRIVER) && site.followers().contains(pod.id()));
  }

  private static void place(
      List<PodFacts> pods, String label, String value, Site live, Instant now) {
    pods.removeIf(pod -> isPlacedBy(label, pod, live));
    if (value.isEmpty()) {
      return;
    } else if (label.equals(Names.DRIVER)) {
      live.pods().stream().filter(pod -> isPlacedBy(label, pod, live)).forEach(pods::add);
    } else {
      Part part = label.equals(Names.POOL) ? Part.AGENT : Part.PLUGIN;
      pods.add(pod(live, part.word(), part, value, "Running", "", now));
    }
  }

  /** Such a pod is started anew, and so ends well. One that cannot pull its image stays. */
  private static boolean isTaskUnderWay(PodFacts pod) {
    return (pod.is(Part.FETCH) || pod.is(Part.CHECK))
        && !pod.finished()
        && STARTING.contains(pod.waiting());
  }

  private static PodFacts finished(Site site, Task task, Instant now) {
    String result =
        site.host()
            .map(host -> new Checked(host.probe().version(), host.probe().chips(), ""))
            .map(checked -> Codec.write(checked).toString())
            .orElse("");
    Part part = task instanceof Task.Fetch ? Part.FETCH : Part.CHECK;
    return pod(site, task.name(), part, "", "Succeeded", result, now);
  }

  private static PodFacts pod(
      Site site, String name, Part part, String pool, String phase, String result, Instant now) {
    return new PodFacts(
        "",
        name,
        "",
        site.node().name(),
        Optional.of(part),
        pool,
        Optional.empty(),
        List.of(),
        PodClaims.NONE,
        "",
        false,
        phase,
        false,
        true,
        now,
        result,
        "");
  }
}
