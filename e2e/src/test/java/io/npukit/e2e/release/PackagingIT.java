package io.npukit.e2e.release;

import static io.npukit.e2e.release.Release.AMD64;
import static io.npukit.e2e.release.Release.VERSION;
import static io.npukit.e2e.release.Release.expect;
import static io.npukit.e2e.release.Release.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.e2e.Checkout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The offline bundles, and the options of the script that makes the release. */
class PackagingIT {
  private static final Path BUILD = Checkout.ROOT.resolve("distribution/src/release/build-release");
  private static final String DRIVER = "/usr/local/Ascend/driver/lib64";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"amd64", "arm64"})
  void aBundleHoldsAllThatAnOfflineClusterNeedsWithChecksums(String architecture) throws Exception {
    Release release = Release.built(architecture);
    run("tar", "-xf", release.bundle(), "-C", folder, "--strip-components=1");

    List<String> checked =
        run("env", "-C", folder, "sha256sum", "--check", "SHA256SUMS").lines().toList();

    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(Files::isRegularFile).map(file -> folder.relativize(file) + ": OK"))
          .filteredOn(line -> !line.startsWith("SHA256SUMS"))
          .containsExactlyInAnyOrderElementsOf(checked);
    }
    assertThat(checked)
        .contains(release.archive().getFileName() + ": OK", "deploy/helm/npukit/Chart.yaml: OK")
        .contains("deploy/crds/npupools.yaml: OK", "deploy/olm/bundle/bundle.Dockerfile: OK")
        .filteredOn(line -> line.startsWith("deploy/manifests/device-plugin-"))
        .hasSize(6);
    Path image = new Release(folder, architecture).image();
    JsonObject config = configOf("oci-archive:" + image + ":" + VERSION);
    assertThat(config.get("architecture").getAsString()).isEqualTo(architecture);
    assertThat(configOf("docker-archive:" + image + ":npukit:" + VERSION)).isEqualTo(config);
  }

  @Test
  void theExtendersImageRunsItAloneAndNotAsRoot() throws Exception {
    run(BUILD, "--extender", "--arch=amd64", "--output", folder);
    Path image = folder.resolve("npukit-%s-extender-linux-amd64.tar".formatted(VERSION));

    String name = "npukit-extender:" + VERSION;
    JsonObject config = configOf("docker-archive:" + image + ":" + name).getAsJsonObject("config");
    assertThat(config.get("User").getAsString()).isEqualTo("65532:65532");
    assertThat(config.get("Cmd").getAsString()).isEqualTo("npu-extender");
    assertThat(Checkout.ROOT.resolve("deploy/extender/scheduler.yaml")).content().contains(name);
    Path bin = Release.unpackImage(image, folder.resolve("image")).resolve("opt/npukit/bin");
    assertThat(bin.toFile().list()).containsExactly("npu-extender");
    Map<String, String> bare = Map.of("JAVA_HOME", "/absent", "HOME", folder.toString());
    assertThat(expect(1, bare, bin.resolve("npu-extender"), "-kubeConfig=" + folder.resolve("no")))
        .contains("ERROR", folder.resolve("no").toString());
  }

  @Test
  void anotherBaseKeepsItsFilesAndVariablesAndTheArchiveStaysTheSameToTheByte() throws Exception {
    String base = base("amd64", "lib64/libc.so.6", "usr/bin/bash", "usr/bin/cp", "etc/site");
    Release custom = new Release(folder.resolve("out put"), "amd64");

    String output =
        expect(
            0,
            Map.of("TZ", "Asia/Shanghai"),
            "sh",
            "-c",
            "umask 077 && exec \"$@\"",
            "-",
            BUILD,
            "--arch=amd64",
            "--base",
            base,
            "--image=localhost:5000/team/npukit:site",
            "--output",
            custom.folder());

    assertThat(output).contains("has no nsenter", "not the operator").doesNotContain("has no cp");
    assertThat(Files.mismatch(custom.archive(), AMD64.archive())).isEqualTo(-1);
    JsonObject config =
        configOf("docker-archive:" + custom.image() + ":localhost:5000/team/npukit:site")
            .getAsJsonObject("config");
    assertThat(config.getAsJsonArray("Env"))
        .map(JsonElement::getAsString)
        .containsExactlyInAnyOrder(
            "PATH=/opt/npukit/bin:/site/bin",
            "LD_LIBRARY_PATH=%1$s:%1$s/driver:%1$s/common:/site/lib".formatted(DRIVER));
    assertThat(config.keySet()).doesNotContain("Entrypoint");
    assertThat(config.get("User").getAsString()).isEqualTo("0:0");
    Path root = custom.unpackImage(folder.resolve("image"));
    assertThat(root.resolve("etc/site")).exists();
    assertThat(root.resolve("opt/npukit/bin/device-plugin")).isExecutable();
    assertThat(run("env", "-C", custom.folder(), "sha256sum", "--check", "SHA256SUMS"))
        .hasLineCount(3);
  }

  @ParameterizedTest
  @CsvSource({
    "arm64, lib/libc.so.6, bin/bash, 'is for arm64, not amd64'",
    "amd64, lib/ld-musl-x86_64.so.1, bin/bash, has no glibc",
    "amd64, lib/libc.so.6, bin/sh, has no Bash"
  })
  void aBaseThatCannotWorkIsRefusedAndNothingIsWritten(
      String architecture, String library, String shell, String cause) throws Exception {
    String base = base(architecture, library, shell);
    Path output = folder.resolve("output");

    assertThat(expect(1, Map.of(), BUILD, "--arch=amd64", "--base=" + base, "--output=" + output))
        .contains(cause);
    assertThat(output).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "--arch=riscv64, Choose amd64 or arm64",
    "--image=npukit, NAME:TAG",
    "--image=Team/NPUkit:1, lower case",
    "--base, needs a value",
    "--platform=arm64, Unknown option '--platform'"
  })
  void aBadOptionIsRefusedBeforeAnythingIsBuilt(String option, String remedy) throws Exception {
    assertThat(expect(1, Map.of(), Checkout.ROOT.resolve("scripts/package"), option))
        .contains(remedy)
        .hasLineCount(1);
  }

  /** Assembles an image of empty files, and returns skopeo's name for it. */
  private String base(String architecture, String... files) throws Exception {
    Path root = folder.resolve("base");
    for (String file : files) {
      Files.createDirectories(root.resolve(file).getParent());
      Files.createFile(root.resolve(file));
    }
    run(
        "env",
        "-C",
        folder,
        "sh",
        "-ec",
        """
        tar -C base -cf base.tar .
        umoci init --layout layout
        umoci new --image layout:base
        umoci raw add-layer --image layout:base base.tar
        umoci config --image layout:base --architecture "$0" --config.user 1000 \\
          --config.entrypoint /site/init --config.env PATH=/site/bin \\
          --config.env LD_LIBRARY_PATH=/site/lib
        """,
        architecture);
    return "oci:" + folder.resolve("layout") + ":base";
  }

  private static JsonObject configOf(String image) throws Exception {
    return JsonParser.parseString(run("skopeo", "inspect", "--config", image)).getAsJsonObject();
  }
}
