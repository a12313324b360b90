package io.npukit.e2e.release;

import static io.npukit.e2e.release.Release.VERSION;
import static io.npukit.e2e.release.Release.expect;
import static io.npukit.e2e.release.Release.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.npukit.e2e.Checkout;
import io.npukit.e2e.metrics.FreePort;
import io.npukit.e2e.operator.OperatorRig;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component;
import io.npukit.testkit.plugin.PluginProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The operator in the release's archives and images. */
class OperatorReleaseIT {
  private static final Map<String, String> NO_JAVA = Map.of("JAVA_HOME", "/no/java");

  @RegisterExtension static final OperatorRig rig = OperatorRig.apiServerAlone();
  private static Path home;

  @TempDir Path folder;

  @BeforeAll
  static void unpack() throws Exception {
    home = Release.AMD64.unpackArchive(rig.folder().resolve("archive"));
  }

  @ParameterizedTest
  @CsvSource({"amd64, x86_64, ''", "arm64, aarch64, qemu-aarch64 -cpu neoverse-n1 -L"})
  void theArchiveAndTheImageHaveItAndTheImageHasWhatItsPodsCall(
      String architecture, String machine, String qemu) throws Exception {
    Release release = Release.built(architecture);
    Path root = release.unpackImage(folder);
    List<String> files =
        List.of("bin/npu-operator", "lib/npu-operator.jar", "lib/npu-operator.cdx.json", "NOTICE");
    String emulator = qemu.isEmpty() ? "" : qemu + " " + root;

    assertThat(run("tar", "-tf", release.archive()).lines())
        .containsAll(files.stream().map(file -> "npukit-" + VERSION + "/" + file).toList());
    assertThat(files).allMatch(file -> Files.isRegularFile(root.resolve("opt/npukit/" + file)));
    assertThat(Stream.of("sh", "readlink", "cp", "sleep", "nsenter"))
        .allMatch(program -> Files.isExecutable(root.resolve("bin/" + program)));
    Path launcher = root.resolve("opt/npukit/bin/npu-operator");
    assertThat(expect(0, Map.of("NPUKIT_EMULATOR", emulator), launcher, "-version"))
        .contains(VERSION, machine);
  }

  @Test
  void theRuntimeLacksOnlyModulesThatUnusedPartsOfLibrariesName() throws Exception {
    List<String> shipped =
        run(home.resolve("runtime/bin/java"), "--list-modules")
            .lines()
            .map(line -> line.replaceFirst("@.*", ""))
            .toList();
    Path jdeps = Path.of(System.getProperty("java.home"), "bin/jdeps");
    Path jar = home.resolve("lib/npu-operator.jar");

    // Each line is: package -> package module
    Stream<String> wanting =
        run(jdeps, "--multi-release=17", "--ignore-missing-deps", "-verbose:package", jar)
            .lines()
            .filter(line -> line.matches(" .* (java|jdk)\\.\\S+"))
            .map(line -> line.strip().split(" +", -1))
            .filter(words -> !shipped.contains(words[words.length - 1]))
            .map(words -> words[0]);

    assertThat(wanting)
        .containsOnly(
            "com.google.gson.internal.sql",
            "com.sun.jna",
            "io.kubernetes.client.openapi",
            "io.kubernetes.client.util.generic.dynamic",
            "org.apache.commons.lang3.concurrent",
            "org.bouncycastle.x509.util",
            "org.yaml.snakeyaml.introspector");
  }

  @Test
  void onThatRuntimeItIsElectedServesItsWebhookAndSetsUpANodeAndThePlanReadsYaml()
      throws Exception {
    String address = "127.0.0.1:" + FreePort.find();
    rig.applyCluster("{runtime: {integration: RuntimeClass}, webhook: {enabled: true}}");
    rig.applyPool("a", "");
    rig.addScriptedNode("n1", "a", "25.5.0");
    List<String> command =
        List.of(
            home.resolve("bin/npu-operator").toString(),
            "-kubeConfig=" + rig.operator().kubeconfig(),
            "-namespace=" + OperatorRig.NAMESPACE,
            "-webhookAddress=" + address,
            "-webhookUrl=https://" + address + "/mutate");

    try (PluginProcess operator = PluginProcess.start(command, NO_JAVA)) {
      rig.awaitPool("a", "counting its node", pool -> pool.status().nodes() == 1);
      rig.await(
          "the webhook",
          () ->
              rig.cluster().status().components().stream()
                  .anyMatch(
                      it -> it.name().equals("webhook") && it.state() == Component.State.READY));
      assertThat(MainJob.mapped(operator, "libjvm.so"))
          .containsExactly(home.resolve("runtime/lib/server/libjvm.so"));
      assertThat(operator.output()).doesNotContain("NoClassDefFoundError");
    }
    assertThat(
            expect(
                0,
                NO_JAVA,
                home.resolve("bin/npukit"),
                "plan",
                "--kubeconfig=" + rig.plane().kubeconfig(),
                "-f=" + Checkout.ROOT.resolve("deploy/examples/cluster.yaml")))
        .contains("NPUCluster: changed", "npukit-exporter: created", "npukit:" + VERSION);
  }

  @ParameterizedTest
  @ValueSource(strings = {"device-plugin", "npukit", "npu-operator"})
  void theNoticeNamesEachLibraryOfAnSbom(String jar) throws Exception {
    String sbom = Files.readString(home.resolve("lib/" + jar + ".cdx.json"));
    List<String> words = List.of(Files.readString(home.resolve("NOTICE")).split("[\\s(),]+", -1));

    assertThat(KubeJson.items(JsonParser.parseString(sbom), "components"))
        .noneMatch(component -> KubeJson.text(component, "name").equals("npu-testkit"))
        .map(component -> KubeJson.text(component, "group"))
        .filteredOn(group -> !group.equals("io.npukit"))
        .isNotEmpty()
        .isSubsetOf(words);
  }
}
