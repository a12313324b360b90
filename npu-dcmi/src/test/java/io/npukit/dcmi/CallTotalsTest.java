package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.await;
import static io.npukit.dcmi.Rig.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(120)
class CallTotalsTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void finishedCallsAreCountedAndTimedByFunctionWhateverTheirOutcome() throws Exception {
    rig.install("A2-8").fail(Binding.HEALTH, 1, -8005);
    Driver driver = rig.open();
    String pcie = "dcmi_get_pcie_link_bandwidth_info";

    driver.telemetry().pcieBandwidth(rig.address(0), Duration.ofMillis(30));
    driver.telemetry().pcieBandwidth(rig.address(1), Duration.ofMillis(30));
    driver.health(rig.address(0));
    driver.health(rig.address(1));
    driver.telemetry().health(rig.address(0));

    assertThat(driver.calls())
        .map(it -> List.<Object>of(it.function(), it.calls(), it.stalls(), it.stuck()))
        .containsExactly(
            List.of(Binding.HEALTH, 3L, 0L, 0),
            List.of(pcie, 2L, 0L, 0),
            List.of(Binding.INIT, 1L, 0L, 0));
    assertThat(totals(driver, pcie).time()).isBetween(Duration.ofMillis(60), Rig.PATIENT);
  }

  @Test
  void aHungCallIsStuckUntilItReturnsAndEachCallerItCostsIsAStall() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    Driver hasty = rig.open(Duration.ofMillis(1));
    Driver driver = rig.open();
    library.hang(Binding.HEALTH, 0);

    hasty.health(rig.address(0));
    driver.health(rig.address(0));
    driver.rescan();

    assertThat(totals(driver, Binding.HEALTH))
        .isEqualTo(new CallTotals(Binding.HEALTH, 0, Duration.ZERO, 2, 1));
    assertThat(totals(driver, Binding.INIT).stalls()).isEqualTo(1);
    library.release(Binding.HEALTH, 0);
    await().until(() -> totals(driver, Binding.HEALTH).stuck() == 0);
    assertThat(totals(driver, Binding.HEALTH))
        .extracting(CallTotals::calls, CallTotals::stalls)
        .containsExactly(1L, 2L);
  }

  @Test
  void interruptsAClosedDriverAndACallWithinItsDeadlineCountAsNothing() throws Exception {
    SimulatedLibrary library = rig.install("910-4");
    Driver driver = rig.open(Duration.ofHours(1));
    value(driver.health(rig.address(0)));
    List<CallTotals> before = driver.calls();
    library.hang(Binding.HEALTH, 0);

    Thread caller = new Thread(() -> driver.health(rig.address(0)));
    caller.start();
    await().until(() -> library.hungCalls() == 1);
    caller.interrupt();
    caller.join();
    Thread.currentThread().interrupt();
    driver.health(rig.address(1));
    assertThat(Thread.interrupted()).isTrue();
    driver.close();
    driver.health(rig.address(2));
    driver.telemetry().health(rig.address(2));

    assertThat(driver.calls()).isEqualTo(before);
  }

  private static CallTotals totals(Driver driver, String function) {
    return driver.calls().stream()
        .filter(it -> it.function().equals(function))
        .findAny()
        .orElseThrow();
  }
}
