package io.npukit.operator.plan;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.control.ClaimLookup;
import io.npukit.operator.decide.NodeFacts;
import io.npukit.operator.decide.PodClaims;
import io.npukit.operator.decide.PodFacts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads a cluster, with lists alone but for the claims of pods on NPU nodes. Not thread-safe. */
final class SnapshotReader {
  private static final int FORBIDDEN = 403;
  private static final int NOT_FOUND = 404;
  private static final String DEPLOYMENTS =
      "/apis/apps/v1/deployments"
          + KubeClient.query(Map.of("fieldSelector", "metadata.name=npukit-operator"));

  private final KubeClient client;
  private final List<String> notes = new ArrayList<>();

  SnapshotReader(KubeClient client) {
    this.client = client;
  }

  Snapshot read(Planner.Hints hints) throws IOException {
    Installation installation = installation(hints);
    Resources resources = new Resources(new TreeMap<>(), new TreeMap<>());
    for (Kind kind : List.of(Kind.POOL, Kind.CLUSTER)) {
      ours(kind, object -> resources.of(kind).put(name(object), object));
    }
    return new Snapshot(installation, resources, sites(installation), List.copyOf(notes));
  }

  private List<Site> sites(Installation installation) throws IOException {
    Map<String, NpuNode> records = new HashMap<>();
    ours(Kind.NODE, object -> records.put(name(object), Codec.read(object, NpuNode.class)));
    Map<String, NodeFacts> nodes = new TreeMap<>();
    list("/api/v1/nodes", "nodes", object -> nodes.put(name(object), NodeFacts.of(object)));
    Map<String, PodFacts> pods = new HashMap<>();
    Set<String> followers = new HashSet<>();
    list(
        "/api/v1/pods",
        "pods in all namespaces",
        object ->
            PodFacts.of(object, installation.namespace())
                .ifPresent(
                    pod -> {
                      pods.put(pod.id(), pod);
                      if (!pod.daemonSet().isEmpty()
                          && KubeJson.child(object, "spec", "nodeSelector").has(Names.DRIVER)) {
                        followers.add(pod.id());
                      }
                    }));
    Map<String, List<PodFacts>> byNode =
        pods.values().stream().collect(Collectors.groupingBy(PodFacts::node));
    ClaimLookup claims = new ClaimLookup(client);
    List<Site> sites = new ArrayList<>();
    for (NodeFacts node : nodes.values()) {
      if (node.hasNpus() || records.containsKey(node.name())) {
        sites.add(
            new Site(
                node,
                records.getOrDefault(node.name(), Site.blankRecord()),
                claims.ask(node.name(), byNode.getOrDefault(node.name(), List.of())),
                followers));
      }
    }
    if (sites.stream()
        .flatMap(site -> site.pods().stream())
        .anyMatch(pod -> pod.mayHoldClaim() && pod.claims().use() == PodClaims.Use.UNKNOWN)) {
      notes.add(
          "Some pods have ResourceClaims that are missing or unallocated, or that these credentials may not get. They are taken for NPU pods that are waited for.");
    }
    return sites;
  }

  private Installation installation(Planner.Hints hints) throws IOException {
    Map<String, JsonObject> found = new TreeMap<>();
    if (hints.namespace().isEmpty() || hints.image().isEmpty()) {
      list(
          DEPLOYMENTS,
          "deployments in all namespaces",
          object -> found.put(KubeJson.text(object, "metadata", "namespace"), object));
    }
    hints.namespace().ifPresent(namespace -> found.keySet().retainAll(Set.of(namespace)));
    if (found.size() > 1) {
      throw new IOException(
          "The namespaces %s each have an operator. Name one with --namespace, and remove the rest."
              .formatted(String.join(", ", found.keySet())));
    }
    Optional<String> namespace = hints.namespace().or(() -> found.keySet().stream().findFirst());
    Optional<String> image =
        hints.image().or(() -> found.values().stream().findFirst().flatMap(SnapshotReader::image));
    Installation installation =
        new Installation(
            namespace.orElse(hints.usual().namespace()), image.orElse(hints.usual().image()), "");
    if (namespace.isEmpty() || image.isEmpty()) {
      notes.add(
          "No Deployment tells the operator's image and namespace, so %s in %s is assumed. --operator-image and --namespace name others."
              .formatted(installation.image(), installation.namespace()));
    }
    return installation;
  }

  private static Optional<String> image(JsonObject deployment) {
    return KubeJson.items(deployment, "spec", "template", "spec", "containers").stream()
        .flatMap(container -> KubeJson.items(container, "args").stream())
        .map(JsonElement::getAsString)
        .filter(argument -> argument.matches("--?image=.+"))
        .map(argument -> argument.substring(argument.indexOf('=') + 1))
        .reduce((earlier, later) -> later);
  }

  /** Before the operator is installed there are no such kinds, and so no such objects. */
  private void ours(Kind kind, Consumer<JsonObject> reader) throws IOException {
    try {
      list(kind.path(), kind.title() + "s", reader);
    } catch (IOException e) {
      if (!(e.getCause() instanceof KubeException cause && cause.hasStatus(NOT_FOUND))) {
        throw e;
      }
    }
  }

  /**
   * Keeps none of the JSON, since a cluster's pods would not fit the heap. A page may come twice.
   */
  private void list(String path, String what, Consumer<JsonObject> reader) throws IOException {
    JsonObject nothing = new JsonObject();
    try {
      client.list(
          path,
          object -> {
            reader.accept(object);
            return nothing;
          });
    } catch (KubeException e) {
      String failure =
          e.hasStatus(FORBIDDEN)
              ? "These credentials lack the right to list %s. Have it granted, or use others. "
              : "Cannot list %s. ";
      throw new IOException(failure.formatted(what) + e.getMessage(), e);
    }
  }

  private static String name(JsonObject object) {
    return KubeJson.text(object, "metadata", "name");
  }
}
