package io.npukit.bridge.kubelet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.npukit.dcmi.SimulatedDriver;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClaimReaderTest {
  @Test
  void aCheckpointOverTheLimitIsRefusedAndNotTakenForOneWithoutOurClaims(@TempDir Path root)
      throws IOException {
    KubeletPaths paths = KubeletPaths.under(root);
    Files.createDirectories(root.resolve("var/lib/kubelet"));
    NodeSettings settings = NodeSettings.defaults().with(NodeSettings.Option.SIMULATED, true);
    try (LiveNode node =
        LiveNode.start(settings.withHostRoot(root), () -> SimulatedDriver.of("910-8"))) {
      ClaimReader reader = new ClaimReader(node, paths);

      Files.write(paths.draCheckpoint(), new byte[16 << 20]);
      assertThat(reader.readCheckpoint()).isTrue();

      Files.write(paths.draCheckpoint(), new byte[(16 << 20) + 1]);
      assertThatIOException()
          .isThrownBy(reader::readCheckpoint)
          .withMessageContaining("larger than 16 MiB");
    }
  }
}
