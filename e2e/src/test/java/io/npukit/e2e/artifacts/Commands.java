package io.npukit.e2e.artifacts;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.Programs;
import io.npukit.testkit.cluster.CommandResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs git, Maven and scripts to their end. */
final class Commands {

  /** Keeps the user's hooks, signing and identity out of the tests' repositories. */
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "GIT_CONFIG_GLOBAL", "/dev/null",
          "GIT_AUTHOR_NAME", "test",
          "GIT_AUTHOR_EMAIL", "test@example.com",
          "GIT_COMMITTER_NAME", "test",
          "GIT_COMMITTER_EMAIL", "test@example.com",
          "JAVA_HOME", System.getProperty("java.home"));

  private Commands() {}

  static CommandResult run(Path folder, String... command) throws Exception {
    List<String> line = new ArrayList<>(List.of("env", "--chdir=" + folder));
    line.addAll(List.of(command));
    return Programs.run(line, ENVIRONMENT);
  }

  static String succeed(Path folder, String... command) throws Exception {
    CommandResult outcome = run(folder, command);
    assertThat(outcome.status()).as("%s%n%s", String.join(" ", command), outcome.output()).isZero();
    return outcome.output();
  }
}
