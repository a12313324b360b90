package io.npukit.dcmi;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tells a chip's family from what the driver says about it. */
final class Families {
  private static final int HUAWEI = 0x19E5;
  private static final Map<Integer, Family> BY_PCI_DEVICE =
      Map.of(
          0xD100, Family.ASCEND_310,
          0xD105, Family.ASCEND_310B,
          0xD500, Family.ASCEND_310P,
          0xD801, Family.ASCEND_910,
          0xD802, Family.ASCEND_A2,
          0xD803, Family.ASCEND_A3);
  private static final Set<Integer> A3_BOARDS =
      Set.of(0xB0, 0xB1, 0xB2, 0xB3, 0xB4, 0x81, 0x83, 0xD1, 0xD3);

  private Families() {}

  /** The PCI device ID decides where there is one: board IDs and names recur across families. */
  static Optional<Family> classify(
      Optional<Binding.Pci> pci, Optional<Integer> boardId, String name) {
    if (pci.isPresent()) {
      Family family = BY_PCI_DEVICE.get(pci.get().deviceId());
      if (family != null || pci.get().vendorId() == HUAWEI) {
        return Optional.ofNullable(family);
      }
    }
    if (name.startsWith("Ascend950")) {
      return Optional.empty();
    }
    if (name.startsWith("310P") || name.startsWith("I2")) {
      return Optional.of(Family.ASCEND_310P);
    }
    if (name.contains("310")) {
      return Optional.of(name.contains("310B") ? Family.ASCEND_310B : Family.ASCEND_310);
    }
    if (boardId.filter(A3_BOARDS::contains).isPresent() || name.startsWith("910C")) {
      return Optional.of(Family.ASCEND_A3);
    }
    // A plain 910B is of the first generation.
    if (name.matches("(910B|A2G)[0-9].*")) {
      return Optional.of(Family.ASCEND_A2);
    }
    return name.startsWith("910") ? Optional.of(Family.ASCEND_910) : Optional.empty();
  }
}
