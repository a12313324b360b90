package io.npukit.operator.control;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.decide.NodeFacts;
import io.npukit.operator.decide.PodFacts;
import io.npukit.operator.decide.Situation;
import io.npukit.operator.workloads.Calls;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Gathers what is known of one node. Thread-safe. */
final class Situations {
  /**
   * A situation as the API server has it now.
   *
   * @param nodeVersion what a change to the cordon must find unchanged
   */
  record Fresh(Situation situation, String nodeVersion) {}

  private final KubeClient client;
  private final Caches caches;
  private final String namespace;
  private final BooleanSupplier runtimeClassExists;
  private final Clock clock;
  private final Handshakes handshakes = new Handshakes();
  private final ClaimLookup claims;

  Situations(
      KubeClient client,
      Caches caches,
      String namespace,
      BooleanSupplier runtimeClassExists,
      Clock clock) {
    this.client = client;
    this.caches = caches;
    this.namespace = namespace;
    this.runtimeClassExists = runtimeClassExists;
    this.clock = clock;
    this.claims = new ClaimLookup(client);
  }

  /** Makes no request. Without an NPUNode, the record is blank. */
  Optional<Situation> cached(String name) {
    Optional<NodeFacts> node = caches.nodes.get(name);
    if (node.isEmpty()) {
      handshakes.forget(name);
      claims.forget(name);
    }
    NpuNode record = caches.records.get(name).orElseGet(() -> Codec.defaults(NpuNode.class));
    return node.map(facts -> of(facts, record, claims.recall(name, caches.pods.group(name))));
  }

  /** Reads the claims that are in doubt, of the pods on an NPU node, for {@link #cached}. */
  void lookUpClaims(String name) throws KubeException {
    if (caches.records.get(name).isPresent()) {
      List<PodFacts> unused = claims.ask(name, caches.pods.group(name));
    }
  }

  /** Returns the pools whose plugin runs beside a pod that may hold a claim. Makes no request. */
  Set<String> claimedPools() {
    return caches.pods.names().stream()
        .filter(
            node ->
                claims.recall(node, caches.pods.group(node)).stream()
                    .anyMatch(PodFacts::mayHoldClaim))
        .flatMap(node -> caches.nodes.get(node).stream())
        .map(node -> node.label(Names.PLUGIN))
        .filter(pool -> !pool.isEmpty())
        .collect(Collectors.toSet());
  }

  /** Reads the pods last, so that they include all that were bound before a cordon that is seen. */
  Optional<Fresh> fresh(String name) throws KubeException {
    Optional<JsonObject> record = Calls.find(client, Kind.NODE.path(name));
    Optional<JsonObject> node = Calls.find(client, Caches.NODES + KubeClient.path(name));
    if (record.isEmpty() || node.isEmpty()) {
      return Optional.empty();
    }
    caches.records.learn(record.get());
    caches.nodes.learn(node.get());
    String onNode = KubeClient.query(Map.of("fieldSelector", "spec.nodeName=" + name));
    List<PodFacts> pods =
        client.list(Caches.PODS + onNode, this::unlessOfNoInterest).stream()
            .flatMap(pod -> PodFacts.of(pod, namespace).stream())
            .toList();
    return Optional.of(
        new Fresh(
            of(
                NodeFacts.of(node.get()),
                Codec.read(record.get(), NpuNode.class),
                claims.ask(name, pods)),
            KubeJson.text(node.get(), "metadata", "resourceVersion")));
  }

  private JsonObject unlessOfNoInterest(JsonObject pod) {
    return PodFacts.of(pod, namespace).isPresent() ? pod : new JsonObject();
  }

  private Situation of(NodeFacts node, NpuNode record, List<PodFacts> pods) {
    Instant now = clock.instant();
    boolean hami = handshakes.isLive(node, record.status().history().staleHamiHandshake(), now);
    return Situation.of(
        node, record, pods, caches.policies(), hami, runtimeClassExists.getAsBoolean(), now);
  }
}
