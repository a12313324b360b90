package io.npukit.bridge.dra;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the node's ResourceSlices show a list of offers, with no write to spare. Not thread-safe.
 */
final class SliceWriter {
  private static final Logger LOG = LoggerFactory.getLogger(SliceWriter.class);

  private final Api api;
  private final String nodeName;
  private long generation;
  private boolean taintsKept;
  private boolean taintsLost;
  private Optional<Written> last = Optional.empty();

  /** What we wrote stands, even if the server has added to it. */
  private record Written(Pool pool, Set<String> versions) {}

  SliceWriter(Api api, String nodeName) {
    this.api = api;
    this.nodeName = nodeName;
  }

  /** Returns whether it had to write. */
  boolean show(List<Offer> offers) throws KubeException {
    List<JsonObject> present = api.slices();
    if (offers.isEmpty()) {
      for (JsonObject slice : present) {
        api.delete(slice);
      }
      return !present.isEmpty();
    }
    Pool tainted = new Pool(nodeName, api.nodeUid(), offers);
    Pool withdrawn = tainted.withoutUnfit();
    // Old taints outlast the feature gate, so those of another process prove nothing.
    if (stands(withdrawn, present) || (taintsKept && stands(tainted, present))) {
      return false;
    }
    Pool pool = !tainted.equals(withdrawn) && keepsTaints(tainted) ? tainted : withdrawn;
    if (stands(pool, present)) {
      return false;
    }
    if (!write(pool, present)) {
      LOG.warn(
          "The API server dropped a taint that it kept in a dry run, so faulty devices are left out from now on.");
      taintsLost = true;
      write(withdrawn, api.slices());
    }
    return true;
  }

  private boolean stands(Pool pool, List<JsonObject> present) {
    return pool.isShownBy(present)
        || last.equals(Optional.of(new Written(pool, versions(present))));
  }

  /** A server without the feature gate drops a taint in silence, which would offer the device. */
  private boolean keepsTaints(Pool pool) throws KubeException {
    if (taintsLost) {
      return false;
    }
    List<Offer> unfit = pool.offers().stream().filter(offer -> !offer.fit()).limit(1).toList();
    JsonObject probe = new Pool(nodeName, pool.nodeUid(), unfit).slices(1).get(0);
    KubeJson.open(probe, "metadata").addProperty("name", Pool.nameOf(probe) + "-try");
    taintsKept = Pool.taintedDevices(api.tryOut(probe)) > 0;
    return taintsKept;
  }

  /** Returns false, at once, if a taint was dropped. */
  private boolean write(Pool pool, List<JsonObject> present) throws KubeException {
    last = Optional.empty();
    generation = Math.max(generation, Pool.generation(present)) + 1;
    Map<String, JsonObject> old = new TreeMap<>();
    present.forEach(slice -> old.put(Pool.nameOf(slice), slice));
    List<JsonObject> stored = new ArrayList<>();
    for (JsonObject slice : pool.slices(generation)) {
      JsonObject answer = put(slice, Optional.ofNullable(old.remove(Pool.nameOf(slice))));
      if (Pool.taintedDevices(answer) < Pool.taintedDevices(slice)) {
        return false;
      }
      stored.add(answer);
    }
    for (JsonObject slice : old.values()) {
      api.delete(slice);
    }
    last = Optional.of(new Written(pool, versions(stored)));
    LOG.info(
        "Published {} devices in ResourceSlices, {} of them tainted.",
        pool.offers().size(),
        pool.offers().size() - pool.withoutUnfit().offers().size());
    return true;
  }

  private JsonObject put(JsonObject slice, Optional<JsonObject> old) throws KubeException {
    if (old.isEmpty()) {
      return api.create(slice);
    }
    if (!KubeJson.text(KubeJson.child(old.get(), "spec", "pool"), "name").equals(nodeName)) {
      // A slice cannot change its pool.
      api.delete(old.get());
      return api.create(slice);
    }
    JsonObject metadata = KubeJson.child(old.get(), "metadata").deepCopy();
    metadata.add("ownerReferences", KubeJson.child(slice, "metadata").get("ownerReferences"));
    JsonObject next = slice.deepCopy();
    next.add("metadata", metadata);
    return api.replace(next);
  }

  private static Set<String> versions(List<JsonObject> slices) {
    return slices.stream().map(KubeJson::version).collect(Collectors.toSet());
  }
}
