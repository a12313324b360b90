package io.npukit.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport.Machine;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster.Mirror;
import io.npukit.operator.api.NpuCluster.Registry;
import io.npukit.operator.api.PackageChoice;
import io.npukit.operator.api.Source;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackagesTest {
  private static final Registry DIRECT = new Registry(List.of(), List.of());
  private static final Packages NODE = new Packages("910b", "arm64", "6.6.0+1", "oe24", DIRECT);
  private static final PackageChoice ANY = entry("", "", "aa");

  @ParameterizedTest
  @CsvSource({
    "localhost/driver, localhost/driver:25.5.0-910b-6.6.0_1-oe24",
    "localhost:5000/driver, localhost:5000/driver:25.5.0-910b-6.6.0_1-oe24",
    "localhost/{chip}:{version}-{arch}, localhost/910b:25.5.0-arm64",
    "localhost/driver@sha256:ab, localhost/driver@sha256:ab"
  })
  void anImageWithoutATagGetsTheNodesOwn(String image, String pulled) {
    assertThat(choose(NODE, image, ANY).found()).contains(new Source("", "", pulled, "aa"));
  }

  @Test
  void theFirstEntryThatFitsCountsWhateverItsCase() {
    Packages.Choice choice =
        choose(
            NODE,
            "d",
            entry("310p", "", "11"),
            entry("910B", "6.8", "22"),
            entry("910B", "", "BB"),
            ANY);

    assertThat(choice.found().map(Source::sha256)).contains("bb");
  }

  @Test
  void anEntrysOwnSourceIsFilledInAndWinsOverTheImage() {
    PackageChoice own = new PackageChoice("", "", "", "", "/opt/{version}/{kernel}", "", "", "aa");

    assertThat(choose(NODE, "d", own).found())
        .contains(new Source("/opt/25.5.0/6.6.0_1", "", "", "aa"));
  }

  @Test
  void withoutAnEntryThatFitsTheFactsAndTheImageAreNamed() {
    Blocker why = choose(NODE, "d", entry("", "6.8", "aa")).missing().orElseThrow();

    assertThat(why.reason()).isEqualTo("NoPackage");
    assertThat(why.message()).contains("kernel 6.6.0+1", "d:25.5.0-910b-6.6.0_1-oe24");
  }

  @Test
  void anUnknownFactIsNamedOnlyWhereItMatters() {
    Packages unknown = new Packages("", "arm64", "6.6.0", "oe24", DIRECT);

    assertThat(
            List.of(choose(unknown, "d", ANY), choose(unknown, "d:1", entry("310", "", "11"), ANY)))
        .allSatisfy(
            choice -> assertThat(choice.missing().orElseThrow().message()).contains(Names.CHIP));
    assertThat(choose(unknown, "d:1", ANY).found()).isPresent();
  }

  @Test
  void labelsWinOverTheAgentAndMirrorsApply() {
    Map<String, String> labels = Map.of(Names.CHIP, "a3", Names.OS, "sp3");
    Packages labelled =
        Packages.of(
            NodeFacts.of(Json.object("metadata", Json.object("labels", labels))),
            new Machine("910b", "arm64", "6.6.0", "oe24", 8),
            new Registry(List.of(new Mirror("*", "localhost")), List.of()));

    assertThat(choose(labelled, "d", ANY).found().map(Source::image))
        .contains("localhost/d:25.5.0-a3-6.6.0-sp3");
  }

  private static Packages.Choice choose(Packages node, String image, PackageChoice... entries) {
    return node.choose("spec.driver.packages", List.of(entries), image, "25.5.0");
  }

  private static PackageChoice entry(String chip, String kernel, String sha256) {
    return new PackageChoice(chip, "", kernel, "", "", "", "", sha256);
  }
}
