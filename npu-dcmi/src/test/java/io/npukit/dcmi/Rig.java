package io.npukit.dcmi;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Opens drivers on a simulated library, and fails a test in which the library saw a misuse. */
final class Rig implements AfterEachCallback {
  /** For tests in which no call should run out of time, however loaded the machine. */
  static final Duration PATIENT = Duration.ofSeconds(60);

  /** For tests that wait out a deadline while other calls must meet it. */
  static final Duration SHORT = Duration.ofSeconds(1);

  private final Deque<Driver> drivers = new ArrayDeque<>();
  private SimulatedLibrary library;

  SimulatedLibrary install(String machine, String... omitted) throws IOException {
    library = SimulatedLibrary.builder(machine).omit(omitted).create();
    return library;
  }

  Dcmi.Builder builder() {
    return Dcmi.builder()
        .libraryPath(library.directory().toString())
        .trustOwner(library.owner())
        .deadline(PATIENT)
        .vnpuDeadline(PATIENT)
        .resetPause(Duration.ZERO);
  }

  Driver open() throws DriverException {
    return open(PATIENT);
  }

  Driver open(Duration deadline) throws DriverException {
    drivers.push(builder().deadline(deadline).open());
    return drivers.peek();
  }

  ChipAddress address(int physicalId) {
    int card = library.machine().chips().get(position(physicalId)).cardId();
    long index =
        library.machine().chips().stream()
            .filter(chip -> chip.cardId() == card && chip.physicalId() < physicalId)
            .count();
    return new ChipAddress(new CardId(card), (int) index);
  }

  private int position(int physicalId) {
    return library.machine().physicalIds().indexOf(physicalId);
  }

  static <T> T value(Reading<T> reading) {
    return reading.toOptional().orElseThrow(() -> new AssertionError(reading.describe()));
  }

  static List<Integer> ids(Inventory inventory) {
    return inventory.chips().stream().map(chip -> chip.physicalId().value()).toList();
  }

  static <T> Reading<T> failed(String function, int code) {
    return new Reading.Failed<>(function, new ReturnCode(code));
  }

  static ConditionFactory await() {
    return Awaitility.await().atMost(PATIENT).pollInterval(Duration.ofMillis(5));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    drivers.forEach(Driver::close);
    if (library != null) {
      try (SimulatedLibrary closing = library) {
        assertThat(closing.violations()).isEmpty();
      }
    }
  }
}
