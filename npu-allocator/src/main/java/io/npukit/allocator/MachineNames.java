package io.npukit.allocator;

import java.util.Locale;

/** Reads the names of {@link Machine#named}. */
final class MachineNames {
  private static final int MAX_QUOTED = 40;

  private MachineNames() {}

  static Machine parse(String name) {
    String plain = name.strip().toUpperCase(Locale.ROOT);
    return switch (plain) {
      case "910-8" -> Machine.ascend910(ChipSet.range(0, 8));
      case "910-4" -> Machine.ascend910(ChipSet.range(0, 4));
      case "A2-8" -> Machine.a2(ChipSet.range(0, 8));
      case "A2-16" -> Machine.a2Box16(ChipSet.range(0, 16));
      case "A3-16" -> Machine.a3(ChipSet.range(0, 16));
      default -> cards(name, plain);
    };
  }

  private static Machine cards(String name, String plain) {
    int dash = plain.lastIndexOf('-');
    String digits = plain.substring(dash + 1);
    Product product =
        switch (plain.substring(0, dash + 1)) {
          case "300T-" -> Product.TRAINING_CARDS;
          case "300I-" -> Product.ATLAS_300I;
          case "300I-DUO-" -> Product.ATLAS_300I_DUO;
          case "310P-" -> Product.INFERENCE_CARDS;
          default -> null;
        };
    if (product == null || !digits.matches("[0-9]{1,9}")) {
      throw new IllegalArgumentException(
          ("Unknown machine %s. Use one of %s, or give the number of chips on cards as 300T-N,"
                  + " 300I-N, 300I-Duo-N or 310P-N.")
              .formatted(quoted(name), String.join(", ", Machine.names())));
    }
    int chips = Integer.parseInt(digits);
    int perCard = product.groupSize;
    if (chips < 1 || chips > Long.SIZE || chips % perCard != 0) {
      throw new IllegalArgumentException(
          "The number in %s counts chips, and a card has %s. Use %s, %s and so on, up to %s."
              .formatted(
                  quoted(name),
                  perCard,
                  product.machineName(perCard),
                  product.machineName(2 * perCard),
                  product.machineName(Long.SIZE)));
    }
    return Machine.byId(product, ChipSet.range(0, chips));
  }

  private static String quoted(String name) {
    String shown = name.length() > MAX_QUOTED ? name.substring(0, MAX_QUOTED) + "..." : name;
    return '"' + shown.replaceAll("\\p{C}", "?") + '"';
  }
}
