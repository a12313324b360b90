package io.npukit.e2e.plugin;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Where the plugin's classes come from, as the JVM tells it. */
class ClassArchiveIT {
  private static final String ARCHIVE = "shared objects file";
  private static final String MAIN = "io.npukit.plugin.Main";

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  @BeforeEach
  void logClasses() throws IOException {
    rig.node("910-8").environment.put("JAVA_OPTS", "-Xlog:class+load:file=" + folder + "/loaded");
  }

  @Test
  void aStandalonePluginStartsFromItsArchiveAndLoadsNoApiClient() throws Exception {
    serve(Rig.LAUNCHER);

    assertThat(List.of(MAIN, "com.sun.jna.Native", "io.grpc.internal.ServerImpl"))
        .allSatisfy(name -> assertThat(sourceOf(name)).isEqualTo(ARCHIVE));
    assertThat(Files.readString(folder.resolve("loaded"))).doesNotContain("okhttp3.", "snakeyaml");
  }

  @Test
  void aPluginThatMayUseTheApiServerGetsTheLargerArchive() throws Exception {
    rig.environment.put("NODE_NAME", "node1");
    serve(Rig.LAUNCHER);

    assertThat(sourceOf("io.npukit.kube.Credentials")).isEqualTo(ARCHIVE);
  }

  @Test
  void aCopyWithNewTimesKeepsTheJdksArchiveAndGetsOursBackFromTheScript() throws Exception {
    Path copy = folder.resolve("a copy");
    run("cp", "-r", Path.of(Rig.LAUNCHER).resolve("../..").normalize().toString(), copy.toString());

    serve(copy + "/bin/device-plugin");
    assertThat(sourceOf("java.lang.Object")).isEqualTo(ARCHIVE);
    assertThat(sourceOf(MAIN)).endsWith("device-plugin.jar");

    run(copy + "/libexec/archive-classes");
    serve(copy + "/bin/device-plugin");
    assertThat(sourceOf(MAIN)).isEqualTo(ARCHIVE);
  }

  private void serve(String launcher) throws Exception {
    try (PluginProcess plugin = rig.start(List.of(launcher))) {
      plugin.awaitLine("Registered with the kubelet", PATIENCE);
      rig.kubelet.awaitAllocatable(NPU, 8);
    }
  }

  private String sourceOf(String className) throws IOException {
    String marker = "] " + className + " source: ";
    return Files.readAllLines(folder.resolve("loaded")).stream()
        .filter(line -> line.contains(marker))
        .map(line -> line.substring(line.indexOf(marker) + marker.length()))
        .findFirst()
        .orElse("not loaded");
  }

  private static void run(String... command) throws Exception {
    try (PluginProcess process = PluginProcess.start(List.of(command), Map.of())) {
      assertThat(process.awaitExit(PATIENCE.multipliedBy(3))).as(process.output()).isZero();
    }
  }
}
