package io.npukit.bridge.volcano;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.Token;
import io.npukit.volcano.PodAnnotations;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class PodMarksTest {
  @Test
  @Timeout(60)
  void aPodThatIsBeingDeletedIsNotPatched(@TempDir Path root) throws Exception {
    SimulatedPod pod =
        new SimulatedPod(
            "uid", "job", List.of(new BoundPod.Container("main", BoundPod.Kind.APP, 1)));
    NodeSettings settings =
        NodeSettings.defaults().withHostRoot(root).with(NodeSettings.Option.SIMULATED, true);
    try (LiveNode node = LiveNode.start(settings, () -> SimulatedDriver.of("910-8"))) {
      node.awaitSurvey();
      node.grant(
          new Grant(
              Optional.of(new Owner(pod.uid, "main")),
              Optional.of(pod.name),
              Grant.namesakes(List.of(new Token(new PhysicalId(2))))));
      PodMarks marks =
          new PodMarks(
              node.snapshot(),
              SimulatedPlugin.TYPE,
              Optional.empty(),
              PublishSettings.ServerId.NODE_IP);
      assertThat(marks.changes(pod.object())).containsEntry(PodAnnotations.REAL, "Ascend910-2");

      pod.deleting = true;

      assertThat(marks.changes(pod.object())).isEmpty();
    }
  }
}
