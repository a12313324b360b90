package io.npukit.operator.plan;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Rules;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A change that an admin has in mind. It collects all that is wrong with it. Not thread-safe. */
public final class Proposal {
  private static final int MAX_RESOURCES = 1000;
  private static final List<String> TOP =
      List.of("apiVersion", "kind", "metadata", "spec", "status");
  private static final List<String> METADATA =
      List.of(
          ("name namespace labels annotations finalizers ownerReferences generateName uid"
                  + " resourceVersion generation creationTimestamp deletionTimestamp"
                  + " deletionGracePeriodSeconds managedFields selfLink")
              .split(" ", -1));

  /**
   * One resource of a file.
   *
   * @param place the file and the resource, for messages
   * @param body the name and the spec, without what {@code shape} has found wrong
   */
  private record Entry(String place, Kind kind, String name, JsonObject body, Shape shape) {}

  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final Set<String> deletions = new TreeSet<>();
  private final List<String> problems = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** Adds the resources of a file. */
  public void add(String file, InputStream content) throws IOException {
    try {
      List<JsonElement> objects =
          Documents.read(content).stream().flatMap(Proposal::items).toList();
      if (objects.size() > MAX_RESOURCES) {
        refuse(file, "It has more than 1,000 resources. Give only the pools and the cluster.");
      } else if (objects.isEmpty()) {
        refuse(file, "It has no resource. Give NPUPools or an NPUCluster, in YAML or JSON.");
      } else {
        objects.forEach(object -> add(file, object));
      }
    } catch (BadInputException e) {
      e.problems().forEach(problem -> refuse(file, problem));
    }
  }

  /** Records a problem, which the proposal is then refused with. */
  public void refuse(String place, String problem) {
    problems.add(place + ": " + problem);
  }

  /** Adds the deletion of a pool. */
  public void deletePool(String name) {
    deletions.add(name);
  }

  /** Returns the problems that show without a cluster. */
  public List<String> problems() {
    return List.copyOf(problems);
  }

  /** Returns what was left out. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** Returns the resources after the change. */
  Resources over(Resources live) throws BadInputException {
    Resources after = new Resources(new TreeMap<>(live.pools()), new TreeMap<>(live.clusters()));
    List<String> found = new ArrayList<>(problems);
    for (Entry entry : entries.values()) {
      JsonObject applied =
          Overlay.apply(
              live.of(entry.kind()).getOrDefault(entry.name(), new JsonObject()), entry.body());
      after.of(entry.kind()).put(entry.name(), applied);
      rules(entry.kind(), applied).stream()
          .filter(problem -> !entry.shape().explains(problem))
          .forEach(problem -> found.add(entry.place() + ": " + problem));
    }
    for (String name : deletions) {
      if (entries.containsKey(title(Kind.POOL.title(), name))) {
        found.add("Pool %.80s is both in a file and to be deleted. Choose one.".formatted(name));
      } else if (after.pools().remove(name) == null) {
        found.add("There is no pool %.80s to delete. See kubectl get npupools.".formatted(name));
      }
    }
    if (!found.isEmpty()) {
      throw new BadInputException(found);
    }
    return after;
  }

  private static Stream<JsonElement> items(JsonElement document) {
    return KubeJson.text(document, "kind").endsWith("List")
        ? KubeJson.items(document, "items").stream()
        : Stream.of(document);
  }

  private void add(String file, JsonElement object) {
    String kind = KubeJson.text(object, "kind");
    String apiVersion = KubeJson.text(object, "apiVersion");
    String place = file + ": " + title(kind, KubeJson.text(object, "metadata", "name"));
    if (kind.isEmpty() || apiVersion.isEmpty()) {
      refuse(file, "A document lacks kind or apiVersion. Each must be one Kubernetes resource.");
    } else if (kind.equals(Kind.POOL.title()) || kind.equals(Kind.CLUSTER.title())) {
      if (!apiVersion.equals(Kind.API_VERSION)) {
        refuse(place, "apiVersion is not known. Write " + Kind.API_VERSION + ".");
      }
      add(place, kind.equals(Kind.POOL.title()) ? Kind.POOL : Kind.CLUSTER, KubeJson.child(object));
    } else if (apiVersion.startsWith("npukit.io")
        || kind.toLowerCase(Locale.ROOT).startsWith("npupool")) {
      refuse(place, "kind is not one that admins write. Write NPUPool or NPUCluster.");
    } else {
      notes.add(place + " is left out, since only NPUPools and the NPUCluster count.");
    }
  }

  private void add(String place, Kind kind, JsonObject object) {
    Shape shape = new Shape();
    shape.onlyFields("", object, TOP);
    shape.onlyFields("metadata.", KubeJson.child(object, "metadata"), METADATA);
    String name =
        KubeJson.text(
            shape.sound("metadata.name", KubeJson.at(object, "metadata", "name"), String.class));
    JsonObject body = Json.object("metadata", Json.object("name", name));
    if (object.has("spec")) {
      Class<?> type = kind == Kind.POOL ? NpuPool.Spec.class : NpuCluster.Spec.class;
      body.add("spec", shape.sound("spec", object.get("spec"), type));
    }
    shape.problems().forEach(problem -> refuse(place, problem));
    Entry entry = new Entry(place, kind, name, body, shape);
    if (entries.putIfAbsent(title(kind.title(), name), entry) != null) {
      refuse(place, "It is given twice. Keep one.");
    }
  }

  private static List<String> rules(Kind kind, JsonObject resource) {
    return kind == Kind.POOL
        ? Rules.problems(Codec.read(resource, NpuPool.class))
        : Rules.problems(Codec.read(resource, NpuCluster.class));
  }

  private static String title(String kind, String name) {
    return "%.80s %.80s".formatted(kind, name).strip();
  }
}
