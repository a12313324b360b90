package io.npukit.e2e.artifacts;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.cluster.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A Maven with a local repository of its own, and with that of the running build as its only
 * source. Maven's offline mode would not do, since the CycloneDX plugin then writes no SBOM.
 */
record IsolatedMaven(Path home) {
  private static final String SETTINGS =
      """
      <settings>
        <mirrors>
          <mirror>
            <id>outer-build</id>
            <mirrorOf>*</mirrorOf>
            <url>%s</url>
          </mirror>
        </mirrors>
      </settings>
      """;

  /** Stands first on the PATH, so that it also holds for the builds that a script starts. */
  private static final String LAUNCHER =
      """
      #!/bin/sh
      home=${0%/bin/mvn}
      PATH=${PATH#*:}
      exec mvn -s "$home/settings.xml" -gs "$home/settings.xml" \\
        "-Dmaven.repo.local=$home/repository" "$@"
      """;

  private static final String ADVICE =
      """
      A test's build needs an artifact that the outer build has not fetched. Maven names it below.
      Add it, or the plugin that needs it, to the profile "cluster" of e2e/pom.xml, and run with
      -Pcluster -am. If it is another version of a library's dependency, name that dependency in
      the library's pom.xml instead.
      """;

  static IsolatedMaven in(Path home) throws Exception {
    Path mirror = borrowThirdParties(home.resolve("mirror"));
    Files.writeString(home.resolve("settings.xml"), SETTINGS.formatted(mirror.toUri()));
    Path launcher = Files.createDirectories(home.resolve("bin")).resolve("mvn");
    Files.writeString(launcher, LAUNCHER);
    Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
    return new IsolatedMaven(home);
  }

  Path repository() {
    return home.resolve("repository");
  }

  /** Runs a command for which {@code mvn} is this Maven, and fails if an artifact is missing. */
  CommandResult run(Path folder, String... command) throws Exception {
    List<String> line = new ArrayList<>();
    line.add("PATH=" + home.resolve("bin") + ":" + System.getenv("PATH"));
    line.addAll(List.of(command));
    CommandResult outcome = Commands.run(folder, line.toArray(String[]::new));
    if (outcome.status() != 0 && outcome.output().contains(" in outer-build (file:")) {
      throw new AssertionError(ADVICE + outcome.output());
    }
    return outcome;
  }

  void succeed(Path folder, String... command) throws Exception {
    CommandResult outcome = run(folder, command);
    assertThat(outcome.status()).as("%s%n%s", String.join(" ", command), outcome.output()).isZero();
  }

  /** JUnit would warn of each link that leaves its temporary folder. This follows none. */
  void removeLinks() throws Exception {
    Commands.succeed(home, "rm", "-rf", "mirror");
  }

  /** Leaves out {@code io/npukit}, where an earlier installation could stand in for a lost file. */
  private static Path borrowThirdParties(Path mirror) throws Exception {
    // JUnit's own jar lies in org/junit/jupiter/junit-jupiter-api/VERSION.
    Path jar = Path.of(Test.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path users = jar.resolve("../".repeat(6)).normalize();
    link(users, mirror, Set.of("io", ".locks"));
    link(users.resolve("io"), mirror.resolve("io"), Set.of("npukit"));
    return mirror;
  }

  private static void link(Path from, Path to, Set<String> except) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(Files::isDirectory).toList()) {
        if (!except.contains(entry.getFileName().toString())) {
          Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
        }
      }
    }
  }
}
