package io.npukit.testkit.dcmi;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * One chip of a {@link SimulatedMachine}.
 *
 * @param logicId the logic ID while no chip of the machine is removed
 * @param family 310, 310B, 310P, 910, A2, A3, 950, or any other word for an unknown one
 * @param product empty where the driver has none
 * @param pciDevice the PCI device ID, or 0 on an SoC board
 * @param numaNode as in sysfs, where -1 is unknown
 */
public record SimulatedChip(
    int physicalId,
    int logicId,
    int cardId,
    String family,
    String name,
    String product,
    int boardId,
    boolean hasMcu,
    int pciDevice,
    int pciBus,
    int numaNode) {

  /** Returns an address such as {@code 0000:c1:00.0}, unless the chip is an SoC. */
  public Optional<String> pciAddress() {
    return pciDevice == 0
        ? Optional.empty()
        : Optional.of("0000:" + HexFormat.of().toHexDigits((byte) pciBus) + ":00.0");
  }

  List<String> commands() {
    List<String> commands = new ArrayList<>(List.of(identity()));
    Variant.of(this).ifPresent(variant -> commands.addAll(variant.commands(physicalId)));
    return commands;
  }

  private String identity() {
    return String.join(
        " ",
        "chip " + physicalId + " " + cardId,
        family,
        Integer.toHexString(boardId),
        Integer.toHexString(pciDevice),
        Integer.toHexString(pciBus),
        hasMcu ? "mcu" : "-",
        name,
        product);
  }
}
