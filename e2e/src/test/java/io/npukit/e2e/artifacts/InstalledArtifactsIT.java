package io.npukit.e2e.artifacts;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.npukit.e2e.Checkout;
import io.npukit.e2e.artifacts.Consumer.Linking;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code mvn install} in a clone gives to a project outside the checkout. */
class InstalledArtifactsIT {
  private static final String LIBRARIES = "io.npukit.e2e.artifacts.Library#all";
  private static final String JAVA = System.getProperty("java.home") + "/bin/java";

  @TempDir static Path folder;
  private static IsolatedMaven maven;
  private static Installation installation;
  private static Consumer consumer;
  private static ControlPlane plane;

  @RegisterExtension final Rig rig = new Rig();

  @BeforeAll
  static void install() throws Exception {
    maven = IsolatedMaven.in(folder.resolve("maven"));
    installation = Installation.in(folder, maven);
    consumer = Consumer.compile(folder.resolve("consumer"), installation, maven);
    plane = ControlPlane.start();
  }

  @AfterAll
  static void stop() throws Exception {
    if (plane != null) {
      plane.close();
    }
    if (maven != null) {
      maven.removeLinks();
    }
  }

  @Test
  void theBomManagesOurLibrariesAndNothingElse() throws Exception {
    Path bom = installation.file("npukit-bom", ".pom");

    assertThat(Pom.values(bom, "/project/parent")).isEmpty();
    assertThat(Pom.values(bom, "//dependency/groupId")).containsOnly("io.npukit");
    assertThat(Pom.values(bom, "//dependency/artifactId"))
        .containsExactlyInAnyOrderElementsOf(Library.names());
  }

  @Test
  void theAllocatorPullsInNothingElse() throws Exception {
    assertThat(consumer.jars("npu-allocator"))
        .containsExactly(installation.file("npu-allocator", ".jar"));
  }

  @ParameterizedTest
  @MethodSource(LIBRARIES)
  void aUserResolvesExactlyWhatOurBuildDidAndTheSbomLists(Library library) throws Exception {
    assertThat(consumer.jars(library.name()).stream().skip(1).map(jar -> "" + jar.getFileName()))
        .as("Where versions differ, name the dependency in %s/pom.xml", library.name())
        .containsExactlyInAnyOrderElementsOf(
            jarsIn(installation.file(library.name(), "-cyclonedx.json")));
  }

  @ParameterizedTest
  @MethodSource(LIBRARIES)
  void aLibraryComesWithItsLicenseSourcesAndJavadoc(Library library) throws Exception {
    Path jar = installation.file(library.name(), ".jar");
    List<String> sources = entries(installation.file(library.name(), "-sources.jar"));
    List<String> pages = entries(installation.file(library.name(), "-javadoc.jar"));

    assertThat(entries(jar)).contains("META-INF/LICENSE", "META-INF/NOTICE");
    assertThat(sources).contains("META-INF/LICENSE", "META-INF/NOTICE");
    assertThat(pages).noneMatch(page -> page.contains("/wire/"));
    assertThat(moduleOf(library).packages())
        .isNotEmpty()
        .allSatisfy(
            name -> {
              String path = name.replace('.', '/');
              assertThat(sources).contains(path + "/package-info.java");
              if (!name.endsWith(".wire")) {
                assertThat(pages).contains(path + "/package-summary.html");
              }
            });
  }

  @ParameterizedTest
  @MethodSource(LIBRARIES)
  void theDocsGiveTheModuleNameAndThePublicPackages(Library library) throws Exception {
    ModuleDescriptor module = moduleOf(library);
    List<String> packages = library.publicPackages();
    String listed =
        packages.isEmpty() ? "None" : packages.stream().collect(joining("`, `", "`", "`"));

    assertThat(module.packages()).containsAll(packages);
    assertThat(Files.readString(Checkout.ROOT.resolve("docs/libraries.md")))
        .contains("| `%s` | `%s` | %s |".formatted(library.name(), module.name(), listed));
  }

  @ParameterizedTest
  @ValueSource(strings = {"device-plugin-app/target/device-plugin", "npu-cli/target/npukit"})
  void aRunnableJarHasOurLicenseAndAnSbomWithoutTestParts(String name) throws Exception {
    assertThat(entries(installation.clonedTree().resolve(name + ".jar")))
        .contains("META-INF/npukit/LICENSE", "META-INF/npukit/NOTICE");
    assertThat(jarsIn(installation.clonedTree().resolve(name + ".cdx.json")))
        .anyMatch(jar -> jar.startsWith("npu-dcmi-"))
        .anyMatch(jar -> jar.startsWith("jna-"))
        .noneMatch(jar -> jar.matches("(npu-testkit|junit|assertj|awaitility|bcpkix).*"));
  }

  static Stream<String> products() throws Exception {
    String version = Pom.projectVersion();
    return Stream.concat(
        Stream.concat(
                Library.names().stream(),
                Stream.of("command-support", "device-plugin-app", "npu-cli", "npu-operator"))
            .map(module -> "%1$s/target/%1$s-%2$s.jar".formatted(module, version)),
        Stream.of(
                "device-plugin-app/target/device-plugin",
                "npu-cli/target/npukit",
                "npu-operator/target/npu-operator")
            .flatMap(name -> Stream.of(name + ".jar", name + ".cdx.json")));
  }

