package io.npukit.operator.agent.probe;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Dcmi;
import io.npukit.dcmi.Driver;
import io.npukit.dcmi.DriverException;
import io.npukit.dcmi.Inventory;
import io.npukit.dcmi.Reading;
import io.npukit.operator.agent.facts.InfoFile;
import io.npukit.operator.api.Checked;
import io.npukit.operator.api.Names;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Loads the driver into this process, which can then never let go of it, and asks every chip. */
public final class DriverQuestion {
  /** How long the driver has for all its answers. */
  static final Duration DEADLINE = Duration.ofSeconds(50);

  /** Goes to standard error once a trusted library is found: what fails later is the driver. */
  static final String REACHED = "Asking the driver.";

  private static final Duration EACH_QUERY = Duration.ofSeconds(10);

  /** With the rest, this fits a pod's termination message. */
  private static final int LONGEST_PROBLEM = 900;

  private DriverQuestion() {}

  /** Asks the driver at {@link Names#DRIVER_LINK}. A thread may stay behind in a hung driver. */
  public static Checked ask(HostTree files, OptionalInt trustedOwner) throws InterruptedException {
    return ask(files, trustedOwner, EACH_QUERY);
  }

  static Checked ask(HostTree files, OptionalInt trustedOwner, Duration eachQuery)
      throws InterruptedException {
    FutureTask<Checked> answer = new FutureTask<>(() -> askNow(files, trustedOwner, eachQuery));
    Thread thread = new Thread(answer, "driver-question");
    thread.setDaemon(true);
    thread.start();
    try {
      return answer.get(DEADLINE.toSeconds(), TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      return checked("", 0, "The driver did not answer within " + DEADLINE.toSeconds() + " s.");
    } catch (ExecutionException e) {
      return checked("", 0, "Cannot ask the driver: " + e.getCause());
    }
  }

  private static Checked askNow(HostTree files, OptionalInt trustedOwner, Duration eachQuery)
      throws IOException {
    Dcmi.Builder dcmi =
        Dcmi.builder().driverRoot(files.resolve(Names.DRIVER_LINK)).deadline(eachQuery);
    trustedOwner.ifPresent(dcmi::trustOwner);
    try (Driver driver = open(dcmi)) {
      Reading<Inventory> scan = driver.scan();
      if (!(scan instanceof Reading.Value<Inventory> found)) {
        return checked("", 0, "The driver cannot list its chips: " + scan.describe() + ".");
      }
      List<String> problems = new ArrayList<>(found.value().gaps());
      Reading<String> version = driver.telemetry().driverVersion();
      int chips = answering(driver, found.value().chips(), problems);
      if (version instanceof Reading.Stalled<String>) {
        problems.add(version.describe() + ".");
      } else if (chips == 0 && problems.isEmpty()) {
        problems.add("The driver lists no chip.");
      }
      // A library may lack the query, or need files for it that a container does not have.
      String onDisk = InfoFile.read(files, Names.DRIVER_LINK + "/version.info").get("Version");
      return checked(version.toOptional().orElse(onDisk), chips, String.join(" ", problems));
    } catch (DriverException e) {
      return checked("", 0, String.valueOf(e.getMessage()));
    }
  }

  private static Driver open(Dcmi.Builder dcmi) throws DriverException {
    dcmi.locate();
    System.err.println(REACHED);
    return dcmi.open();
  }

  /** A chip with an alarm has answered. What the alarm means is for the device plugin to say. */
  private static int answering(Driver driver, List<Chip> chips, List<String> problems) {
    int answered = 0;
    for (Chip chip : chips) {
      Reading<?> health = driver.health(chip.address());
      if (health instanceof Reading.Value<?> || health instanceof Reading.Unsupported<?>) {
        answered++;
        continue;
      }
      problems.add("Chip %d: %s.".formatted(chip.physicalId().value(), health.describe()));
      if (health instanceof Reading.Stalled<?>) {
        break; // Each further chip would cost another deadline.
      }
    }
    return answered;
  }

  private static Checked checked(String version, int chips, String problem) {
    return new Checked(
        version.strip(), chips, problem.substring(0, Math.min(problem.length(), LONGEST_PROBLEM)));
  }
}
