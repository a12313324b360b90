package io.npukit.operator.workloads;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonObject;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import java.util.List;

/** The pieces that the operator's pods are made of. */
final class Pods {
  static final String PROGRAMS = "/opt/npukit/bin/";
  static final String OPERATOR = PROGRAMS + "npu-operator";

  /** The usual path would leave a file in the host's /dev. */
  static final String TERMINATION_LOG = "/run/termination-log";

  static final String PORT_NAME = "http";
  static final int NOBODY = 65_534;

  private Pods() {}

  /** Returns the reference to pull: the one that was chosen, or else the operator's own. */
  static String image(String chosen, Installation installation, NpuCluster.Spec cluster) {
    return cluster.registry().map(chosen.isEmpty() ? installation.image() : chosen);
  }

  /** Returns the spec of a pod that has no token, and that no taint or cordon keeps off a node. */
  static JsonObject spec(JsonObject container, List<Mount> mounts, NpuCluster.Spec cluster) {
    JsonObject spec =
        object(
            "containers",
            List.of(container),
            "tolerations",
            List.of(object("operator", "Exists")),
            "automountServiceAccountToken",
            false,
            "enableServiceLinks",
            false);
    if (!mounts.isEmpty()) {
      set(container, "volumeMounts", mounts.stream().map(Mount::volumeMount).toList());
      set(spec, "volumes", mounts.stream().map(Mount::volume).toList());
    }
    List<String> secrets = cluster.registry().pullSecrets();
    if (!secrets.isEmpty()) {
      set(
          spec,
          "imagePullSecrets",
          secrets.stream().distinct().sorted().map(name -> object("name", name)).toList());
    }
    return spec;
  }

  static JsonObject container(
      String name, String image, String program, List<String> arguments, JsonObject security) {
    return object(
        "name",
        name,
        "image",
        image,
        "imagePullPolicy",
        "IfNotPresent",
        "command",
        List.of(program),
        // The kubelet expands $(NAME), and reads $$ as one dollar sign.
        "args",
        arguments.stream().map(argument -> argument.replace("$", "$$")).toList(),
        "securityContext",
        security,
        "terminationMessagePath",
        TERMINATION_LOG,
        "terminationMessagePolicy",
        "FallbackToLogsOnError");
  }

  /** The driver refuses calls from a container that is not privileged. */
  static JsonObject privileged() {
    return object("privileged", true, "readOnlyRootFilesystem", true);
  }

  static JsonObject confined(int user) {
    return object(
        "runAsUser",
        user,
        "runAsNonRoot",
        user != 0,
        "allowPrivilegeEscalation",
        false,
        "readOnlyRootFilesystem",
        true,
        "capabilities",
        object("drop", List.of("ALL")),
        "seccompProfile",
        object("type", "RuntimeDefault"));
  }

  /** A CPU limit would only slow the start. */
  static JsonObject resources(String cpu, String memory, String memoryLimit) {
    return object(
        "requests", object("cpu", cpu, "memory", memory), "limits", object("memory", memoryLimit));
  }

  static JsonObject nodeName() {
    return object(
        "name", "NODE_NAME", "valueFrom", object("fieldRef", object("fieldPath", "spec.nodeName")));
  }

  /** For what the driver opens later by name. The image's own value has the usual root. */
  static JsonObject driverLibraries() {
    String folder = Names.DRIVER_LINK + "/lib64";
    return object(
        "name",
        "LD_LIBRARY_PATH",
        "value",
        String.join(":", folder, folder + "/driver", folder + "/common"));
  }

  /** Gives a container that serves HTTP its three probes. It has ten minutes to start. */
  static void probe(JsonObject container, String alive, String ready) {
    set(
        container,
        "startupProbe",
        probe(alive, 5, 5, 120),
        "livenessProbe",
        probe(alive, 20, 10, 6),
        "readinessProbe",
        probe(ready, 10, 5, 3));
  }

  private static JsonObject probe(String path, int period, int timeout, int failures) {
    return object(
        "httpGet", object("path", path, "port", PORT_NAME),
        "periodSeconds", period,
        "timeoutSeconds", timeout,
        "failureThreshold", failures);
  }

  /** Sets fields, which are given as for {@link Json#object}, and returns the same object. */
  static JsonObject set(JsonObject target, Object... namesAndValues) {
    object(namesAndValues).asMap().forEach(target::add);
    return target;
  }
}
