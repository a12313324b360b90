package io.npukit.plugin.simulation;

import static java.util.stream.Collectors.toSet;

import io.npukit.command.files.SmallFiles;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.plugin.simulation.FaultScript.LinkDown;
import io.npukit.plugin.simulation.FaultScript.Lost;
import io.npukit.plugin.simulation.FaultScript.Raised;
import io.npukit.plugin.simulation.FaultScript.Trouble;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a simulated driver's troubles equal to a file's. A bad file changes nothing. */
public final class FaultFile implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FaultFile.class);
  private static final int MAX_BYTES = 64 * 1024;
  private static final long PERIOD_MILLIS = 100;

  private final Path file;
  private final SimulatedDriver driver;
  private final Set<Integer> chips;
  private final Timer timer = new Timer("npukit-simulated-faults", true);
  private byte[] content = new byte[0];
  private Set<Trouble> applied = Set.of();
  private String complaint = "";

  FaultFile(Path file, SimulatedDriver driver) {
    this.file = file;
    this.driver = driver;
    this.chips =
        driver.scan().toOptional().orElseThrow().chips().stream()
            .map(chip -> chip.physicalId().value())
            .collect(toSet());
  }

  /** Applies the file now, and whenever it changes. It need not exist. */
  public static FaultFile follow(Path file, SimulatedDriver driver) {
    FaultFile follower = new FaultFile(file, driver);
    follower.check();
    follower.timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            follower.check();
          }
        },
        PERIOD_MILLIS,
        PERIOD_MILLIS);
    return follower;
  }

  synchronized void check() {
    try {
      byte[] next = SmallFiles.read(file, MAX_BYTES).orElse(new byte[0]);
      if (!Arrays.equals(next, content)) {
        content = next;
        complaint = "";
        apply(FaultScript.parse(next, chips));
      }
    } catch (IOException | IllegalArgumentException e) {
      String text =
          e instanceof FileSystemException ? e.toString() : String.valueOf(e.getMessage());
      if (!text.equals(complaint)) {
        complaint = text;
        LOG.error("Ignoring {}: {}.", file, text);
      }
    }
  }

  private void apply(Set<Trouble> wanted) {
    wanted.stream().filter(it -> !applied.contains(it)).forEach(it -> set(it, true));
    applied.stream().filter(it -> !wanted.contains(it)).forEach(it -> set(it, false));
    applied = wanted;
  }

  private void set(Trouble trouble, boolean present) {
    if (trouble instanceof Raised raised) {
      if (present) {
        driver.raise(raised.chip(), raised.code());
      } else {
        driver.clear(raised.chip(), raised.code());
      }
    } else if (trouble instanceof Lost) {
      driver.setLost(trouble.chip(), present);
    } else if (trouble instanceof LinkDown) {
      driver.setLinkUp(trouble.chip(), !present);
    }
  }

  @Override
  public void close() {
    timer.cancel();
  }
}
