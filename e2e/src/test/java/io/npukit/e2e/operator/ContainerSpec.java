package io.npukit.e2e.operator;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Part;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One container of a pod, as the API server has it. */
record ContainerSpec(JsonObject pod, JsonElement container, boolean init) {
  /** Returns the init containers, then the others. */
  static List<ContainerSpec> of(JsonObject pod) {
    return Stream.concat(
            KubeJson.items(pod, "spec", "initContainers").stream()
                .map(each -> new ContainerSpec(pod, each, true)),
            KubeJson.items(pod, "spec", "containers").stream()
                .map(each -> new ContainerSpec(pod, each, false)))
        .toList();
  }

  /** Returns which of the operator's pods it is, if any. */
  static Optional<Part> partOf(JsonObject pod) {
    Map<String, String> labels = KubeJson.texts(pod, "metadata", "labels");
    return Stream.of(Part.values())
        .filter(part -> Names.MANAGER.equals(labels.get(Names.MANAGED_BY)))
        .filter(part -> part.word().equals(labels.get(Names.COMPONENT)))
        .findAny();
  }

  boolean is(Part part) {
    return partOf(pod).equals(Optional.of(part));
  }

  String name() {
    return KubeJson.text(container, "name");
  }

  String image() {
    return KubeJson.text(container, "image");
  }

  /** Tells whether it keeps the driver busy for as long as it runs. */
  boolean holdsDriver() {
    return is(Part.PLUGIN)
        || is(Part.EXPORTER)
        || KubeJson.child(container, "resources", "limits").keySet().stream()
            .anyMatch(resource -> Names.isNpuResource(resource, List.of()));
  }

  /** Returns the command and its arguments, with their variables filled in. */
  List<String> commandLine() {
    Map<String, String> variables = environment();
    return Stream.of("command", "args")
        .flatMap(field -> KubeJson.items(container, field).stream())
        .map(JsonElement::getAsString)
        .map(
            word ->
                Pattern.compile("\\$\\$|\\$\\((\\w+)\\)")
                    .matcher(word)
                    .replaceAll(
                        use ->
                            Matcher.quoteReplacement(
                                use.group(1) == null
                                    ? "$"
                                    : variables.getOrDefault(use.group(1), use.group()))))
        .toList();
  }

  Map<String, String> environment() {
    Map<String, String> variables = new HashMap<>();
    for (JsonElement variable : KubeJson.items(container, "env")) {
      String field = KubeJson.text(variable, "valueFrom", "fieldRef", "fieldPath");
      variables.put(
          KubeJson.text(variable, "name"),
          field.isEmpty()
              ? KubeJson.text(variable, "value")
              : KubeJson.text(pod, field.split("\\.", -1)));
    }
    return variables;
  }

  /** Returns where a path of the container is on the host, if a mount leads there. */
  Optional<String> onHost(String path) {
    for (JsonElement mount : KubeJson.items(container, "volumeMounts")) {
      String point = KubeJson.text(mount, "mountPath");
      for (JsonElement volume : KubeJson.items(pod, "spec", "volumes")) {
        String source = KubeJson.text(volume, "hostPath", "path");
        if (KubeJson.text(volume, "name").equals(KubeJson.text(mount, "name"))
            && !source.isEmpty()
            && (path + "/").startsWith(point + "/")) {
          return Optional.of(source + path.substring(point.length()));
        }
      }
    }
    return Optional.empty();
  }
}
