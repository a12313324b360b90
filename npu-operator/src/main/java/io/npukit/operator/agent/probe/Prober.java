package io.npukit.operator.agent.probe;

import io.npukit.kube.Backoff;
import io.npukit.operator.agent.memory.Memory;
import io.npukit.operator.agent.memory.MemoryFile;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Probe;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when the chips are asked, and keeps the result in the memory. Not thread-safe. */
public final class Prober {
  private static final Logger LOG = LoggerFactory.getLogger(Prober.class);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  private final Question question;
  private final MemoryFile memory;
  private final InstantSource clock;
  private final Backoff untilItPasses = Backoff.between(FIRST_PAUSE, LONGEST_PAUSE);
  private Optional<Instant> asked = Optional.empty();
  private Instant early = Instant.MAX;
  private String seen = "";

  /** Takes what asks the driver, which may block. */
  public Prober(Question question, MemoryFile memory, InstantSource clock) {
    this.question = question;
    this.memory = memory;
    this.clock = clock;
  }

  /** Makes the next {@link #probe} ask, whenever the last one did. */
  public void forget() {
    asked = Optional.empty();
    untilItPasses.reset();
  }

  /**
   * Returns the latest probe, after a new one if that is due.
   *
   * @param stamp changes with the driver's files
   */
  public Probe probe(Optional<Installed> driver, String stamp, int chipsOnBus, Duration period) {
    Memory.Boot before = memory.get().boot();
    Memory.Boot boot =
        driver.isPresent()
            ? ProbeRules.about(before, driver.get())
            : ProbeRules.withoutDriver(before);
    String situation = boot.id() + " " + stamp + " " + chipsOnBus;
    if (!boot.equals(before) || !situation.equals(seen)) {
      seen = situation;
      forget();
    }
    Instant now = clock.instant();
    if (driver.isPresent() && isDue(now, period)) {
      asked = Optional.of(now);
      try {
        boot = ProbeRules.after(boot, question.ask(), driver.get(), chipsOnBus, now, period);
      } catch (IOException e) {
        boot = ProbeRules.unasked(boot, String.valueOf(e.getMessage()));
      }
      early =
          boot.probe().passedThisBoot() ? Instant.MAX : clock.instant().plus(untilItPasses.next());
    }
    if (!boot.probe().equals(before.probe())) {
      LOG.info("Probe: {}", Codec.write(boot.probe()));
    }
    memory.note(memory.get().with(boot));
    return boot.probe();
  }

  private boolean isDue(Instant now, Duration period) {
    return asked.isEmpty()
        || now.isBefore(asked.get())
        || !now.isBefore(asked.get().plus(period))
        || !now.isBefore(early);
  }
}
