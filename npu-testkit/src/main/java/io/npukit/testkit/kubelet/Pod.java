package io.npukit.testkit.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A pod that is admitted, or being admitted.
 *
 * @param holdings for the first containers, in order; for all of them once it is admitted
 */
record Pod(
    String namespace,
    String name,
    String uid,
    List<ContainerRequest> containers,
    List<Holding> holdings) {
  /**
   * What one container got.
   *
   * @param numaNodes by device ID; a device without topology has an empty list
   */
  record Holding(
      ContainerRequest container, PluginClient.Granted granted, Map<String, List<Long>> numaNodes) {
    List<String> deviceIds() {
      return granted.allocation().deviceIds();
    }
  }

  /** Takes {@code name} or {@code namespace/name}. A name that is used again gets a new UID. */
  static Pod arriving(String key, int serial, List<ContainerRequest> containers) {
    String[] parts = qualified(key).split("/", 2);
    String uid = UUID.nameUUIDFromBytes((key + "#" + serial).getBytes(UTF_8)).toString();
    return new Pod(parts[0], parts[1], uid, List.copyOf(containers), List.of());
  }

  static String qualified(String key) {
    return key.contains("/") ? key : "default/" + key;
  }

  Pod with(Holding holding) {
    List<Holding> more = new ArrayList<>(holdings);
    more.add(holding);
    return new Pod(namespace, name, uid, containers, List.copyOf(more));
  }
}
