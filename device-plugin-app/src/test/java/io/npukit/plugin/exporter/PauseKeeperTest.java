package io.npukit.plugin.exporter;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.command.control.Answer;
import io.npukit.command.control.Connection;
import io.npukit.command.control.Messages;
import io.npukit.command.control.Order;
import io.npukit.command.control.Status;
import io.npukit.node.StoredPause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PauseKeeperTest {
  @TempDir Path root;

  @Test
  void aPauseThatComesWhileTheDriverLoadsFindsTheExporter() throws IOException {
    Path state = root.resolve("state");
    try (PauseKeeper keeper = new PauseKeeper(state, root, false, how -> {})) {
      assertThat(keeper.open()).isFalse();
      new StoredPause(state).set(true);
      Path socket = Connection.socketIn(Connection.exportersFolder(state));

      try (Connection client = Connection.to(socket, Duration.ofMinutes(1))) {
        client.write(Messages.write(Order.of(Order.Verb.STATUS)));
        keeper.start();

        assertThat(Messages.read(client.read(1 << 20), Answer.class).status().plugin().phase())
            .isEqualTo(Status.Phase.PAUSING);
      }
    }
  }

  @Test
  void aStateFolderThatItCreatesIsAsPrivateAsThePlugins() throws IOException {
    Path state = root.resolve("state");
    try (PauseKeeper keeper = new PauseKeeper(state, root, false, how -> {})) {
      keeper.open();
    }

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state)))
        .isEqualTo("rwx------");
  }
}
