package io.npukit.operator.decide;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Part;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the operator reads of a pod that is bound to a node.
 *
 * @param part what it is, if it is the operator's own
 * @param pool the pool of one of the operator's own
 * @param resources the extended resources that any of its containers asks for
 * @param claims in doubt, until someone has read them
 * @param daemonSet the name of the one that owns it, if any
 * @param comesBack whether an eviction would only have it made again on the same node
 * @param result the termination message of one of the operator's own
 * @param waiting why a container of one of the operator's own has not started, as the kubelet's
 *     word
 */
public record PodFacts(
    String namespace,
    String name,
    String uid,
    String node,
    Optional<Part> part,
    String pool,
    Optional<Rival> rival,
    List<String> resources,
    PodClaims claims,
    String daemonSet,
    boolean comesBack,
    String phase,
    boolean terminating,
    boolean ready,
    Instant created,
    String result,
    String waiting) {
  /**
   * Reads a pod, unless it is unbound or has nothing to do with NPUs.
   *
   * @param ownNamespace the operator's. Its labels mean nothing in any other.
   */
  public static Optional<PodFacts> of(JsonObject pod, String ownNamespace) {
    String node = KubeJson.text(pod, "spec", "nodeName");
    String namespace = KubeJson.text(pod, "metadata", "namespace");
    Map<String, String> labels = KubeJson.texts(pod, "metadata", "labels");
    Optional<Part> part = namespace.equals(ownNamespace) ? part(labels) : Optional.empty();
    String daemonSet = owner(pod, "DaemonSet");
    List<String> images = containers(pod).map(each -> KubeJson.text(each, "image")).toList();
    Optional<Rival> rival = part.isEmpty() ? Rival.of(labels, daemonSet, images) : Optional.empty();
    List<String> resources = resources(pod);
    PodClaims claims = PodClaims.of(pod);
    boolean hasDevices = !resources.isEmpty() || !claims.names().isEmpty();
    if (node.isEmpty() || (part.isEmpty() && rival.isEmpty() && !hasDevices)) {
      return Optional.empty();
    }
    return Optional.of(
        new PodFacts(
            namespace,
            KubeJson.text(pod, "metadata", "name"),
            KubeJson.text(pod, "metadata", "uid"),
            node,
            part,
            labels.getOrDefault(Names.POOL, ""),
            rival,
            resources,
            claims,
            daemonSet,
            !daemonSet.isEmpty() || !owner(pod, "Node").isEmpty(),
            KubeJson.text(pod, "status", "phase"),
            !KubeJson.text(pod, "metadata", "deletionTimestamp").isEmpty(),
            isReady(pod),
            Instant.parse(KubeJson.text(pod, "metadata", "creationTimestamp")),
            part.isPresent() ? ofContainers(pod, "terminated", "message") : "",
            part.isPresent() ? ofContainers(pod, "waiting", "reason") : ""));
  }

  /** Returns the same pod, with what its claims were found to give it. */
  public PodFacts using(PodClaims.Use use) {
    return new PodFacts(
        namespace,
        name,
        uid,
        node,
        part,
        pool,
        rival,
        resources,
        new PodClaims(claims.names(), use),
        daemonSet,
        comesBack,
        phase,
        terminating,
        ready,
        created,
        result,
        waiting);
  }

  /** Tells whether a claim for NPUs may be prepared for it. It cannot end without our plugin. */
  public boolean mayHoldClaim() {
    return mayHoldDevices() && claims.use() != PodClaims.Use.NO_NPUS;
  }

  /** Returns {@code namespace/name}. */
  public String id() {
    return namespace + "/" + name;
  }

  /** Tells whether it is the operator's own, and this part. */
  public boolean is(Part wanted) {
    return part.equals(Optional.of(wanted));
  }

  /** Tells whether all its containers have ended for good. */
  public boolean finished() {
    return succeeded() || phase.equals("Failed");
  }

  /** Tells whether all its containers have ended well. */
  public boolean succeeded() {
    return phase.equals("Succeeded");
  }

  /** Reads the termination message, if it is JSON of that form. */
  <T extends Record> Optional<T> resultAs(Class<T> type) {
    try {
      return Optional.of(Codec.read(JsonParser.parseString(result).getAsJsonObject(), type));
    } catch (JsonParseException | IllegalStateException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** A pod that is being deleted is marked as finished before its devices are free. */
  public boolean mayHoldDevices() {
    return !finished() || terminating;
  }

  static boolean isReady(JsonObject podOrNode) {
    return KubeJson.items(podOrNode, "status", "conditions").stream()
        .anyMatch(
            condition ->
                KubeJson.text(condition, "type").equals("Ready")
                    && KubeJson.text(condition, "status").equals("True"));
  }

  private static Optional<Part> part(Map<String, String> labels) {
    return Arrays.stream(Part.values())
        .filter(part -> Names.MANAGER.equals(labels.get(Names.MANAGED_BY)))
        .filter(part -> part.word().equals(labels.get(Names.COMPONENT)))
        .findFirst();
  }

  private static String owner(JsonObject pod, String kind) {
    return KubeJson.items(pod, "metadata", "ownerReferences").stream()
        .filter(owner -> KubeJson.text(owner, "kind").equals(kind))
        .map(owner -> KubeJson.text(owner, "name"))
        .findFirst()
        .orElse("");
  }

  private static List<String> resources(JsonObject pod) {
    return containers(pod)
        .flatMap(
            container ->
                Stream.of("requests", "limits")
                    .flatMap(
                        kind -> KubeJson.texts(container, "resources", kind).entrySet().stream()))
        .filter(amount -> amount.getKey().contains("/") && !amount.getValue().equals("0"))
        .map(Map.Entry::getKey)
        .distinct()
        .toList();
  }

  private static Stream<JsonElement> containers(JsonObject pod) {
    return Stream.of("initContainers", "containers")
        .flatMap(kind -> KubeJson.items(pod, "spec", kind).stream());
  }

  private static String ofContainers(JsonObject pod, String state, String field) {
    return Stream.of("initContainerStatuses", "containerStatuses")
        .flatMap(kind -> KubeJson.items(pod, "status", kind).stream())
        .map(status -> KubeJson.text(status, "state", state, field))
        .filter(text -> !text.isEmpty())
        .findFirst()
        .orElse("");
  }
}
