package io.npukit.plugin.control;

import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.command.control.Status;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.kubelet.PodDevices;
import io.npukit.kubelet.PodResourcesClient;
import io.npukit.node.ledger.Ledger;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.slf4j.LoggerFactory;

/** Asks the kubelet which pods have NPUs. It needs no driver, so a paused plugin can tell too. */
public final class KubeletPods {
  /** In a paused process this is the first use of gRPC, which is slow under a CPU limit. */
  private static final Duration DEADLINE = Duration.ofSeconds(15);

  private KubeletPods() {}

  /** Returns the pods in order of name; empty if the kubelet does not tell. */
  public static Optional<List<Status.Pod>> read(Path hostRoot) {
    Map<String, Set<String>> devices = new TreeMap<>();
    try (PodResourcesClient client =
        new PodResourcesClient(KubeletPaths.under(hostRoot), DEADLINE)) {
      for (PodDevices pod : client.listPods()) {
        Set<String> ids = new TreeSet<>();
        pod.devices().stream()
            .filter(entry -> entry.resourceName().startsWith("huawei.com/"))
            .forEach(entry -> ids.addAll(entry.deviceIds()));
        pod.claimDevices().stream()
            .filter(entry -> entry.driver().equals(ClaimNames.DRIVER))
            .forEach(entry -> ids.add(entry.device()));
        if (!ids.isEmpty()) {
          devices
              .computeIfAbsent(pod.namespace() + "/" + pod.name(), name -> new TreeSet<>())
              .addAll(ids);
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      LoggerFactory.getLogger(KubeletPods.class).debug("No pods to show: {}", e.getMessage());
      return Optional.empty();
    }
    return Optional.of(
        devices.entrySet().stream()
            .map(pod -> new Status.Pod(pod.getKey(), List.copyOf(pod.getValue())))
            .toList());
  }

  /** Adds the pods that only the ledger names, such as those still in an init container. */
  static List<Status.Pod> withLedger(List<Status.Pod> listed, Ledger ledger) {
    Map<String, Status.Pod> pods = new TreeMap<>();
    ledger.grants().stream()
        .flatMap(grant -> grant.pod().stream())
        .forEach(name -> pods.put(name.toString(), new Status.Pod(name.toString(), List.of())));
    listed.forEach(pod -> pods.put(pod.name(), pod));
    return List.copyOf(pods.values());
  }
}
