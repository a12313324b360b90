package io.npukit.examples.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When scripts/demo builds, in a tiny checkout whose Maven and Java only leave traces. */
class DemoScriptTest {
  @TempDir Path directory;
  private Path checkout;

  @BeforeEach
  void layOutACheckout() throws IOException {
    checkout = directory.resolve("my checkout");
    write("scripts/demo", Files.readString(Path.of("../scripts/demo")));
    write("pom.xml", "");
    write("module/pom.xml", "");
    write("module/src/main/A.java", "");
    write("distribution/target/npukit/bin/device-plugin", "");
    write("tools/bin/java", "#!/bin/sh\necho ran");
    write(
        "tools/bin/mvn", "#!/bin/sh\nmkdir -p examples/target; touch examples/target/examples.jar");
  }

  @Test
  void buildsAtFirstAndAgainOnlyAfterASourceChanged() throws Exception {
    assertThat(run(0)).contains("Building").endsWith("ran");
    assertThat(run(0)).isEqualTo("ran");

    Files.setLastModifiedTime(
        checkout.resolve("module/src/main/A.java"), FileTime.from(Instant.now().plusSeconds(60)));
    assertThat(run(0)).contains("Building").endsWith("ran");
  }

  @Test
  void aFailedBuildShowsMavensWordsAndRunsNothing() throws Exception {
    write("tools/bin/mvn", "#!/bin/sh\necho no compiler; exit 1");

    assertThat(run(1)).contains("no compiler", "the build failed").doesNotEndWith("ran");
  }

  @Test
  void aMissingJavaIsNamed() throws Exception {
    Files.delete(checkout.resolve("tools/bin/java"));

    assertThat(run(1)).contains("tools/bin/java", "JAVA_HOME");
  }

  private String run(int expectedStatus) throws Exception {
    Path tools = checkout.resolve("tools");
    Map<String, String> environment =
        Map.of("JAVA_HOME", tools.toString(), "PATH", tools + "/bin:" + System.getenv("PATH"));
    try (PluginProcess script =
        PluginProcess.start(List.of(checkout.resolve("scripts/demo").toString()), environment)) {
      assertThat(script.awaitExit(Duration.ofSeconds(60)))
          .as(script.output())
          .isEqualTo(expectedStatus);
      return script.output();
    }
  }

  private void write(String name, String text) throws IOException {
    Path file = checkout.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
