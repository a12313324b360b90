package io.npukit.cli.doctor;

import static java.util.stream.Collectors.joining;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.volcano.DeviceInfoConfigMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the plugin does on the API server, and the rights that each use takes. Pure. */
final class Rights {
  static final String DRA_GROUP = "resource.k8s.io";
  private static final String SYSTEM = DeviceInfoConfigMap.NAMESPACE;
  private static final String POLICY = "mindx-dl-fault-config";

  /**
   * One use.
   *
   * @param ways each is enough by itself; the best comes first
   */
  record Need(boolean essential, String purpose, List<List<Right>> ways) {
    Stream<Right> rights() {
      return ways.stream().flatMap(List::stream);
    }
  }

  private Rights() {}

  static Right readNode(String node) {
    return new Right("get", "nodes", "", node);
  }

  static List<Need> of(boolean observer, String node, Optional<String> podNamespace) {
    String map = DeviceInfoConfigMap.name(node);
    Need readNode = new Need(true, "read its Node", List.of(List.of(readNode(node))));
    Need readPods = new Need(true, "see the node's pods", List.of(pods("list")));
    Need readMap = new Need(true, "read the device-info ConfigMap", List.of(maps(map, "get")));
    if (observer) {
      return List.of(readNode, readPods, readMap);
    }
    return List.of(
        readNode,
        readPods,
        readMap,
        new Need(
            true,
            "label and annotate its Node",
            List.of(List.of(new Right("patch", "nodes/status", "", node)))),
        new Need(true, "annotate pods", List.of(pods("patch"), pods("get", "update"))),
        new Need(true, "create that ConfigMap", List.of(maps("", "create"))),
        new Need(true, "publish the chips", List.of(maps(map, "update"))),
        new Need(
            false,
            "publish a pod's exit at once, and stop polling the pods",
            List.of(pods("watch"))),
        new Need(
            false, "annotate a pod in one request that cannot conflict", List.of(pods("patch"))),
        new Need(
            false,
            "see edits of its ConfigMap at once, and stop polling it",
            List.of(maps(map, "list", "watch"))),
        new Need(
            false,
            "follow the cluster's fault policy",
            List.of(maps(POLICY, "list", "watch"), maps(POLICY, "get"))),
        new Need(
            false,
            "record Events for faults and refusals",
            List.of(List.of(new Right("create", "events", podNamespace.orElse(SYSTEM), "")))));
  }

  /** Returns the further uses of a DRA driver. */
  static List<Need> ofDra() {
    return List.of(
        new Need(true, "read ResourceClaims", List.of(dra("resourceclaims", "get"))),
        new Need(
            true,
            "publish ResourceSlices",
            List.of(dra("resourceslices", "list", "watch", "create", "update", "delete"))));
  }

  static void judge(List<Need> needs, Set<Right> granted, Level weight, Findings out) {
    List<Need> unmet =
        needs.stream()
            .filter(need -> need.ways().stream().noneMatch(granted::containsAll))
            .toList();
    if (unmet.stream().noneMatch(Need::essential)) {
      out.ok(
          "The credentials have "
              + (unmet.isEmpty()
                  ? "every right that the plugin can use."
                  : "the rights that this mode needs."));
    }
    for (Need need : unmet) {
      String grant =
          "Grant: "
              + need.ways().get(0).stream()
                  .filter(right -> !granted.contains(right))
                  .map(Right::describe)
                  .collect(joining(", "))
              + ".";
      if (need.essential()) {
        out.add(weight, "The plugin may not " + need.purpose() + ".", grant);
      } else {
        out.add(Level.NOTE, "With more rights the plugin would " + need.purpose() + ".", grant);
      }
    }
  }

  private static List<Right> dra(String resource, String... verbs) {
    return Stream.of(verbs).map(verb -> new Right(verb, DRA_GROUP, resource, "", "")).toList();
  }

  private static List<Right> pods(String... verbs) {
    return Stream.of(verbs).map(verb -> new Right(verb, "pods", "", "")).toList();
  }

  private static List<Right> maps(String name, String... verbs) {
    return Stream.of(verbs).map(verb -> new Right(verb, "configmaps", SYSTEM, name)).toList();
  }
}
