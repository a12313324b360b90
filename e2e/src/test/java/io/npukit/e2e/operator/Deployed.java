package io.npukit.e2e.operator;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Part;
import io.npukit.operator.workloads.Ownership;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Looks at what the operator deploys on a rig. */
record Deployed(OperatorRig rig) {
  static final String DAEMON_SETS = "/apis/apps/v1/namespaces/npukit/daemonsets";
  static final String EXPORTER_SERVICE = "/api/v1/namespaces/npukit/services/npukit-exporter";
  static final String RUNTIME_CLASS = "/apis/node.k8s.io/v1/runtimeclasses/ascend";
  static final String SECRET = "/api/v1/namespaces/npukit/secrets/npukit-webhook";
  static final String WEBHOOK =
      "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/npukit-webhook";

  static String daemonSet(String name) {
    return DAEMON_SETS + "/" + name;
  }

  static String monitor(String namespace) {
    return "/apis/monitoring.coreos.com/v1/namespaces/%s/servicemonitors/npukit-exporter"
        .formatted(namespace);
  }

  /** Returns the first container of a pod. */
  static JsonElement container(JsonElement pod) {
    return KubeJson.items(pod, "spec", "containers").get(0);
  }

  /** Stands in for the Prometheus Operator's CRD. As an old one might, it drops some fields. */
  void installServiceMonitorKind() {
    rig.api()
        .apply(
            """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: servicemonitors.monitoring.coreos.com}
            spec:
              group: monitoring.coreos.com
              scope: Namespaced
              names: {kind: ServiceMonitor, plural: servicemonitors}
              versions:
                - name: v1
                  served: true
                  storage: true
                  schema:
                    openAPIV3Schema:
                      type: object
                      properties:
                        spec:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            endpoints:
                              type: array
                              items: {type: object, properties: {port: {type: string}}}
            """);
  }

  /** Waits for a component of the NPUCluster's present spec. */
  Component awaitComponent(String name, Component.State state) {
    return awaitComponent(name, state.toString(), found -> found.state() == state);
  }

  Component awaitComponent(String name, String what, Predicate<Component> wanted) {
    return rig.awaitValue(
        name + " to be " + what,
        () ->
            Stream.of(rig.cluster())
                .filter(it -> it.status().observedGeneration() == it.metadata().generation())
                .flatMap(it -> it.status().components().stream())
                .filter(component -> component.name().equals(name))
                .filter(wanted)
                .findAny());
  }

  /** Waits until the node has just one pod of a kind, which runs and is as wanted. */
  JsonObject awaitPod(SimulatedNode node, Part part, Predicate<JsonObject> wanted) {
    return rig.awaitValue(
        "the one pod of " + part.word(),
        () ->
            Optional.of(node.pods(part))
                .filter(pods -> pods.size() == 1)
                .map(pods -> pods.get(0))
                .filter(pod -> KubeJson.text(pod, "status", "phase").equals("Running"))
                .filter(pod -> !Ownership.isEnding(pod))
                .filter(wanted),
        node.name());
  }

  JsonObject awaitPod(SimulatedNode node, Part part) {
    return awaitPod(node, part, pod -> true);
  }

  List<String> awaitPodUids(SimulatedNode node, Part... parts) {
    return Stream.of(parts).map(part -> Api.uidOf(awaitPod(node, part))).toList();
  }

  void awaitGone(String... paths) {
    for (String path : paths) {
      rig.await(path + " to go", () -> rig.api().find(path).isEmpty());
    }
  }
}
