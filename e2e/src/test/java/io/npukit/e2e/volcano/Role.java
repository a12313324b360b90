package io.npukit.e2e.volcano;

import java.util.List;
import java.util.Map;

/** The ClusterRoles that Huawei's Ascend Device Plugin ships with, right for right. */
enum Role {
  V3_0(
      Map.of(
          "pods", "get list update",
          "nodes", "get",
          "nodes/status", "get patch",
          "configmaps", "get create update")),
  V7_3(
      Map.of(
          "pods", "get list watch update patch",
          "nodes", "get patch",
          "nodes/status", "get patch update",
          "nodes/proxy", "get",
          "configmaps", "get list watch create update",
          "events", "create"));

  @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable.
  private final Map<String, String> verbsByResource;

  Role(Map<String, String> verbsByResource) {
    this.verbsByResource = verbsByResource;
  }

  /** Returns the role's rules, less those for the given resources. */
  List<Map<String, List<String>>> rulesWithout(String... resources) {
    return verbsByResource.entrySet().stream()
        .filter(rule -> !List.of(resources).contains(rule.getKey()))
        .map(
            rule ->
                Map.of(
                    "apiGroups", List.of(""),
                    "resources", List.of(rule.getKey()),
                    "verbs", List.of(rule.getValue().split(" "))))
        .toList();
  }
}
