package io.npukit.operator.cleanup;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Part;
import io.npukit.operator.control.ClaimLookup;
import io.npukit.operator.decide.PodFacts;
import io.npukit.operator.webhook.Webhook;
import io.npukit.operator.workloads.Calls;
import io.npukit.operator.workloads.Components;
import io.npukit.operator.workloads.Ownership;
import io.npukit.operator.workloads.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what is left of an installation. A kind that the cluster lacks has no objects. */
record Survey(KubeClient client, String namespace) {
  /**
   * Something that must go.
   *
   * @param object its metadata, and of the rest only what the cleanup looks at
   */
  record Item(String title, String path, JsonObject object) {
    String name() {
      return KubeJson.text(object, "metadata", "name");
    }

    String uid() {
      return KubeJson.text(object, "metadata", "uid");
    }
  }

  List<Item> npuNodes() throws KubeException {
    return custom(Kind.NODE);
  }

  /** Returns the NPUPools and the NPUCluster. */
  List<Item> policies() throws KubeException {
    return Stream.concat(custom(Kind.POOL).stream(), custom(Kind.CLUSTER).stream()).toList();
  }

  /** Returns what the policies have made, but for pods. The webhook is before its class. */
  List<Item> deployed() throws KubeException {
    List<Item> items =
        new ArrayList<>(named("MutatingWebhookConfiguration", Resource.WEBHOOKS, "", Webhook.NAME));
    ours("DaemonSet", Resource.DAEMON_SETS).stream()
        .filter(item -> !isDiscovery(item))
        .forEach(items::add);
    items.addAll(named("ServiceMonitor", Resource.SERVICE_MONITORS, "", Components.EXPORTER));
    items.addAll(named("Service", Resource.SERVICES, namespace, Components.EXPORTER));
    List<Item> classes = named("RuntimeClass", Resource.RUNTIME_CLASSES, "", Names.RUNTIME_CLASS);
    items.addAll(
        classes.isEmpty()
            ? named("RuntimeClass", Resource.BETA_RUNTIME_CLASSES, "", Names.RUNTIME_CLASS)
            : classes);
    for (String name : List.of(Names.CHIP_CLASS, Names.VNPU_CLASS)) {
      items.addAll(named("DeviceClass", Resource.DEVICE_CLASSES, "", name));
    }
    return items;
  }

  /** Returns the pods that hold NPUs through claims, or may, beside a plugin of ours. */
  List<String> claimants() throws KubeException {
    Set<String> served =
        nodes().stream()
            .filter(
                node -> !KubeJson.text(node.object(), "metadata", "labels", Names.PLUGIN).isEmpty())
            .map(Item::name)
            .collect(Collectors.toSet());
    if (served.isEmpty()) {
      return List.of();
    }
    Map<String, PodFacts> pods = new TreeMap<>();
    JsonObject nothing = new JsonObject();
    client.list(
        Resource.PODS.in(""),
        object -> {
          PodFacts.of(object, namespace)
              .filter(pod -> pod.mayHoldClaim() && served.contains(pod.node()))
              .ifPresent(pod -> pods.put(pod.id(), pod));
          return nothing;
        });
    return new ClaimLookup(client)
        .ask("", List.copyOf(pods.values())).stream()
            .filter(PodFacts::mayHoldClaim)
            .map(PodFacts::id)
            .toList();
  }

  List<Item> pods() throws KubeException {
    return ours("Pod", Resource.PODS).stream().filter(item -> !isDiscovery(item)).toList();
  }

  List<Item> nodes() throws KubeException {
    return list("Node", new Resource("v1", "nodes"));
  }

  /**
   * Returns what a running operator makes again: its Secret, its Lease, and a discovery without an
   * owner.
   */
  List<Item> belongings() throws KubeException {
    List<Item> items = new ArrayList<>();
    ours("DaemonSet", Resource.DAEMON_SETS).stream()
        .filter(
            item ->
                isDiscovery(item)
                    && KubeJson.items(item.object(), "metadata", "ownerReferences").isEmpty())
        .forEach(items::add);
    items.addAll(named("Secret", Resource.SECRETS, namespace, Webhook.NAME));
    one("Lease", new Resource("coordination.k8s.io/v1", "leases"), "npukit-operator")
        .ifPresent(items::add);
    return items;
  }

  private static boolean isDiscovery(Item item) {
    return KubeJson.text(item.object(), "metadata", "labels", Names.COMPONENT)
        .equals(Part.DISCOVERY.word());
  }

  private Optional<Item> one(String kind, Resource resource, String name) throws KubeException {
    return Calls.find(client, resource.path(namespace, name))
        .map(found -> item(kind, resource, trim(found)));
  }

  private List<Item> custom(Kind kind) throws KubeException {
    String plural = kind.path().substring(kind.path().lastIndexOf('/') + 1);
    return list(kind.title(), new Resource(Kind.API_VERSION, plural));
  }

  private List<Item> ours(String kind, Resource resource) throws KubeException {
    return list(kind, resource, resource.in(namespace) + Ownership.OURS);
  }

  /** The operator's rights to these kinds are for one name each. */
  private List<Item> named(String kind, Resource resource, String inNamespace, String name)
      throws KubeException {
    return list(kind, resource, resource.named(inNamespace, name)).stream()
        .filter(item -> Ownership.isOurs(item.object()))
        .toList();
  }

  private List<Item> list(String kind, Resource resource) throws KubeException {
    return list(kind, resource, resource.in(""));
  }

  private List<Item> list(String kind, Resource resource, String path) throws KubeException {
    try {
      return client.list(path, Survey::trim).stream()
          .map(found -> item(kind, resource, found))
          .toList();
    } catch (KubeException e) {
      if (e.hasStatus(404)) {
        return List.of();
      }
      throw e;
    }
  }

  private static Item item(String kind, Resource resource, JsonObject found) {
    return new Item(
        kind + " " + KubeJson.text(found, "metadata", "name"), resource.path(found), found);
  }

  /** A large cluster's nodes and pods would not fit the heap whole. */
  private static JsonObject trim(JsonObject whole) {
    JsonObject metadata = KubeJson.child(whole, "metadata");
    metadata.remove("managedFields");
    KubeJson.child(metadata, "annotations").keySet().retainAll(Set.of(Names.CORDONED));
    KubeJson.child(metadata, "labels")
        .keySet()
        .removeIf(key -> !key.contains("npukit.io/") && !key.startsWith("app.kubernetes.io/"));
    List<JsonElement> readiness =
        KubeJson.items(whole, "status", "conditions").stream()
            .filter(it -> KubeJson.text(it, "type").equals("Ready"))
            .toList();
    return object(
        "metadata", metadata,
        "spec",
            object(
                "nodeName",
                KubeJson.text(whole, "spec", "nodeName"),
                "taints",
                KubeJson.items(whole, "spec", "taints")),
        "status",
            object(
                "operation", KubeJson.at(whole, "status", "operation"), "conditions", readiness));
  }
}
