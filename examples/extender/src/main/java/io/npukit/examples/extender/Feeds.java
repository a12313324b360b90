package io.npukit.examples.extender;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import io.npukit.volcano.DeviceInfoConfigMap;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** The three watches that keep a {@link Cluster} up to date. They end with their client. */
final class Feeds {
  /** How long a watch may be down before what it last showed is too old to decide on. */
  private static final Duration LONGEST_GAP = Duration.ofMinutes(2);

  private final Map<String, Watch> watches = new TreeMap<>();

  Feeds(KubeClient client, Cluster cluster) {
    String live = "spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed";
    watches.put("nodes", client.watch("/api/v1/nodes", nodes(cluster)));
    watches.put(
        "pods",
        client.watch(
            "/api/v1/pods" + KubeClient.query(Map.of("fieldSelector", live)), pods(cluster)));
    watches.put(
        "configmaps",
        client.watch(
            KubeClient.path("api", "v1", "namespaces", DeviceInfoConfigMap.NAMESPACE, "configmaps")
                + KubeClient.query(Map.of("labelSelector", DeviceInfoConfigMap.LABEL + "=true")),
            configMaps(cluster)));
  }

  /** Returns why nothing can be decided now. */
  Optional<String> trouble() {
    Instant oldest = Instant.now().minus(LONGEST_GAP);
    for (Map.Entry<String, Watch> entry : watches.entrySet()) {
      Optional<Instant> synced = entry.getValue().lastSync();
      if (synced.isEmpty() || (!entry.getValue().isStreaming() && synced.get().isBefore(oldest))) {
        return Optional.of(
            "The NPU extender has no current list of %s. If that lasts, see its log."
                .formatted(entry.getKey()));
      }
    }
    return Optional.empty();
  }

  static Watch.Listener nodes(Cluster cluster) {
    return new ByName(
        Inventory.Marks.FIELDS,
        (name, node) -> cluster.setMarks(name, node.map(Inventory.Marks::of)));
  }

  static Watch.Listener configMaps(Cluster cluster) {
    String prefix = DeviceInfoConfigMap.name("");
    return new ByName(
        List.of("metadata.name", "data." + DeviceInfoConfigMap.DEVICE_INFO),
        (name, configMap) -> {
          if (name.startsWith(prefix)) {
            cluster.setDeviceInfo(
                name.substring(prefix.length()),
                configMap.map(it -> KubeJson.text(it, "data", DeviceInfoConfigMap.DEVICE_INFO)));
          }
        });
  }

  static Watch.Listener pods(Cluster cluster) {
    return new Pods(cluster);
  }

  /** Hands on each object by its name, and nothing for one that has gone. */
  private static final class ByName implements Watch.Listener {
    private final List<String> fields;
    private final BiConsumer<String, Optional<JsonObject>> target;
    private final Set<String> known = new HashSet<>();

    ByName(List<String> fields, BiConsumer<String, Optional<JsonObject>> target) {
      this.fields = fields;
      this.target = target;
    }

    @Override
    public JsonObject trim(JsonObject object) {
      return Json.only(object, fields);
    }

    @Override
    public void listed(List<JsonObject> objects) {
      Set<String> gone = new HashSet<>(known);
      for (JsonObject object : objects) {
        gone.remove(nameOf(object));
        changed(object);
      }
      gone.forEach(this::forget);
    }

    @Override
    public void changed(JsonObject object) {
      known.add(nameOf(object));
      target.accept(nameOf(object), Optional.of(object));
    }

    @Override
    public void deleted(JsonObject object) {
      forget(nameOf(object));
    }

    private void forget(String name) {
      known.remove(name);
      target.accept(name, Optional.empty());
    }

    private static String nameOf(JsonObject object) {
      return KubeJson.text(object, "metadata", "name");
    }
  }

  private record Pods(Cluster cluster) implements Watch.Listener {
    @Override
    public JsonObject trim(JsonObject pod) {
      return Tenant.of(pod, cluster.types()).isEmpty() ? new JsonObject() : Tenant.trim(pod);
    }

    @Override
    public void listed(List<JsonObject> pods) {
      cluster.setPods(
          pods.stream().flatMap(pod -> Tenant.of(pod, cluster.types()).stream()).toList());
    }

    @Override
    public void changed(JsonObject pod) {
      Tenant.of(pod, cluster.types()).ifPresentOrElse(cluster::putPod, () -> deleted(pod));
    }

    @Override
    public void deleted(JsonObject pod) {
      cluster.removePod(KubeJson.text(pod, "metadata", "uid"));
    }
  }
}
