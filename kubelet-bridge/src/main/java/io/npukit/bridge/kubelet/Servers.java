package io.npukit.bridge.kubelet;

import io.npukit.kubelet.Device;
import io.npukit.kubelet.DevicePlugin;
import io.npukit.kubelet.DevicePluginServer;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.kubelet.RegistrationStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server for each resource that has been offered since the start. {@link #show} and {@link
 * #close} must not overlap; the rest is thread-safe.
 */
final class Servers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Servers.class);

  /** The arbiter may block for a minute, and a refusal of its own says more than a timeout. */
  private static final Duration CORES_DEADLINE = Duration.ofSeconds(75);

  private final KubeletPaths paths;
  private final Map<DeviceNames, DevicePluginServer> servers = new ConcurrentHashMap<>();
  private final Map<DeviceNames, String> failures = new ConcurrentHashMap<>();

  Servers(KubeletPaths paths) {
    this.paths = paths;
  }

  /** Publishes these lists, and an empty one for every other resource. */
  void show(Map<DeviceNames, List<Device>> lists, Function<DeviceNames, DevicePlugin> plugins) {
    servers.forEach((names, server) -> server.publish(lists.getOrDefault(names, List.of())));
    failures.keySet().retainAll(lists.keySet());
    lists.forEach(
        (names, devices) -> {
          if (!servers.containsKey(names) && !failures.containsKey(names)) {
            start(names, plugins.apply(names), devices);
          }
        });
  }

  /** Returns why the kubelet lacks some resource. */
  Optional<String> problem() {
    return failures.values().stream()
        .findFirst()
        .or(
            () ->
                servers.values().stream()
                    .map(DevicePluginServer::status)
                    .filter(status -> status.state() != RegistrationStatus.State.REGISTERED)
                    .map(RegistrationStatus::detail)
                    .findFirst());
  }

  void registerAgain() {
    servers.values().forEach(DevicePluginServer::registerAgain);
  }

  /** Any one list makes the kubelet write its checkpoint, which covers all resources. */
  void resendOne() {
    servers.values().stream()
        .filter(server -> server.status().state() == RegistrationStatus.State.REGISTERED)
        .findFirst()
        .ifPresent(DevicePluginServer::resend);
  }

  @Override
  public void close() {
    servers.values().forEach(DevicePluginServer::close);
  }

  private void start(DeviceNames names, DevicePlugin plugin, List<Device> devices) {
    try {
      DevicePluginServer.Builder builder =
          DevicePluginServer.builder(names.resource(), names.socket(), plugin).paths(paths);
      if (names.form() == DeviceNames.Form.CORES) {
        builder.callDeadline(CORES_DEADLINE);
      }
      servers.put(names, builder.start(devices));
    } catch (IllegalArgumentException e) {
      LOG.error("Cannot serve the kubelet: {}", e.getMessage());
      failures.put(names, String.valueOf(e.getMessage()));
    }
  }
}
