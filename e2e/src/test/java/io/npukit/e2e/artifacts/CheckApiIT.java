package io.npukit.e2e.artifacts;

import static io.npukit.e2e.artifacts.Commands.succeed;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.Checkout;
import io.npukit.testkit.cluster.CommandResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code scripts/check-api}, in a repository with our parent POM and a few tiny libraries. */
class CheckApiIT {
  private static final String METHOD = "public void first() {}";

  @TempDir static Path mavenHome;
  private static IsolatedMaven maven;

  @TempDir Path repository;

  @BeforeAll
  static void isolateMaven() throws Exception {
    maven = IsolatedMaven.in(mavenHome);
  }

  @AfterAll
  static void removeLinks() throws Exception {
    if (maven != null) {
      maven.removeLinks();
    }
  }

  @BeforeEach
  void copyTheScript() throws Exception {
    succeed(repository, "git", "init", "-q");
    succeed(
        Checkout.ROOT,
        "cp",
        "-r",
        "--parents",
        "scripts/check-api",
        "scripts/japicmp",
        "" + repository);
  }

  @Test
  void additionsAndChangesOutsideThePublicApiPassAndLeaveTheCheckoutAlone() throws Exception {
    library("grown", METHOD);
    type("grown", "grown.internal", METHOD);
    Path hidden = repository.resolve("grown/src/main/java/grown/Hidden.java");
    Files.writeString(hidden, "package grown; class Hidden { public static class Struct {} }");
    commit("grown");
    Files.writeString(hidden, "package grown; class Hidden {}");
    type("grown", "grown", METHOD + " public void second() {}");
    type("grown", "grown.internal", "");
    library("added", METHOD);
    modules("grown", "added");
    String before = status();

    CommandResult outcome = check("HEAD");

    assertThat(outcome.output()).contains("grown: compatible", "added: new");
    assertThat(outcome.status()).isZero();
    assertThat(status()).isEqualTo(before);
  }

  @Test
  void everyBreakIsNamedEvenIfItsPackageWasTakenOffTheList() throws Exception {
    library("shrunk", METHOD);
    library("throwing", METHOD);
    library("dropped", METHOD);
    commit("shrunk", "throwing", "dropped");
    type("shrunk", "shrunk", "");
    Files.writeString(repository.resolve("shrunk").resolve(Library.LIST), "");
    // Old binaries still link against this, but their sources no longer compile.
    type("throwing", "throwing", "public void first() throws java.io.IOException {}");
    succeed(repository, "rm", "-r", "dropped");
    modules("shrunk", "throwing");

    CommandResult outcome = check("HEAD");

    assertThat(outcome.output())
        .contains("shrunk.Api.first():METHOD_REMOVED", "shrunk: incompatible")
        .contains("METHOD_NOW_THROWS_CHECKED_EXCEPTION", "throwing: incompatible")
        .contains("dropped: removed");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void hidingAConstantIsABreak() throws Exception {
    library("shy", "public static final int LIMIT = 1;");
    library("secret", "public static final int LIMIT = 1;");
    commit("shy", "secret");
    type("shy", "shy", "static final int LIMIT = 1;");
    type("secret", "secret", "private static final int LIMIT = 1;");

    CommandResult outcome = check("HEAD");

    assertThat(outcome.output()).contains("LIMIT", "shy: incompatible", "secret: incompatible");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void anUnknownCommitIsAnErrorAndNotABreak() throws Exception {
    CommandResult outcome = check("v9");

    assertThat(outcome.output()).contains("v9 is no commit of this repository");
    assertThat(outcome.status()).isEqualTo(2);
  }

  @Test
  void aMisspeltPackageIsAnErrorSinceNothingWouldBeCompared() throws Exception {
    library("one", METHOD);
    commit("one");
    Files.writeString(repository.resolve("one").resolve(Library.LIST), "eno\n");

    CommandResult outcome = check("HEAD");

    assertThat(outcome.output()).contains("one/public-packages.txt lists eno");
    assertThat(outcome.status()).isEqualTo(2);
  }

  private CommandResult check(String commit) throws Exception {
    return maven.run(repository, "MAVEN_OPTS=-XX:TieredStopAtLevel=1", "scripts/check-api", commit);
  }

  private String status() throws Exception {
    return succeed(repository, "git", "status", "--porcelain", "--untracked-files=all");
  }

  private void library(String name, String members) throws Exception {
    type(name, name, members);
    Files.writeString(repository.resolve(name).resolve(Library.LIST), "# Public\n" + name + "\n");
    Files.writeString(
        repository.resolve(name).resolve("pom.xml"),
        """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <parent>
            <groupId>io.npukit</groupId>
            <artifactId>npukit-parent</artifactId>
            <version>%1$s</version>
          </parent>
          <artifactId>%2$s</artifactId>
          <properties><module.name>%2$s</module.name></properties>
        </project>
        """
            .formatted(Pom.projectVersion(), name));
  }

  private void type(String module, String inPackage, String members) throws Exception {
    Path folder = repository.resolve(module + "/src/main/java/" + inPackage.replace('.', '/'));
    Files.writeString(
        Files.createDirectories(folder).resolve("Api.java"),
        "package %s; public class Api { %s }".formatted(inPackage, members));
  }

  private void modules(String... names) throws Exception {
    String modules =
        Stream.of(names)
            .map("<module>%s</module>"::formatted)
            .collect(joining("", "<modules>", "</modules>"));
    Files.writeString(
        repository.resolve("pom.xml"),
        Files.readString(Checkout.ROOT.resolve("pom.xml"))
            .replaceFirst("(?s)<modules>.*?</modules>", modules));
  }

  private void commit(String... modules) throws Exception {
    modules(modules);
    succeed(repository, "git", "add", "--all");
    succeed(repository, "git", "commit", "-qm", "Release");
  }
}
