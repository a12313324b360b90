package io.npukit.e2e.artifacts;

import static io.npukit.e2e.artifacts.Commands.succeed;

import io.npukit.e2e.Checkout;
import java.nio.file.Path;

/** A clone of the checkout, after {@code mvn install} into a local repository of its own. */
record Installation(Path clonedTree, Path repository, String version) {
  static Installation in(Path folder, IsolatedMaven maven) throws Exception {
    Path origin = commitWorkingTree(folder);
    // The folder, umask, time zone and locale all differ from those of any likely build.
    // The benchmarks stay out, since a build with "-pl e2e -am" does not fetch JMH.
    maven.succeed(
        folder,
        "sh",
        "-c",
        """
        umask 077 && git clone -q "$1" 'a clone' && cd 'a clone' &&
        TZ=Pacific/Chatham LC_ALL=C JAVA_TOOL_OPTIONS='-Duser.language=tr -Duser.country=TR' \\
          exec mvn -B -ntp install -pl '!benchmarks' -DskipTests \\
          -Dmaven.test.skip -Dquick -Dspotless.check.skip
        """,
        "sh",
        origin.toUri().toString());
    return new Installation(folder.resolve("a clone"), maven.repository(), Pom.projectVersion());
  }

  /** Returns an installed file, given what follows the version in its name. */
  Path file(String artifact, String ending) {
    return repository.resolve(
        "io/npukit/%1$s/%2$s/%1$s-%2$s%3$s".formatted(artifact, version, ending));
  }

  /**
   * Commits the files that the running build saw, so that uncommitted changes count and the
   * checkout needs no {@code .git}.
   */
  private static Path commitWorkingTree(Path folder) throws Exception {
    Path origin = folder.resolve("origin.git");
    succeed(folder, "git", "init", "-q", "--bare", origin.toString());
    String gitDir = "--git-dir=" + origin;
    succeed(Checkout.ROOT, "git", gitDir, "--work-tree=.", "add", "--all");
    succeed(Checkout.ROOT, "git", gitDir, "--work-tree=.", "commit", "-qm", "Working tree");
    return origin;
  }
}
