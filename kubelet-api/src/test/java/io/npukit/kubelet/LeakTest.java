package io.npukit.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.kubelet.StandInKubelet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LeakTest extends NodeFixture {
  @Test
  void twentyRestartsLeakNoThreadDescriptorOrFile() throws Exception {
    StandInKubelet kubelet = kubelet();
    PodResourcesClient client = closing(new PodResourcesClient(paths()));
    connect(kubelet, builder(ECHO));
    kubelet.admit("pod", RESOURCE, 1);
    client.list();
    long descriptors = descriptors();
    int threads = threadsBut(Set.of()).size();

    for (int round = 0; round < 20; round++) {
      kubelet.restart();
      kubelet.awaitAllocatable(RESOURCE, 4);
      assertThat(client.list()).hasSize(1);
    }

    eventually()
        .untilAsserted(
            () -> {
              assertThat(descriptors()).isLessThanOrEqualTo(descriptors);
              assertThat(threadsBut(Set.of())).hasSizeLessThanOrEqualTo(threads);
              assertThat(paths().devicePlugins().toFile().list())
                  .containsExactlyInAnyOrder("kubelet.sock", "kubelet_internal_checkpoint", SOCKET);
            });
  }

  @Test
  void allThreadsAreNamedDaemonsThatEndWithClose() throws Exception {
    StandInKubelet kubelet = kubelet();
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    PodResourcesClient client = closing(new PodResourcesClient(paths()));
    DevicePluginServer server = connect(kubelet, builder(ECHO));
    kubelet.admit("pod", RESOURCE, 1);
    client.list();

    assertThat(threadsBut(before))
        .isNotEmpty()
        .allMatch(Thread::isDaemon)
        .extracting(Thread::getName)
        .allMatch(name -> name.startsWith("npukit-") || name.equals("FileSystemWatchService"));

    client.close();
    server.close();
    assertThat(threadsBut(before)).allMatch(Thread::isDaemon);
    eventually().untilAsserted(() -> assertThat(threadsBut(before)).isEmpty());
  }

  private static List<Thread> threadsBut(Set<Thread> known) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !known.contains(thread) && !thread.getName().startsWith("stand-in-"))
        .toList();
  }

  private static long descriptors() throws IOException {
    try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
      return open.count();
    }
  }
}
