package io.npukit.metrics;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Telemetry;
import java.util.Optional;

/** What never changes about a chip while the driver is loaded, as far as it has been read. */
record Identity(
    Optional<String> model,
    Optional<String> dieId,
    Optional<String> serialNumber,
    Optional<Integer> mainboardId,
    Optional<String> driverVersion) {
  static final Identity UNKNOWN =
      new Identity(
          Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

  /** Reads what is still missing. */
  Identity completed(Telemetry driver, Chip chip, Sheet sheet) {
    return new Identity(
        model.or(
            () ->
                sheet
                    .take("model", driver.model(chip.address()))
                    .map(it -> it.name() + "-" + it.type() + "-" + it.version())),
        dieId.or(() -> sheet.take("die_id", driver.dieId(chip.address()))),
        serialNumber.or(() -> sheet.take("serial_number", driver.serialNumber(chip.address()))),
        mainboardId.or(() -> sheet.take("mainboard", driver.mainboardId(chip.address()))),
        driverVersion.or(() -> sheet.take("driver_version", driver.interfaceVersion())));
  }
}
