package io.npukit.e2e.operator;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Kind;
import java.util.List;
import java.util.stream.Stream;

/** Says what a cluster looked like when a wait was in vain. */
record Diagnosis(OperatorRig rig) {
  private static final int LINES = 40;

  static String tail(String title, String text) {
    List<String> lines = text.lines().toList();
    return "--- %s ---\n%s\n"
        .formatted(
            title,
            String.join("\n", lines.subList(Math.max(0, lines.size() - LINES), lines.size())));
  }

  String of(List<String> nodes) {
    StringBuilder text = new StringBuilder();
    for (Kind kind : List.of(Kind.CLUSTER, Kind.POOL)) {
      rig.api().list(kind.path()).forEach(object -> text.append(brief(kind.title(), object)));
    }
    for (String name : nodes) {
      text.append("=== %s went through %s\n".formatted(name, rig.steps(name)));
      rig.npuNodes().find(name).ifPresent(object -> text.append(brief("NPUNode", object)));
      rig.api()
          .find("/api/v1/nodes/" + name)
          .ifPresent(
              node ->
                  text.append(
                      "Node: %s %s\n"
                          .formatted(KubeJson.at(node, "metadata", "labels"), node.get("spec"))));
      rig.podsOn(name).forEach(pod -> text.append(pod(pod)));
      rig.simulated(name).ifPresent(node -> text.append(node.describe()));
    }
    String title = rig.operator().isRunning() ? "operator" : "operator, which does NOT run";
    return text + tail(title, rig.operator().log());
  }

  private static String brief(String kind, JsonObject object) {
    return "%s %s %s\n  spec: %s\n  status: %s\n"
        .formatted(
            kind,
            Api.nameOf(object),
            KubeJson.texts(object, "metadata", "annotations"),
            object.get("spec"),
            object.get("status"));
  }

  private static String pod(JsonObject pod) {
    return "Pod %s %s%s %s\n"
        .formatted(
            Api.nameOf(pod),
            KubeJson.text(pod, "status", "phase"),
            KubeJson.text(pod, "metadata", "deletionTimestamp").isEmpty() ? "" : " (deleted)",
            Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(field -> KubeJson.items(pod, "status", field).stream())
                .map(
                    status ->
                        KubeJson.at(status, "state") + " after " + KubeJson.at(status, "lastState"))
                .toList());
  }
}
