package io.npukit.testkit.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkspaceTest {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final Duration INTERVAL = Duration.ofMillis(20);

  @Test
  void closingEndsTheServersAndRemovesTheFolder() {
    Path folder;
    String server;
    try (Workspace workspace = new Workspace("test")) {
      folder = workspace.resolve("");
      server = startServer(workspace);
      assertThat(isRunning(server)).isTrue();
    }
    assertThat(isRunning(server)).isFalse();
    assertThat(folder).doesNotExist();
  }

  @Test
  void aKilledJvmLeavesNoServerAndNoFolder() throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin/java").toString();
    Process jvm =
        new ProcessBuilder(
                java, "-cp", System.getProperty("java.class.path"), Owner.class.getName())
            .start();
    try {
      Path folder = Path.of(jvm.inputReader(UTF_8).readLine());
      String server = Files.readString(folder.resolve("server.log")).strip();
      assertThat(isRunning(server)).isTrue();

      // The handle only sends SIGKILL. The Process would also close the JVM's input.
      jvm.toHandle().destroyForcibly();

      await().atMost(TIMEOUT).until(() -> !isRunning(server) && !Files.exists(folder));
    } finally {
      jvm.destroyForcibly();
    }
  }

  @Test
  void aServerThatEndsFailsTheWaitAndLeavesTheEndOfItsLog() {
    try (Workspace workspace = new Workspace("test")) {
      workspace.serve("server", List.of("sh", "-c", "seq -f 'line %g.' 100000; exit 3"));

      assertThatThrownBy(() -> workspace.await("nothing", TIMEOUT, INTERVAL, () -> false))
          .hasMessage("server ended with status 3.");
      assertThat(workspace.logTails())
          .contains("server.log", "line 100000.")
          .doesNotContain("line 99900.");
    }
  }

  private static String startServer(Workspace workspace) {
    workspace.serve("server", List.of("sh", "-c", "echo $$; exec sleep 600"));
    workspace.await("its ID", TIMEOUT, INTERVAL, () -> workspace.read("server.log").endsWith("\n"));
    return workspace.read("server.log").strip();
  }

  // An orphan stays a zombie for as long as the machine's init leaves it one.
  private static boolean isRunning(String processId) {
    try {
      return !Files.readString(Path.of("/proc", processId, "stat")).contains(") Z ");
    } catch (IOException gone) {
      return false;
    }
  }

  /** Starts a server, prints its workspace and waits to be killed. */
  static final class Owner {
    private Owner() {}

    public static void main(String[] arguments) throws IOException {
      try (Workspace workspace = new Workspace("test")) {
        startServer(workspace);
        System.out.println(workspace.resolve(""));
        System.in.readAllBytes();
      }
    }
  }
}
