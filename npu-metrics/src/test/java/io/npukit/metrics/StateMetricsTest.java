package io.npukit.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.CardId;
import io.npukit.dcmi.Chip;
import io.npukit.dcmi.ChipAddress;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.LogicId;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
import io.npukit.node.Fault;
import io.npukit.node.FaultLevel;
import io.npukit.testkit.metrics.Scrape;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StateMetricsTest {
  private static final String LEVEL = "npukit_chip_fault_level";

  @Test
  void aLinkThatIsDownIsAFaultButNoneThatKeepsWorkOff() {
    Fault down = new Fault(new FaultCode(0x81078603L), FaultLevel.PRE_SEPARATE, true, false);

    Scrape page = page(Availability.AVAILABLE, down);

    assertThat(page.values(LEVEL)).containsExactly(0.0);
    assertThat(page.find("npukit_chip_fault", "code", "81078603")).hasSize(1);
  }

  @Test
  void aChipThatIsUnreadOrGoneIsNotSaidToHaveNoFault() {
    assertThat(page(Availability.UNLISTED).find(LEVEL)).isEmpty();
    assertThat(page(Availability.WITHDRAWN).find(LEVEL)).isEmpty();
    assertThat(page(Availability.DRAINING).values(LEVEL)).containsExactly(0.0);
  }

  private static Scrape page(Availability availability, Fault... faults) {
    Chip chip =
        new Chip(
            new PhysicalId(0),
            new LogicId(0),
            new ChipAddress(new CardId(0), 0),
            Optional.of(Family.ASCEND_910),
            "910A",
            Optional.empty(),
            OptionalInt.empty(),
            Optional.empty());
    Families families = new Families();
    families.gauge("other", "So that the page is never empty.", 1);
    new StateMetrics(families)
        .faults(
            new ChipStatus(
                chip,
                availability,
                "",
                List.of(faults),
                true,
                true,
                OptionalInt.empty(),
                Optional.empty(),
                Optional.empty(),
                Set.of(),
                List.of(),
                Optional.empty(),
                false));
    return Scrape.parse(new String(families.toText(), UTF_8));
  }
}
