package io.npukit.e2e.chart;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.Checkout;
import io.npukit.e2e.Programs;
import io.npukit.testkit.cluster.ClusterPrograms;
import io.npukit.testkit.cluster.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The six manifests and the OLM bundle, and the scripts that make them from the chart. */
class ManifestsIT {
  @TempDir Path folder;

  @Test
  void theManifestsAreWhatTheChartGivesAndThereAreNoOthers() throws IOException {
    assertThat(render(Checkout.ROOT, "--check")).isEqualTo(new CommandResult(0, ""));
    try (Stream<Path> files = Files.list(Checkout.ROOT.resolve("deploy/manifests"))) {
      assertThat(files)
          .hasSameElementsAs(Stream.of(Variant.values()).map(Manifest::fileOf).toList());
    }
  }

  @Test
  void theCheckNamesAnEditedAMissingAndAStaleFileAndRenderingMendsThem() throws IOException {
    for (String part : List.of("scripts", "deploy")) {
      copy(part);
    }
    Path edited = inCopy(Manifest.fileOf(Variant.ASCEND_310));
    Path missing = inCopy(Manifest.fileOf(Variant.ASCEND_910));
    Files.writeString(edited, "# by hand\n", APPEND);
    Files.move(missing, missing.resolveSibling("device-plugin-910-v0.0.1.yaml"));

    CommandResult check = render(folder, "--check");

    assertThat(check.status()).isOne();
    assertThat(check.output())
        .contains("-# by hand", ": " + missing.getFileName(), ": device-plugin-910-v0.0.1.yaml")
        .contains("Run scripts/render-manifests");
    render(folder).outputOrThrow();
    assertThat(render(folder, "--check").status()).isZero();
  }

  @Test
  void theBundleAndTheChartsCrdsAreCurrentAndAnEditedCrdShowsInBoth() throws IOException {
    assertThat(run(Checkout.ROOT, "render-bundle", "--check")).isEqualTo(new CommandResult(0, ""));
    for (String part : List.of("scripts", "deploy")) {
      copy(part);
    }

    Files.writeString(folder.resolve("deploy/crds/npupools.yaml"), "# edited\n", APPEND);

    for (String script : List.of("render-bundle", "render-manifests")) {
      CommandResult check = run(folder, script, "--check");
      assertThat(check.status()).isOne();
      assertThat(check.output())
          .containsIgnoringCase("run scripts/" + script)
          .contains("+# edited");
    }
  }

  @Test
  void aBundleForAnotherImageAndNamespaceNamesNoDefault() throws IOException {
    String image = "--image=localhost/team/kit:2";
    run(Checkout.ROOT, "render-bundle", image, "--namespace=ops", "--output=" + folder)
        .outputOrThrow();

    assertThat(Files.readString(folder.resolve("manifests/npukit.clusterserviceversion.yaml")))
        .contains("- " + image.substring(1), "image: localhost/team/kit:2")
        .doesNotContain("npukit:" + Manifest.version(), "npukit-system");
    assertThat(Files.readString(folder.resolve("extras/agent-policy.yaml")))
        .contains("system:serviceaccount:ops:npukit-agent");
  }

  @Test
  void theChartHasTheProjectsVersion() throws IOException {
    assertThat(Files.readAllLines(Helm.CHART.resolve("Chart.yaml")))
        .contains("version: " + Manifest.version(), "appVersion: \"" + Manifest.version() + "\"");
  }

  @ParameterizedTest
  @EnumSource
  void eachRunsThePluginInTheVendorsModeAndShowsNoSignOfHelm(Variant variant) {
    Manifest manifest = Manifest.shipped(variant);

    assertThat(ChartIT.settingsOf(manifest).volcano()).isEqualTo(variant.isForVolcano());
    assertThat(manifest.container().get("image").getAsString())
        .isEqualTo("npukit:" + Manifest.version());
    assertThat(manifest.objects().toString()).doesNotContainIgnoringCase("helm");
  }

  private static CommandResult render(Path checkout, String... options) {
    return run(checkout, "render-manifests", options);
  }

  private static CommandResult run(Path checkout, String name, String... options) {
    Path tools = ClusterPrograms.fromEnvironment().find("helm").getParent();
    String script = checkout.resolve("scripts").resolve(name).toString();
    return Programs.run(
        Stream.concat(Stream.of(script), Stream.of(options)).toList(),
        Map.of("NPUKIT_CLUSTER_BIN", tools.toString()));
  }

  private void copy(String part) throws IOException {
    try (Stream<Path> files = Files.walk(Checkout.ROOT.resolve(part))) {
      for (Path file : files.toList()) {
        Files.copy(file, inCopy(file), COPY_ATTRIBUTES);
      }
    }
  }

  private Path inCopy(Path original) {
    return folder.resolve(Checkout.ROOT.relativize(original));
  }
}
