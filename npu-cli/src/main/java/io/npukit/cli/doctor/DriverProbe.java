package io.npukit.cli.doctor;

import io.npukit.cli.doctor.DriverFacts.Result;
import io.npukit.cli.doctor.DriverFacts.Scan;
import io.npukit.command.control.Messages;
import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Driver;
import io.npukit.dcmi.DriverException;
import io.npukit.dcmi.Inventory;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Severity;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.node.ContainerSetup;
import io.npukit.node.Injection;
import io.npukit.node.Inspection;
import io.npukit.node.NodeSettings;
import io.npukit.node.Product;
import io.npukit.plugin.Preview;
import io.npukit.plugin.flags.Settings;
import io.npukit.plugin.process.Accounts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Loads the driver and asks it, with queries alone. It is the program of {@link DriverProcess}. */
final class DriverProbe {
  /** Sets the answer apart from what the driver's library prints. */
  static final String MARK = "npukit-driver-facts:";

  private DriverProbe() {}

  /** Takes the timeout in seconds, and then the plugin's flags. */
  public static void main(String[] args) {
    DriverFacts facts =
        look(
            Patient.settingsOf(List.of(args).subList(1, args.length)),
            System.getenv().getOrDefault("LD_LIBRARY_PATH", ""),
            Duration.ofSeconds(Long.parseLong(args[0])));
    System.out.println("\n" + MARK + Messages.write(facts));
    Runtime.getRuntime().halt(0);
  }

  static DriverFacts look(Settings settings, String libraryPath, Duration timeout) {
    try (Driver driver =
        settings.simulate().isPresent()
            ? SimulatedDriver.of(settings.simulate().get())
            : Accounts.trusting(settings.trustOwner(), settings.hostRoot(), settings.driverRoot())
                .libraryPath(libraryPath)
                .initDeadline(timeout)
                .open()) {
      Reading<Inventory> scan = driver.scan();
      return scan.toOptional()
          .map(found -> new DriverFacts(Result.SCANNED, "", "", describe(driver, found, settings)))
          .orElseGet(
              () ->
                  DriverFacts.without(
                      Result.BROKEN,
                      "",
                      "The driver cannot list its chips: "
                          + scan.describe()
                          + ". "
                          + DriverCheck.INVESTIGATE));
    } catch (DriverException | IOException e) {
      return DriverFacts.without(Result.BROKEN, "", e.getMessage());
    }
  }

  private static Scan describe(Driver driver, Inventory found, Settings settings) {
    List<Chip> chips = found.chips();
    List<Chip> served =
        chips.stream()
            .filter(chip -> !settings.excludeDevices().contains(chip.physicalId().value()))
            .toList();
    NodeSettings node = Preview.node(settings, Map.of());
    Optional<Product> product = Inspection.product(chips);
    Function<Injection, Optional<ContainerSetup>> setup =
        way -> product.map(known -> Inspection.setup(known, chips, node.withInjection(way)));
    return new Scan(
        driver.telemetry().driverVersion().toOptional().orElse(""),
        product.map(Product::name).orElse(""),
        chips.stream().map(chip -> chip.physicalId().value()).toList(),
        found.gaps(),
        alarms(driver, served),
        setup.apply(Injection.NODES).map(ContainerSetup::missingNodes).orElse(List.of()),
        setup
            .apply(Injection.RUNTIME_WHERE_POSSIBLE)
            .filter(it -> it.injection() == Injection.NODES)
            .isEmpty());
  }

  private static List<String> alarms(Driver driver, List<Chip> chips) {
    List<String> alarms = new ArrayList<>();
    for (Chip chip : chips) {
      String name = "Chip " + chip.physicalId().value();
      Reading<Severity> health = driver.health(chip.address());
      if (health instanceof Reading.Stalled<Severity>) {
        // Each further stall would cost another deadline.
        alarms.add(name + ": " + health.describe() + ", so the chips after it were not asked.");
        break;
      } else if (health instanceof Reading.Failed<Severity>) {
        alarms.add(name + ": " + health.describe() + ".");
      } else if (health.toOptional().orElse(Severity.NONE) != Severity.NONE) {
        alarms.add(
            "%s has a %s alarm, with the faults %s."
                .formatted(
                    name,
                    health.describe().toLowerCase(Locale.ROOT),
                    driver.faultCodes(chip.address()).describe()));
      }
    }
    return alarms;
  }
}
