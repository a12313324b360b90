package io.npukit.examples.extender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.npukit.dcmi.SimulatedDriver;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.node.NodeSnapshot;
import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedMachine;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dnpukit.episodes=N} runs more of them. */
class RandomBurstsTest {
  private static final int EPISODES = Integer.getInteger("npukit.episodes", 15);

  static Stream<Arguments> workloads() {
    return Stream.of(
        arguments(Model.RINGS, "1,1,2,2,4,8,1 2,init:1 2,init:2 4,init:4 2,sidecar:1 2"),
        arguments(Model.BOX16, "1,2,2,3,3,4,5,6,10,2 3,init:2 5,init:4 2 1"),
        arguments(Model.A3, "1,1,1,2,2,4,6,1 2,init:1 2,init:4 2"),
        arguments(Model.DUO, "1,1,2,2,3,4,1 2,init:1 2"),
        arguments(Model.CARDS, "1,2,2,3,3,4,5,2 3,init:1 3"));
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void noPodGetsAnIllegalSetThoughSomeWouldByCountingAlone(
      Model model, String pods, @TempDir Path root) throws Exception {
    NodeSnapshot plugin = survey(model, root);
    List<String> shapes = List.of(pods.split(",", -1));
    int admitted = 0;
    int boundBehindOthers = 0;

    for (int seed = 1; seed <= EPISODES; seed++) {
      Episode episode = new Episode(model, plugin, shapes, true, seed).run();
      assertThat(episode.illegal).as("seed %d", seed).isEmpty();
      admitted += episode.admitted;
      boundBehindOthers += episode.boundBehindOthers;
    }

    assertThat(admitted).isGreaterThan(10 * EPISODES);
    assertThat(boundBehindOthers).isGreaterThan(EPISODES);
    assertThat(
            IntStream.rangeClosed(1, EPISODES)
                .anyMatch(
                    seed ->
                        !new Episode(model, plugin, shapes, false, seed).run().illegal.isEmpty()))
        .isTrue();
  }

  /** Returns the plugin's view of a healthy node, with the NUMA nodes that the extender lacks. */
  private static NodeSnapshot survey(Model model, Path root) throws Exception {
    SimulatedHost.layOut(root, SimulatedMachine.named(model.machine()));
    NodeSettings settings =
        NodeSettings.defaults()
            .withHostRoot(root)
            .withStateDir(root.resolve("state"))
            .with(NodeSettings.Option.SIMULATED, true);
    try (LiveNode node = LiveNode.start(settings, () -> SimulatedDriver.of(model.machine()))) {
      node.awaitSurvey();
      // The simulated A3 has none.
      assertThat(node.snapshot().chips().get(0).numaNode().isEmpty())
          .isEqualTo(model.equals(Model.A3));
      return node.snapshot();
    }
  }
}
