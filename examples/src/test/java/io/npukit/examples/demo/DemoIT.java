package io.npukit.examples.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String JAVA_HOME = System.getProperty("java.home");
  private static final String LAUNCHER = "../distribution/target/npukit/bin/device-plugin";

  @Test
  void theScriptPlacesPodsBreaksAndHealsAChipAndCleansUp(@TempDir Path tools) throws Exception {
    // A source with a date in the future must not start a build inside this one.
    Files.createSymbolicLink(tools.resolve("mvn"), Path.of("/bin/true"));
    Map<String, String> environment =
        Map.of("LC_ALL", "C", "JAVA_HOME", JAVA_HOME, "PATH", tools + ":" + System.getenv("PATH"));
    try (PluginProcess demo = PluginProcess.start(List.of("../scripts/demo"), environment)) {
      assertThat(demo.awaitExit(PATIENCE)).as(demo.output()).isZero();

      assertThat(demo.output())
          .matches("[ -~\n]+")
          .doesNotContain("WARNING")
          .containsSubsequence(
              "8 of 8",
              "+- ring 0",
              "+- ring 1",
              "Pod lab gets",
              "Pod tune gets",
              "Pod train gets",
              "is Unhealthy",
              "7 of 8",
              "BROKEN",
              "is Healthy",
              "8 of 8",
              "Pod serve gets",
              "exit status 0");
      assertThat(chips(demo, "lab")).hasSize(1);
      assertThat(chips(demo, "tune")).hasSize(2);
      assertThat(chips(demo, "train")).isIn(List.of(0, 1, 2, 3), List.of(4, 5, 6, 7));
      assertThat(demo.output())
          .contains("Ascend910-" + chips(demo, "serve").get(0) + " is Healthy");
      assertThat(hostRoot(demo)).doesNotExist();
    }
  }

  @Test
  void aDemoThatIsStoppedLeavesNoPluginAndNoFiles() throws Exception {
    try (PluginProcess demo = demo(LAUNCHER, "--terminal")) {
      demo.awaitLine("The kubelet sees", PATIENCE);
      List<ProcessHandle> children = ProcessHandle.of(demo.pid()).orElseThrow().children().toList();
      demo.signal(PluginProcess.Signal.TERM);
      demo.awaitExit(PATIENCE);

      assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
      assertThat(hostRoot(demo)).doesNotExist();
    }
  }

  @Test
  void aPluginThatExitsFailsTheDemoWithItsOutput() throws Exception {
    try (PluginProcess demo = demo("/bin/echo")) {
      assertThat(demo.awaitExit(PATIENCE)).isEqualTo(1);
      assertThat(demo.output()).contains("exited with status 0", "said:\n-simulate=910-8");
      assertThat(hostRoot(demo)).doesNotExist();
    }
  }

  private static PluginProcess demo(String... args) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(JAVA_HOME + "/bin/java", "-jar", "target/examples.jar"));
    command.addAll(List.of(args));
    return PluginProcess.start(command, Map.of("NO_COLOR", "1"));
  }

  private static List<Integer> chips(PluginProcess demo, String pod) throws Exception {
    return Pattern.compile("Ascend910-(\\d)")
        .matcher(demo.awaitLine("Pod " + pod + " gets", PATIENCE))
        .results()
        .map(match -> Integer.valueOf(match.group(1)))
        .toList();
  }

  private static Path hostRoot(PluginProcess demo) throws Exception {
    return Path.of(demo.awaitLine("-hostRoot=", PATIENCE).replaceFirst(".*-hostRoot=", ""));
  }
}
