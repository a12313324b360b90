package io.npukit.benchmarks.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import io.npukit.testkit.dcmi.SimulatedMachine;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostRootTest {
  @TempDir Path root;

  @Test
  void aRootIsRefusedWhileAKubeletAnswersThereButNotForItsDeadSocket() throws IOException {
    try (StandInKubelet kubelet = StandInKubelet.start(root)) {
      assertThatIOException().isThrownBy(this::claim).withMessageContaining("a kubelet answers");

      kubelet.stop();
      assertThat(kubelet.devicePlugins().resolve("kubelet.sock")).exists();
      // The listening socket closes a moment after stop() returns.
      await()
          .atMost(Duration.ofSeconds(60))
          .ignoreExceptionsInstanceOf(IOException.class)
          .until(() -> claim().path().equals(root.toRealPath()));
    }
  }

  @Test
  void aStoppedKubeletsCheckpointIsNeverOverwritten() throws IOException {
    Path folder = Files.createDirectories(root.resolve("var/lib/kubelet/device-plugins"));
    Path checkpoint = Files.writeString(folder.resolve("kubelet_internal_checkpoint"), "pods");

    assertThatIOException().isThrownBy(this::claim).withMessageContaining("record of its pods");
    assertThat(checkpoint).hasContent("pods");
  }

  @Test
  void aDeviceNodeThatIsNoPlainFileIsNeverOpened() throws IOException {
    Path dev = Files.createDirectory(root.resolve("dev"));
    Files.createSymbolicLink(dev.resolve("davinci3"), root.resolve("elsewhere"));

    assertThatIOException().isThrownBy(this::claim).withMessageContaining("davinci3");
  }

  @Test
  void closingDeletesATemporaryRootButKeepsTheUsersFiles() throws IOException {
    Path mine = Files.createFile(root.resolve("plugin"));
    claim().close();
    HostRoot temporary = HostRoot.createTemporary();
    Files.createDirectories(temporary.path().resolve("a/b"));
    temporary.close();

    assertThat(mine).exists();
    assertThat(temporary.path()).doesNotExist();
  }

  private HostRoot claim() throws IOException {
    return HostRoot.claim(root, SimulatedMachine.named("910-8"));
  }
}
