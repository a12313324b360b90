package io.npukit.operator.agent.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.operator.agent.memory.MemoryFile;
import io.npukit.operator.api.Checked;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Probe;
import io.npukit.operator.api.Mode;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProberTest {
  private static final Installed DRIVER = new Installed(Mode.HOST_INSTALL, "2", "", "", "/driver");
  private static final Checked WELL = new Checked("2", 8, "");
  private static final Checked SHORT = new Checked("2", 7, "");

  @TempDir Path root;
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private Question driver = () -> WELL;
  private int questions;
  private MemoryFile memory;
  private Prober prober;

  @BeforeEach
  void restart() throws IOException {
    memory = MemoryFile.open(new HostTree(root));
    prober =
        new Prober(
            () -> {
              questions++;
              return driver.ask();
            },
            memory,
            () -> now);
  }

  @Test
  void aWorkingDriverIsAskedOnceAPeriod() {
    assertThat(after(0)).isEqualTo(new Probe(true, "2", 8, 0, true, ""));
    after(59);
    assertThat(questions).isEqualTo(1);
    after(1);
    assertThat(questions).isEqualTo(2);
  }

  @Test
  void failuresCountUpToThreeAndOnePassClearsThem() {
    after(0);
    driver = () -> SHORT;

    assertThat(Stream.of(60, 60, 60, 60).map(this::after).map(Probe::failures))
        .containsExactly(1, 2, 3, 3);
    assertThat(after(0).problem()).isEqualTo("7 chips answer, and the PCI bus has 8.");

    driver = () -> WELL;
    assertThat(after(60).failures()).isZero();
  }

  @Test
  void neitherRestartsNorEarlyQuestionsCountAFailureTwice() throws IOException {
    driver = () -> SHORT;
    after(0);
    after(10);
    restart();

    assertThat(after(10).failures()).isEqualTo(1);
    assertThat(questions).isEqualTo(3);
    assertThat(after(40).failures()).isEqualTo(2);
  }

  @Test
  void aQuestionThatNeverReachedTheDriverIsNoReasonToReboot() {
    after(0);
    driver =
        () -> {
          throw new IOException("Cannot fork.");
        };

    assertThat(Stream.of(60, 60, 60).map(this::after))
        .containsOnly(
            new Probe(false, "2", 0, 0, true, "The chips could not be asked. Cannot fork."));
  }

  @Test
  void aHostWithoutADriverIsNotAskedAndHasNoFailures() {
    Probe probe = prober.probe(Optional.empty(), "", 8, Duration.ofSeconds(60));

    assertThat(probe).isEqualTo(new Probe(false, "", 0, 0, false, "No driver is installed."));
    assertThat(questions).isZero();
  }

  @Test
  void aLibraryThatRepeatsTheDiskDoesNotHideAnOwedReboot() throws IOException {
    driver = () -> new Checked("1", 8, "");
    after(0);
    memory.commit(memory.get().with(memory.get().boot().withDriver(false)));
    driver = () -> WELL;

    assertThat(after(0).version()).isEqualTo("1");
    assertThat(questions).isEqualTo(2);
  }

  private Probe after(int seconds) {
    now = now.plusSeconds(seconds);
    return prober.probe(Optional.of(DRIVER), "", 8, Duration.ofSeconds(60));
  }
}
