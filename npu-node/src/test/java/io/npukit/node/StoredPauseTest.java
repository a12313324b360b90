package io.npukit.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredPauseTest {
  @TempDir Path folder;

  @Test
  void anOrderSetsADamagedFileAside() throws IOException {
    Files.writeString(folder.resolve("holds.json"), "{\"version\"");
    StoredPause pause = new StoredPause(folder);

    pause.set(true);

    assertThat(pause.isSet()).isTrue();
    assertThat(folder).isDirectoryContaining("glob:**/holds.json.unreadable-*");
  }
}
