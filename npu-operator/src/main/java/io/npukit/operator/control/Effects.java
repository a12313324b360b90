package io.npukit.operator.control;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Metadata;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Taints;
import io.npukit.operator.api.Task;
import io.npukit.operator.decide.NodeFacts;
import io.npukit.operator.decide.Notice;
import io.npukit.operator.decide.PodFacts;
import io.npukit.operator.decide.Situation;
import io.npukit.operator.decide.Wishes;
import io.npukit.operator.workloads.Calls;
import io.npukit.operator.workloads.TaskPods;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does to Nodes and pods what a recorded state wishes. */
final class Effects {
  private static final Logger log = LoggerFactory.getLogger(Effects.class);

  private final KubeClient client;
  private final Caches caches;
  private final Installation installation;

  Effects(KubeClient client, Caches caches, Installation installation) {
    this.client = client;
    this.caches = caches;
    this.installation = installation;
  }

  /** The cordon changes only if the Node is still at {@code nodeVersion}, so no other's is lost. */
  void apply(Situation situation, Wishes wishes, String nodeVersion) throws KubeException {
    if (wishes.cordon() == Wishes.Cordon.LEAVE) {
      // Otherwise one of the two would find another version. The cordon brings the next pass.
      taint(situation.node(), wishes.taint());
    }
    JsonObject patch = labelling(wishes.labels());
    if (wishes.cordon() != Wishes.Cordon.LEAVE) {
      boolean set = wishes.cordon() == Wishes.Cordon.SET;
      JsonObject metadata = KubeJson.child(patch, "metadata");
      metadata.addProperty("resourceVersion", nodeVersion);
      metadata.add("annotations", Json.object(Names.CORDONED, set ? "true" : JsonNull.INSTANCE));
      patch.add("spec", Json.object("unschedulable", set ? true : JsonNull.INSTANCE));
      patchNode(situation.node(), patch);
    } else {
      label(situation.node(), wishes.labels());
    }
    for (PodFacts pod : wishes.remove()) {
      Calls.delete(client, pods(pod.namespace()) + KubeClient.path(pod.name()), pod.uid());
    }
    for (PodFacts pod : wishes.evict()) {
      evict(pod);
    }
    for (Task task : wishes.start()) {
      start(situation, task);
    }
  }

  /** Does nothing unless a change is wished. Others' taints stay. */
  void taint(NodeFacts node, Optional<Boolean> wanted) throws KubeException {
    if (wanted.isPresent()) {
      JsonObject now = client.get(Caches.NODES + KubeClient.path(node.name()));
      patchNode(
          node,
          Json.object(
              "metadata",
              Json.object("resourceVersion", KubeJson.text(now, "metadata", "resourceVersion")),
              "spec",
              Json.object("taints", Taints.of(now, wanted.get()))));
    }
  }

  /** An empty value removes its label. */
  void label(NodeFacts node, Map<String, String> labels) throws KubeException {
    if (!labels.isEmpty()) {
      patchNode(node, labelling(labels));
    }
  }

  /** An Event that cannot be written holds nothing up: the status says the same. */
  void tell(Situation situation, Notice notice) {
    Metadata about = situation.record().metadata();
    String time = situation.now().truncatedTo(ChronoUnit.SECONDS).toString();
    JsonObject event =
        Json.object(
            "type",
            notice.warning() ? "Warning" : "Normal",
            "reason",
            notice.reason(),
            "message",
            notice.message(),
            "firstTimestamp",
            time,
            "lastTimestamp",
            time,
            "count",
            1);
    event.add("metadata", Json.object("name", "npukit." + notice.id()));
    event.add("source", Json.object("component", Names.MANAGER));
    event.add(
        "involvedObject",
        Json.object(
            "apiVersion", Kind.API_VERSION,
            "kind", Kind.NODE.title(),
            "name", about.name(),
            "uid", about.uid()));
    try {
      client.create("/api/v1/namespaces/default/events", event);
    } catch (KubeException e) {
      if (!e.hasStatus(409)) {
        log.warn(
            "Cannot write the Event {} of {}: {}", notice.reason(), about.name(), e.getMessage());
      }
    }
  }

  private void start(Situation situation, Task task) throws KubeException {
    JsonObject pod =
        TaskPods.manifest(task, situation.record(), installation, situation.policies().settings());
    try {
      caches.pods.learn(client.create(pods(installation.namespace()), pod));
    } catch (KubeException e) {
      if (!e.hasStatus(409)) {
        throw e;
      }
    }
  }

  /** Every release takes this version of an Eviction, and those before 1.22 no other. */
  private void evict(PodFacts pod) {
    JsonObject eviction =
        Json.object(
            "apiVersion",
            "policy/v1beta1",
            "kind",
            "Eviction",
            "metadata",
            Json.object("name", pod.name(), "namespace", pod.namespace()),
            "deleteOptions",
            Json.object("preconditions", Json.object("uid", pod.uid())));
    try {
      client.create(pods(pod.namespace()) + KubeClient.path(pod.name(), "eviction"), eviction);
      log.info("Evicted {} from {}.", pod.id(), pod.node());
    } catch (KubeException e) {
      // 429 is a disruption budget's no. One pod's trouble does not spare the others.
      if (!e.hasStatus(429) && !e.hasStatus(404) && !e.hasStatus(409)) {
        log.warn("Cannot evict {}: {}", pod.id(), e.getMessage());
      }
    }
  }

  private void patchNode(NodeFacts node, JsonObject patch) throws KubeException {
    caches.nodes.learn(client.mergePatch(Caches.NODES + KubeClient.path(node.name()), patch));
  }

  private static JsonObject labelling(Map<String, String> labels) {
    JsonObject changes = new JsonObject();
    labels.forEach((key, value) -> changes.addProperty(key, value.isEmpty() ? null : value));
    return Json.object("metadata", Json.object("labels", changes));
  }

  private static String pods(String namespace) {
    return KubeClient.path("api", "v1", "namespaces", namespace, "pods");
  }
}
