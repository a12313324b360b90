package io.npukit.examples.extender;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.volcano.DeviceType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The whole chips that a pod asks for.
 *
 * @param containers those that ask for any, in the order in which the kubelet serves them
 */
record Demand(DeviceType type, List<Demand.Container> containers) {
  /** More than any machine has. It stands for every count that is too large or cannot be read. */
  private static final int TOO_MANY = 999;

  private static final Pattern COUNT = Pattern.compile("[0-9]{1,3}");

  /**
   * One container's share.
   *
   * @param passesOn whether it ends before the next one starts, which then inherits its chips
   */
  record Container(int chips, boolean passesOn) {}

  Demand {
    containers = List.copyOf(containers);
  }

  /** Returns what a pod asks of the first of the types that it names, since a node has only one. */
  static Optional<Demand> of(JsonObject pod, List<DeviceType> types) {
    for (DeviceType type : types) {
      List<Container> containers = new ArrayList<>();
      for (JsonElement init : KubeJson.items(pod, "spec", "initContainers")) {
        boolean sidecar = KubeJson.text(init, "restartPolicy").equals("Always");
        containers.add(new Container(count(init, type), !sidecar));
      }
      for (JsonElement app : KubeJson.items(pod, "spec", "containers")) {
        containers.add(new Container(count(app, type), false));
      }
      containers.removeIf(container -> container.chips() == 0);
      if (!containers.isEmpty()) {
        return Optional.of(new Demand(type, containers));
      }
    }
    return Optional.empty();
  }

  /** The API server demands a limit for such a resource, and writes a whole number plainly. */
  private static int count(JsonElement container, DeviceType type) {
    String limit = KubeJson.text(container, "resources", "limits", type.resource());
    if (limit.isEmpty()) {
      return 0;
    }
    return COUNT.matcher(limit).matches() ? Integer.parseInt(limit) : TOO_MANY;
  }

  /** Returns how many chips the pod holds while it lives. */
  int chips() {
    int kept = 0;
    int most = 0;
    for (Container container : containers) {
      most = Math.max(most, kept + container.chips());
      kept += container.passesOn() ? 0 : container.chips();
    }
    return most;
  }

  int largestContainer() {
    return containers.stream().mapToInt(Container::chips).max().orElseThrow();
  }
}
