package io.npukit.node;

import static io.npukit.dcmi.Family.ASCEND_310P;
import static io.npukit.node.TestNode.chip;
import static io.npukit.node.TestNode.chips;
import static io.npukit.node.TestNode.id;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.SimulatedDriver;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProductTest {
  @ParameterizedTest
  @CsvSource({
    "910-8, Atlas 800 training server, Ascend910",
    "910-4, Atlas 800 training server, Ascend910",
    "300T-2, Atlas 300T, Ascend910",
    "A2-8, Atlas A2 server, Ascend910",
    "A2-16, Atlas A2 Box16, Ascend910",
    "A3-16, Atlas A3 server, Ascend910",
    "300I-16, Atlas 300I, Ascend310",
    "300I-Duo-8, Atlas 300I Duo, Ascend310P"
  })
  void eachNamedMachineIsRecognisedAndWiredAsTheAllocatorKnowsIt(
      String name, String product, String type) {
    List<Chip> chips = SimulatedDriver.of(name).scan().toOptional().orElseThrow().chips();
    Product found = Product.of(chips).orElseThrow();
    Machine named = Machine.named(name);

    assertThat(found.name()).isEqualTo(product);
    assertThat(found.deviceType()).isEqualTo(type);
    assertThat(found.wire(chips).groups()).isEqualTo(named.groups());
  }

  @ParameterizedTest
  @CsvSource({
    "ASCEND_910, 0x28, Atlas 800 training server",
    "ASCEND_A2, 0x28, Atlas A2 without HCCS",
    "ASCEND_A2, 0x37, Atlas A2 without HCCS",
    "ASCEND_A2, 0x52, Atlas A2 Box16",
    "ASCEND_A2, 0x7F, Atlas A2 server",
    "ASCEND_310B, 0x42, Atlas 200I A2 or 500 A2"
  })
  void aBoardIdCountsOnlyWithinItsFamily(Family family, int board, String product) {
    assertThat(Product.of(List.of(chip(family, 0, 7, 0, "", board))).orElseThrow().name())
        .isEqualTo(product);
  }

  @Test
  void cardsAreTheDriversAndNotTheResultOfDividingIds() {
    List<Chip> chips =
        List.of(
            chip(ASCEND_310P, 1, 224, 0, "Atlas 300I Duo", 0),
            chip(ASCEND_310P, 2, 224, 1, "Atlas 300I Duo", 0),
            chip(ASCEND_310P, 3, 1536, 0, "Atlas 300I Duo", 0),
            chip(ASCEND_310P, 4, 1536, 1, "Atlas 300I Duo", 0));

    assertThat(Product.of(chips).orElseThrow().wire(chips).groups())
        .containsExactly(ChipSet.of(1, 2), ChipSet.of(3, 4));
  }

  @ParameterizedTest
  @CsvSource({
    "Atlas 300I Pro, Atlas 300I Pro, RUNTIME",
    "Atlas 300I Pro, Atlas 300V, NODES",
    "Atlas 200I SoC A1, Atlas 200I SoC A1, NODES"
  })
  void theRuntimeIsNotReliedOnForMixedCardsOrTheSoc(String first, String second, Injection used) {
    Product product =
        Product.of(
                List.of(
                    chip(ASCEND_310P, 0, 1, 0, first, 0), chip(ASCEND_310P, 1, 2, 0, second, 0)))
            .orElseThrow();

    assertThat(
            ContainerSetup.of(
                    product,
                    TestNode.HOST,
                    NodeSettings.defaults().withInjection(Injection.RUNTIME_WHERE_POSSIBLE))
                .injection())
        .isEqualTo(used);
  }

  @Test
  void theSocNamesEachRequiredNodeThatIsMissing() {
    Product soc =
        Product.of(List.of(chip(ASCEND_310P, 0, 0, 0, "Atlas 200I SoC A1", 0))).orElseThrow();

    assertThat(
            ContainerSetup.of(
                    soc, TestNode.HOST, NodeSettings.defaults().withInjection(Injection.NODES))
                .problem()
                .orElseThrow())
        .contains("/dev/vpc", "/dev/ts_aisle", "/dev/upgrade")
        .doesNotContain("xsmem_dev", "davinci_manager");
  }

  @Test
  void a310bContainerGetsTheDockerManagerAndMayFollowLinks() {
    HostFacts host =
        new HostFacts(
            Set.of("davinci_manager", "davinci_manager_docker", "vpc"), Set.of(), Map.of());
    ContainerSetup setup =
        ContainerSetup.of(
            Product.of(chips(Family.ASCEND_310B, 0)).orElseThrow(),
            host,
            NodeSettings.defaults().withInjection(Injection.NODES));

    assertThat(setup.sharedNodes())
        .containsExactly(
            new DeviceFile("/dev/davinci_manager", "/dev/davinci_manager_docker"),
            new DeviceFile("/dev/vpc", "/dev/vpc"));
    assertThat(setup.environment(List.of(id(0)))).containsEntry("ASCEND_ALLOW_LINK", "True");
  }
}
