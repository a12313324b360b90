package io.npukit.examples;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Dcmi;
import io.npukit.dcmi.Driver;
import io.npukit.dcmi.DriverException;
import io.npukit.dcmi.Inventory;
import io.npukit.dcmi.Reading;

/** Lists the node's chips and their health through {@code npu-dcmi}. */
public final class ListChips {
  private ListChips() {}

  /** Takes one optional argument: the uid of an owner to trust beside root. */
  public static void main(String[] args) {
    int owner = args.length > 0 ? Integer.parseInt(args[0]) : 0;
    try (Driver driver = Dcmi.builder().trustOwner(owner).open()) {
      Reading<Inventory> scan = driver.scan();
      if (!(scan instanceof Reading.Value<Inventory> found)) {
        throw new IllegalStateException(scan.describe());
      }
      for (Chip chip : found.value().chips()) {
        System.out.printf(
            "/dev/davinci%d  %s  alarm %s  faults %s%n",
            chip.physicalId().value(),
            chip.name(),
            driver.health(chip.address()).describe(),
            driver.faultCodes(chip.address()).describe());
      }
      found.value().gaps().forEach(System.out::println);
    } catch (DriverException e) {
      System.err.println(e.getMessage()); // Names the cause and the remedy.
      System.exit(1);
    }
  }
}
