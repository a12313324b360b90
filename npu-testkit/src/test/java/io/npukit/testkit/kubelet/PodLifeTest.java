package io.npukit.testkit.kubelet;

import static io.grpc.MethodDescriptor.MethodType.UNARY;
import static io.npukit.testkit.kubelet.ContainerRequest.app;
import static io.npukit.testkit.kubelet.ContainerRequest.init;
import static io.npukit.testkit.kubelet.ContainerRequest.plain;
import static io.npukit.testkit.kubelet.ContainerRequest.sidecar;
import static io.npukit.testkit.kubelet.FakePlugin.RESOURCE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What pod resources and the checkpoint say of a pod, from its admission to its deletion. */
class PodLifeTest {
  private static final PodId JOB = new PodId("team", "job", "uid-of-job");
  private static final List<ContainerRequest> ONE = List.of(app("main", RESOURCE, 1));

  @TempDir Path root;
  private final Network network = new Network();
  private StandInKubelet kubelet;
  private FakePlugin plugin;

  @AfterEach
  void closeAll() {
    kubelet.close();
    plugin.close();
    network.close();
  }

  @Test
  void thePodBeingAdmittedIsListedWithTheDevicesOfItsEarlierContainers() throws Exception {
    start(StandInKubelet.builder(root));
    kubelet.admit("web", List.of(plain("nginx")));
    List<String> seen = new CopyOnWriteArrayList<>();
    plugin.duringCalls = () -> seen.add(listed("v1"));

    kubelet.admit(JOB, List.of(app("x", RESOURCE, 1), plain("log"), app("y", RESOURCE, 1)));

    String before = "default/web nginx[] team/job x[] log[] y[]";
    String between = "default/web nginx[] team/job x[d] log[] y[]";
    assertThat(seen).containsExactly(before, before, between, between);
  }

  @Test
  void aSidecarKeepsItsDevicesAndOnlyV1ListsIt() throws Exception {
    start(StandInKubelet.builder(root));

    kubelet.admit(
        JOB,
        List.of(
            app("main", RESOURCE, 1), init("setup", RESOURCE, 1), sidecar("side", RESOURCE, 1)));

    assertThat(listed("v1")).isEqualTo("team/job side[d] main[c]");
    assertThat(listed("v1alpha1")).isEqualTo("team/job main[c]");
  }

  @Test
  void ignoringThePreferenceTakesTheFavouritesAndThenTheHighestIds() throws Exception {
    start(StandInKubelet.builder(root));
    plugin.preference = List.of("b");
    kubelet.ignorePreferences("a", "e");

    assertThat(kubelet.admit("first", RESOURCE, 2).deviceIds()).containsExactly("a", "d");
    kubelet.followPreferences();
    assertThat(kubelet.admit("second", RESOURCE, 1).deviceIds()).containsExactly("b");
  }

  @Test
  void anEndedPodLeavesTheListAtOnceAndTheCheckpointAtTheNextAllocation() throws Exception {
    start(StandInKubelet.builder(root));
    kubelet.admit(JOB, ONE);

    kubelet.finish(JOB.key());

    assertThat(listed("v1")).isEmpty();
    assertThat(checkpoint()).contains(JOB.uid());
    kubelet.admit("next", RESOURCE, 4);
    assertThat(checkpoint()).doesNotContain(JOB.uid());
  }

  @Test
  void anOlderKubeletListsFinishedAndRejectedPodsUntilTheyAreDeleted() throws Exception {
    start(StandInKubelet.builder(root).listEndedPods());
    kubelet.admit(JOB, ONE);
    kubelet.finish(JOB.key());
    assertThatThrownBy(() -> kubelet.admit("greedy", RESOURCE, 5))
        .isInstanceOf(AdmissionException.class);

    assertThat(listed("v1")).isEqualTo("team/job main[] default/greedy main[]");
    kubelet.release(JOB.key());
    assertThat(listed("v1")).isEqualTo("default/greedy main[]");
  }

  @Test
  void aSeededPodHoldsItsIdsAndItsAnswerIsInTheCheckpoint() throws Exception {
    start(StandInKubelet.builder(root));

    kubelet.seed(JOB, ONE, Map.of("main", Allocation.ofEnv(List.of("d"), Map.of("K", "v"))));

    assertThat(plugin.calls).doesNotContain("Allocate");
    assertThat(listed("v1")).isEqualTo("team/job main[d]");
    byte[] envs = HexFormat.of().parseHex("0a060a014b120176");
    assertThat(checkpoint()).contains(JOB.uid(), Base64.getEncoder().encodeToString(envs));
    assertThat(kubelet.admit("next", RESOURCE, 1).deviceIds()).containsExactly("c");
  }

  @Test
  void withoutItsCheckpointItKnowsNoPodAndAdmitsTheSameOneAgain() throws Exception {
    start(StandInKubelet.builder(root));
    kubelet.admit(JOB, ONE);

    kubelet.restartWithoutCheckpoint();

    assertThat(kubelet.checkpointFile()).doesNotExist();
    assertThat(listed("v1")).isEmpty();
    plugin.close();
    connect();
    assertThat(kubelet.admit(JOB, ONE).get("main").deviceIds()).containsExactly("d");
  }

  private void start(StandInKubelet.Builder builder) throws IOException {
    kubelet = builder.start();
    kubelet.ignorePreferences();
    connect();
  }

  private void connect() throws IOException {
    plugin =
        new FakePlugin(kubelet.devicePlugins().resolve("w.sock"), new PluginOptions(false, true));
    plugin.register("v1beta1", RESOURCE);
    kubelet.awaitAllocatable(RESOURCE, 4);
  }

  private String checkpoint() throws IOException {
    return Files.readString(kubelet.checkpointFile());
  }

  private String listed(String version) {
    ManagedChannel channel = network.dial(kubelet.podResourcesSocket(), "localhost");
    try {
      byte[] answer =
          ClientCalls.blockingUnaryCall(
              channel,
              Network.method(UNARY, version + ".PodResourcesLister/List"),
              CallOptions.DEFAULT.withDeadlineAfter(60, SECONDS),
              new byte[0]);
      List<String> words = new ArrayList<>();
      for (Fields pod : new Fields(answer).messages(1)) {
        words.add(pod.string(2) + "/" + pod.string(1));
        for (Fields container : pod.messages(3)) {
          List<String> ids = container.messages(2).stream().map(each -> each.string(2)).toList();
          words.add(container.string(1) + ids);
        }
      }
      return String.join(" ", words);
    } finally {
      channel.shutdownNow();
    }
  }
}
