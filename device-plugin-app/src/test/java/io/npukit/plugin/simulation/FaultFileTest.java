package io.npukit.plugin.simulation;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.dcmi.ChipAddress;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.plugin.simulation.FaultScript.LinkDown;
import io.npukit.plugin.simulation.FaultScript.Lost;
import io.npukit.plugin.simulation.FaultScript.Raised;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultFileTest {
  private static final FaultCode CODE = FaultCode.parse("80E18402");
  private static final Set<Integer> CHIPS = Set.of(0, 1, 3);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "3 80E18402\n0 lost\n1 link-down\n",
        "\uFEFF3 80e18402\r\n\r\n0 LOST\r\n1 Link-Down",
        "# broken on purpose\n  3\t0x80E18402  # memory\r0\u00A0lost\n1 link-down\n1 link-down"
      })
  void aFileAsPeopleSaveItReadsLikeACleanOne(String text) {
    assertThat(FaultScript.parse(text.getBytes(UTF_8), CHIPS))
        .isEqualTo(FaultScript.parse(text.getBytes(UTF_16), CHIPS))
        .containsExactlyInAnyOrder(
            new Raised(new PhysicalId(3), CODE),
            new Lost(new PhysicalId(0)),
            new LinkDown(new PhysicalId(1)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2 lost", "3", "3 broken", "three lost", "3 lost now"})
  void aBadLineIsNamedWithTheFormToUse(String line) {
    assertThatThrownBy(() -> FaultScript.parse(("0 lost\n" + line).getBytes(UTF_8), CHIPS))
        .hasMessageContainingAll("line 2", line, "[0, 1, 3]", "link-down");
  }

  @Test
  void aBadOrHugeFileKeepsTheTroublesAndRemovingItHealsThem() throws IOException {
    Path file = folder.resolve("faults");
    SimulatedDriver driver = SimulatedDriver.of("910-8");
    ChipAddress chip3 = driver.scan().toOptional().orElseThrow().chips().get(3).address();
    try (FaultFile faults = new FaultFile(file, driver)) {
      for (String text : List.of("3 80E18402", "3 oops", " ".repeat(64 * 1024 + 1))) {
        Files.writeString(file, text);
        faults.check();
        assertThat(driver.faultCodes(chip3).toOptional()).contains(Set.of(CODE));
      }

      Files.delete(file);
      faults.check();
      assertThat(driver.faultCodes(chip3).toOptional()).contains(Set.of());
    }
  }
}
