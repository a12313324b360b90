package io.npukit.testkit.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.npukit.testkit.plugin.PluginProcess.Signal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class PluginProcessTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @Test
  void passesTheEnvironmentAndCollectsBothStreamsAndTheStatus() throws Exception {
    try (PluginProcess plugin = shell("echo \"$WORD\"; printf err >&2; exit 3")) {
      assertThat(plugin.awaitExit(PATIENCE)).isEqualTo(3);
      assertThat(plugin.lines()).containsExactly("a b", "err");
      assertThatIOException().isThrownBy(plugin::residentBytes).withMessageContaining("status 3");
      assertThatIOException().isThrownBy(() -> plugin.signal(Signal.TERM));
    }
  }

  @Test
  void waitingForALineEndsWithTheOutputAndShowsIt() throws Exception {
    try (PluginProcess plugin = shell("echo no driver")) {
      assertThatThrownBy(() -> plugin.awaitLine("ready", PATIENCE))
          .isInstanceOf(TimeoutException.class)
          .hasMessageContainingAll("ready", "before its output ended", "no driver");
    }
  }

  @Test
  void waitsTimeOutWhileTheChildRuns() throws Exception {
    try (PluginProcess plugin = shell("exec sleep 600")) {
      Duration brief = Duration.ofMillis(20);
      assertThatThrownBy(() -> plugin.awaitLine("ready", brief)).hasMessageContaining("20 ms");
      assertThatThrownBy(() -> plugin.awaitExit(brief)).isInstanceOf(TimeoutException.class);
    }
  }

  @Test
  void deliversTheSignalThatWasAskedFor() throws Exception {
    try (PluginProcess plugin =
        shell("trap 'echo caught' TERM; echo ready; while :; do sleep 0.05; done")) {
      plugin.awaitLine("ready", PATIENCE);
      plugin.signal(Signal.TERM);
      plugin.awaitLine("caught", PATIENCE);
      plugin.signal(Signal.KILL);

      assertThat(plugin.awaitExit(PATIENCE)).isEqualTo(137);
    }
  }

  @Test
  void memoryAndCpuIncludeDescendants() throws Exception {
    try (PluginProcess plugin =
        shell("(big=$(printf %8000000s x); echo ready; while :; do :; done) & wait")) {
      plugin.awaitLine("ready", PATIENCE);

      assertThat(plugin.residentBytes()).isBetween(8_000_000L, 200_000_000L);
      await().atMost(PATIENCE).until(() -> plugin.cpuTime().toMillis() >= 50);
    }
  }

  @Test
  void closeAlsoEndsADescendantThatIgnoresSigterm() throws Exception {
    PluginProcess plugin = shell("sh -c 'trap \"\" TERM; echo $$; exec sleep 600' & wait");
    String descendant;
    try (plugin) {
      descendant = plugin.awaitLine(line -> line.matches("\\d+"), PATIENCE);
    }

    assertThat(plugin.isAlive()).isFalse();
    await().atMost(PATIENCE).until(() -> hasEnded(descendant));
  }

  /** An orphan stays a zombie where process 1 does not reap. */
  private static boolean hasEnded(String pid) {
    try {
      return Files.readString(Path.of("/proc", pid, "stat")).contains(") Z ");
    } catch (IOException gone) {
      return true;
    }
  }

  private static PluginProcess shell(String script) throws IOException {
    return PluginProcess.start(List.of("/bin/sh", "-c", script), Map.of("WORD", "a b"));
  }
}
