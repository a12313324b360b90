package io.npukit.benchmarks.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.benchmarks.BenchmarkJar;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the jar with tiny counts. It checks that there are figures, never how good they are. */
class PluginBenchmarkIT {
  private static final String TINY =
      "--starts=1 --allocations=10 --idle-seconds=1 --faults=3 --phase-millis=10";

  @Test
  void reportsEveryFigureForThePackagedPlugin() throws Exception {
    String positive = " \\| (?!0\\.0+ )[\\d,.]+ ";
    String both = positive + "ms" + positive + "ms";

    assertThat(run(0, TINY).replaceAll(" +", " "))
        .containsPattern("Driver fault to the kubelet, median \\| 3" + positive + "ms")
        .containsPattern("Driver fault, 99th percentile \\| 3" + positive + "ms")
        .containsPattern("first device list, median \\| 1" + both)
        .containsPattern("sealed KubeConfig \\| 1" + both)
        .containsPattern("Volcano and metrics \\| 1" + both)
        .containsPattern("DRA, until registered \\| 1" + both)
        .containsPattern("First Allocate, a second later, median \\| 1" + both)
        .containsPattern("Later Allocate, median \\| 9" + both)
        .containsPattern("after 10 Allocate calls \\| 1" + positive + "MiB" + positive + "MiB")
        .containsPattern("Idle CPU over 1 s, of one core \\| 1 \\| [\\d.]+ %");
  }

  @Test
  void measuresAnotherCommandWhosePathsAreFixed(@TempDir Path root) throws Exception {
    String output =
        run(
            0,
            TINY,
            "--host-root=" + root,
            "--",
            "../distribution/target/npukit/bin/device-plugin",
            "-hostRoot=" + root,
            "-trustOwner=" + Files.getAttribute(root, "unix:uid"));

    assertThat(output).contains("Command: ../distribution", "Driver fault to the kubelet");
    assertThat(root.resolve("var/log/mindx-dl/devicePlugin/devicePlugin.log")).isNotEmptyFile();
  }

  @Test
  void aCommandThatExitsGivesItsOutputAndNoFigures() throws Exception {
    String script = "ls {root}/dev/davinci7 {driver}/libdcmi.so && exit 7";

    assertThat(run(1, "--", "/bin/sh", "-c", script))
        .contains("exited with status 7", "/libdcmi.so")
        .doesNotContain("Figure");
  }

  @Test
  void aCommandThatNeverRegistersIsGivenUp() throws Exception {
    assertThat(run(1, "--timeout-seconds=1 --", "/bin/sh", "-c", "exec sleep 600", "{root}"))
        .contains("no list with 8 healthy huawei.com/Ascend910 within 1 s");
  }

  @Test
  void badCountsAndACommandWithoutARootAreRefusedTogether() throws Exception {
    assertThat(run(2, "--faults=0 --starts=1001 -- /bin/true"))
        .contains("--faults=0", "--starts=1001", "Pass it {root}");
  }

  private static String run(int expectedStatus, String options, String... more) throws Exception {
    return BenchmarkJar.run(expectedStatus, "plugin " + options, more);
  }
}
