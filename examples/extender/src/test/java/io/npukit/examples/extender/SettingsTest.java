package io.npukit.examples.extender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.allocator.Policy;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
  @Test
  void byDefaultItListensOnlyForItsSchedulerAndPlacesAsThePluginDoes() {
    Settings settings = Settings.parse(List.of());

    assertThat(settings)
        .isEqualTo(
            new Settings(
                8888,
                Optional.empty(),
                "npukit",
                Policy.compact(),
                settings.types(),
                Optional.empty()));
  }

  @Test
  void everyMistakeIsNamedAtOnce() {
    assertThatThrownBy(
            () ->
                Settings.parse(
                    List.of(
                        "-port=65536",
                        "-placement=tight",
                        "-probeAddress=80",
                        "-names=absent",
                        "-listen=:1")))
        .hasMessageContainingAll(
            "0 to 65535", "compact or vendor", "HOST:PORT", "Mount the file", "-listen=:1: ");
  }

  @Test
  void theNamesAreARegularFileOfAtMost64Kibibytes(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("names.json"), "[]" + " ".repeat(65_534));
    assertThat(Settings.parse(List.of("-names=" + file))).isEqualTo(Settings.parse(List.of()));

    Files.writeString(file, "[]" + " ".repeat(65_535));
    for (Path path : List.of(file, Path.of("/dev/zero"))) {
      assertThatThrownBy(() -> Settings.parse(List.of("-names=" + path)))
          .hasMessageContaining("a regular file of at most 64 KiB");
    }
  }

  @Test
  void renamedChipsAreKnownInPodsAndOnNodes(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("names.json"),
            """
            [{"ResourceType": "Ascend910", "DevicePublicType": "example.com/npu", "DevicePublicNamePre": "npu-"}]
            """,
            StandardCharsets.UTF_16);
    Settings settings = Settings.parse(List.of("-names=" + file, "--placement=vendor"));
    Model model = new Model("910-8", settings.types().get(0), Model.RINGS.labels());
    Cluster cluster = new Cluster(settings.placement(), settings.types(), () -> 0);
    Feeds.nodes(cluster).changed(model.node("a"));
    Feeds.configMaps(cluster).changed(model.configMap("a", model.chips(), Rig.NONE, Rig.NONE));

    Demand demand = Demand.of(model.pod("job", "8"), settings.types()).orElseThrow();

    assertThat(settings.placement()).isEqualTo(Policy.vendor());
    assertThat(demand.type().resource()).isEqualTo("example.com/npu");
    assertThat(cluster.filter("job", demand, List.of("a")).verdicts())
        .containsExactly(Verdict.FITS);
  }
}
