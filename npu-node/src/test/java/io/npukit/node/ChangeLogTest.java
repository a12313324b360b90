package io.npukit.node;

import static io.npukit.dcmi.Severity.MAJOR;
import static io.npukit.dcmi.Severity.MINOR;
import static io.npukit.dcmi.Severity.NONE;
import static io.npukit.node.TestNode.HARMLESS;
import static io.npukit.node.TestNode.RESTART;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ChangeLogTest {
  private final TestNode node = TestNode.healthy910();

  @Test
  void aFaultIsLoggedOnceWithItsCodeAndRemedyAndSoIsTheRecovery() {
    assertThat(logged(() -> node.poll(3, MAJOR, RESTART)))
        .containsExactly("WARN Chip 3 is unhealthy: fault 80E18005 (RestartNPU: reset the chip).");
    assertThat(logged(() -> node.poll(3, MAJOR, RESTART))).isEmpty();
    assertThat(logged(() -> node.poll(3, NONE))).containsExactly("INFO Chip 3 is healthy.");
  }

  @Test
  void aHarmlessFaultIsLoggedWithoutAlarm() {
    assertThat(logged(() -> node.poll(3, MINOR, HARMLESS)))
        .containsExactly(
            "INFO Chip 3 is healthy, with fault 80E21007 (NotHandleFault: nothing to do).");
  }

  @Test
  void aBrokenDriverIsAnErrorAndANodeWithoutNpusIsNot() {
    Input broken = new Input.DriverUnavailable(DriverStatus.broken("It hangs."));

    assertThat(logged(() -> node.apply(broken))).containsExactly("ERROR It hangs.");
    assertThat(logged(() -> node.apply(broken))).isEmpty();
    assertThat(logged(() -> node.apply(new Input.DriverUnavailable(DriverStatus.noNpus("")))))
        .singleElement()
        .asString()
        .startsWith("INFO This node has no Ascend NPUs");
  }

  private List<String> logged(Runnable change) {
    NodeSnapshot before = node.snapshot();
    change.run();
    return ChangeLog.between(before, node.snapshot()).stream()
        .map(line -> line.level() + " " + line.text())
        .toList();
  }
}