  @ParameterizedTest
  @MethodSource("products")
  void theCloneBuildsTheSameBytesAsThisBuild(String file) throws Exception {
    assertThat(Files.mismatch(installation.clonedTree().resolve(file), Checkout.ROOT.resolve(file)))
        .as("The first byte of %s that differs. Stale files do that too: try mvn clean", file)
        .isEqualTo(-1);
  }

  @Test
  void theClonesRunnableJarServesTheKubelet() throws Exception {
    Path jar = installation.clonedTree().resolve("device-plugin-app/target/device-plugin.jar");
    rig.node("910-8").start(List.of(JAVA, "-jar", jar.toString()));

    assertThatFourChipsComeFromOneRing();
  }

  @Nested
  @ParameterizedClass
  @EnumSource(Linking.class)
  class AnOutsideProgram {
    private final Linking linking;
    private final List<PluginProcess> programs = new ArrayList<>();

    AnOutsideProgram(Linking linking) {
      this.linking = linking;
    }

    @BeforeEach
    void layOutNode() throws IOException {
      rig.node("910-8");
    }

    @AfterEach
    void end() {
      for (PluginProcess program : programs) {
        program.close();
        assertThat(program.output()).doesNotContain("NoClassDefFoundError", "Exception in thread");
      }
    }

    @Test
    void placesAPod() throws Exception {
      assertThat(outputOf("npu-allocator")).contains("result: [1, 2]");
    }

    @Test
    void claimsChipsForVolcano() throws Exception {
      assertThat(outputOf("volcano-formats")).contains("result: Ascend910-4,Ascend910-5");
    }

    @Test
    void callsTheDriver() throws Exception {
      assertThat(outputOf("npu-dcmi")).contains("result: 8 chips");
    }

    @Test
    void sealsAndOpensASecret() throws Exception {
      assertThat(outputOf("kmc-crypto")).contains("result: " + plane.server());
    }

    @Test
    void readsFromTheApiServer() throws Exception {
      assertThat(outputOf("kube-access")).contains("result: Active");
    }

    @Test
    void surveysANode() throws Exception {
      assertThat(outputOf("npu-node")).contains("result: 8 Ascend910");
    }

    @Test
    void writesMetrics() throws Exception {
      assertThat(outputOf("npu-metrics")).containsPattern("(?m)^machine_npu_nums 8");
    }

    @Test
    void offersADeviceToAnotherThatRunsTheTestKit() throws Exception {
      rig.kubelet.stop();
      start("kubelet-api");

      assertThat(outputOf("npu-testkit")).contains("result: libdcmi.so [ttyUSB0]");
    }

    @Test
    void offersChipsToTheKubelet() throws Exception {
      start("kubelet-bridge");

      assertThatFourChipsComeFromOneRing();
    }

    @Test
    void servesAsADraDriver() throws Exception {
      start("dra-bridge");

      rig.kubelet.dra().awaitHealth("npu.huawei.com", devices -> devices.size() == 8);
    }

    @Test
    void publishesItsNode() throws Exception {
      String node = rig.root.getFileName().toString();
      plane.apply("apiVersion: v1\nkind: Node\nmetadata: {name: %s}".formatted(node));
      start("volcano-bridge");

      String name = "mindx-dl-deviceinfo-" + node;
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  plane.kubectl("get", "cm", name, "-nkube-system", "--ignore-not-found", "-ojson"),
              configMap -> configMap.contains("Ascend910-7"));
    }

    private String outputOf(String library) throws Exception {
      PluginProcess program = start(library);
      assertThat(program.awaitExit(PATIENCE)).as(program::output).isZero();
      return program.output();
    }

    private PluginProcess start(String library) throws IOException {
      List<String> command =
          new ArrayList<>(
              List.of(
                  JAVA,
                  "-XX:TieredStopAtLevel=1",
                  "-Droot=" + rig.root,
                  "-Downer=" + rig.library.owner(),
                  "-Dkubeconfig=" + plane.kubeconfig()));
      command.addAll(consumer.program(library, linking));
      PluginProcess program = PluginProcess.start(command, rig.environment);
      programs.add(program);
      return program;
    }
  }

  private void assertThatFourChipsComeFromOneRing() {
    rig.kubelet.awaitAllocatable(NPU, 8);
    assertThat(rig.kubelet.admit("trainer", NPU, 4).deviceIds().stream().sorted().toList())
        .isIn(Rig.ids(0, 1, 2, 3), Rig.ids(4, 5, 6, 7));
  }

  private static ModuleDescriptor moduleOf(Library library) {
    Path jar = installation.file(library.name(), ".jar");
    return ModuleFinder.of(jar).findAll().iterator().next().descriptor();
  }

  private static List<String> entries(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }

  private static List<String> jarsIn(Path sbom) throws IOException {
    JsonArray components =
        JsonParser.parseString(Files.readString(sbom))
            .getAsJsonObject()
            .getAsJsonArray("components");
    return Stream.ofNullable(components)
        .flatMap(array -> array.asList().stream())
        .map(JsonElement::getAsJsonObject)
        .map(it -> it.get("name").getAsString() + "-" + it.get("version").getAsString() + ".jar")
        .toList();
  }
}
