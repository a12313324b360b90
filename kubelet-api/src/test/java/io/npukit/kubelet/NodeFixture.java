package io.npukit.kubelet;

import static org.awaitility.Awaitility.await;

import io.npukit.kubelet.RegistrationStatus.State;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A host root, and the means to start servers and kubelets in it that end with the test. */
abstract class NodeFixture {
  static final String RESOURCE = "example.com/widget";
  static final String SOCKET = "widget.sock";
  static final DevicePlugin ECHO = ids -> grant(String.join(",", ids));
  static final Duration NEVER = Duration.ofHours(1);

  /** Without periodic checks, so that a test passes only if an event woke the server. */
  static final Timing EVENTS_ONLY = new Timing(NEVER, NEVER, NEVER, Duration.ofMillis(20), NEVER);

  @TempDir Path root;
  private final Deque<AutoCloseable> started = new ArrayDeque<>();

  @AfterEach
  void closeAll() throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
  }

  <T extends AutoCloseable> T closing(T resource) {
    started.push(resource);
    return resource;
  }

  KubeletPaths paths() {
    return KubeletPaths.under(root);
  }

  Path socket() {
    return paths().devicePlugins().resolve(SOCKET);
  }

  StandInKubelet kubelet() throws IOException {
    return closing(StandInKubelet.start(root));
  }

  DevicePluginServer.Builder builder(DevicePlugin plugin) {
    return DevicePluginServer.builder(RESOURCE, SOCKET, plugin).paths(paths()).timing(EVENTS_ONLY);
  }

  DevicePluginServer serve(int count) {
    return closing(builder(ECHO).start(devices(count)));
  }

  /** Starts a server with four devices, and waits until both sides count it as registered. */
  DevicePluginServer connect(StandInKubelet kubelet, DevicePluginServer.Builder builder) {
    DevicePluginServer server = closing(builder.start(devices(4)));
    kubelet.awaitAllocatable(RESOURCE, 4);
    awaitState(server, State.REGISTERED);
    return server;
  }

  static List<Device> devices(int count) {
    return IntStream.range(0, count).mapToObj(i -> new Device("w" + i, true)).toList();
  }

  static ContainerGrant grant(String widgets) {
    return new ContainerGrant(
        Map.of("WIDGETS", widgets), List.of(), List.of(), Map.of(), List.of());
  }

  static ConditionFactory eventually() {
    return await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(60));
  }

  static void awaitState(DevicePluginServer server, State state) {
    eventually().until(server::status, status -> status.state() == state);
  }

  static RegistrationStatus awaitDetail(DevicePluginServer server, String part) {
    return eventually().until(server::status, status -> status.detail().contains(part));
  }
}
