package io.npukit.testkit.kubelet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * A pod that is admitted, being admitted, or has ended.
 *
 * @param containers in the order of their start
 * @param holdings for the first containers that ask for devices; for all once it is admitted
 */
record Pod(PodId id, List<ContainerRequest> containers, List<Holding> holdings, boolean ended) {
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

  static Pod arriving(PodId id, List<ContainerRequest> containers) {
    if (containers.stream().map(ContainerRequest::name).distinct().count() < containers.size()) {
      throw new IllegalArgumentException("The containers of " + id.key() + " need distinct names");
    }
    List<ContainerRequest> ordered =
        containers.stream()
            .sorted(Comparator.comparing(each -> each.kind() == ContainerRequest.Kind.APP))
            .toList();
    return new Pod(id, ordered, List.of(), false);
  }

  /** Takes {@code name} or {@code namespace/name}. */
  static String qualified(String key) {
    return key.contains("/") ? key : "default/" + key;
  }

  Pod with(Holding holding) {
    List<Holding> more = new ArrayList<>(holdings);
    more.add(holding);
    return new Pod(id, containers, List.copyOf(more), ended);
  }

  Pod afterItsEnd() {
    return new Pod(id, containers, List.of(), true);
  }
}
