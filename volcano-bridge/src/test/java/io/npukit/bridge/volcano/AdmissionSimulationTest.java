package io.npukit.bridge.volcano;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.bridge.volcano.SimulatedCluster.Trouble;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.node.NodeSnapshot;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs pods through a model of a cluster. No chip may go to two pods or be published free while in
 * use, a pod gets the chips that it claims, a good claim is never refused, and nothing is withheld
 * once the node is empty. A failure names its seed and the last events.
 */
class AdmissionSimulationTest {
  private static final int SEEDS = Integer.getInteger("simulation.seeds", 8);
  private static final int STEPS = 500;

  private static NodeSnapshot hardware;

  @BeforeAll
  @Timeout(60)
  static void survey(@TempDir Path root) throws InterruptedException {
    NodeSettings settings =
        NodeSettings.defaults().withHostRoot(root).with(NodeSettings.Option.SIMULATED, true);
    try (LiveNode node = LiveNode.start(settings, () -> SimulatedDriver.of("910-8"))) {
      node.awaitSurvey();
      hardware = node.snapshot();
    }
  }

  static Stream<Set<Trouble>> troubles() {
    return Stream.of(
        EnumSet.of(Trouble.NONE),
        EnumSet.of(Trouble.ALIASES, Trouble.PLUGIN_RESTARTS, Trouble.REJECTIONS),
        EnumSet.of(Trouble.ALIASES, Trouble.LOST_LEDGER, Trouble.OTHER_SCHEDULERS),
        EnumSet.of(Trouble.ALIASES, Trouble.PLUGIN_RESTARTS, Trouble.UNREADABLE_CHECKPOINT),
        EnumSet.of(Trouble.REUSED_NAMES, Trouble.PLUGIN_RESTARTS),
        EnumSet.of(Trouble.COPIED_CLAIMS, Trouble.OTHER_SCHEDULERS),
        EnumSet.of(Trouble.STATIC_PODS, Trouble.ALIASES),
        EnumSet.of(Trouble.STATIC_PODS, Trouble.ALIASES, Trouble.LOST_LEDGER),
        EnumSet.of(Trouble.STATIC_PODS, Trouble.ALIASES, Trouble.REJECTIONS),
        EnumSet.of(Trouble.LOST_CHECKPOINT),
        EnumSet.of(Trouble.LOST_ANSWERS),
        EnumSet.of(Trouble.LOST_ANSWERS, Trouble.ALIASES),
        EnumSet.of(Trouble.NO_POD_RESOURCES),
        EnumSet.of(Trouble.LATE_KUBELET, Trouble.REJECTIONS),
        EnumSet.of(Trouble.SHORT_LIVES));
  }

  @ParameterizedTest
  @MethodSource("troubles")
  void noChipGoesToTheWrongPod(Set<Trouble> troubles) {
    int served = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      served += new SimulatedCluster(hardware, troubles, seed).run(STEPS);
    }
    assertThat(served).as("pods that got chips").isGreaterThan(SEEDS * STEPS / 50);
  }
}
