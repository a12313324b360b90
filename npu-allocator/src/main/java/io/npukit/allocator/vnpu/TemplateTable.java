package io.npukit.allocator.vnpu;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** The driver's lists of templates, and the chips to which each belongs. */
enum TemplateTable {
  ASCEND_310P,
  FIRST_910,
  CORES_24_GB_64,
  CORES_20_GB_64,
  CORES_20_GB_32;

  private static final Set<String> NAMES_310P = Set.of("310P", "310P1", "310P3", "I2");
  private static final Set<String> NAMES_910 =
      Set.of("910", "910A", "910B", "910ProA", "910ProB", "910PremiumA");
  private static final Set<String> NAMES_A3 = Set.of("Ascend910", "910C1");
  private static final Map<String, Integer> GIGABYTES_A2 =
      Map.of("910B1", 64, "910B2", 64, "910B2C", 64, "910B3", 64, "910B4", 32, "910B4-1", 64);

  static Optional<TemplateTable> find(String chipName, int cores, OptionalInt hbmMegabytes) {
    if (NAMES_310P.contains(chipName)) {
      return Optional.of(ASCEND_310P).filter(table -> cores == 8);
    }
    if (NAMES_910.contains(chipName)) {
      return Optional.of(FIRST_910).filter(table -> cores == 30 || cores == 32);
    }
    // A rebranded driver calls the 910B3 an A2G3.
    Integer soldWith = GIGABYTES_A2.get(chipName.replaceFirst("^A2G", "910B"));
    if (soldWith != null) {
      return bySize(cores, hbmMegabytes.orElse(soldWith * 1024));
    }
    // All A3 chips share a name, so nothing but the driver tells their memory.
    return NAMES_A3.contains(chipName) && hbmMegabytes.isPresent()
        ? bySize(cores, hbmMegabytes.getAsInt())
        : Optional.empty();
  }

  private static Optional<TemplateTable> bySize(int cores, int megabytes) {
    // A 910B1 may have a 25th core, which no template uses.
    if ((cores == 24 || cores == 25) && isNominally(64, megabytes)) {
      return Optional.of(CORES_24_GB_64);
    }
    if (cores == 20 && isNominally(64, megabytes)) {
      return Optional.of(CORES_20_GB_64);
    }
    return Optional.of(CORES_20_GB_32).filter(table -> cores == 20 && isNominally(32, megabytes));
  }

  /** The driver keeps up to an eighth of the memory for itself. */
  private static boolean isNominally(int gigabytes, int megabytes) {
    int full = gigabytes * 1024;
    return megabytes <= full && megabytes >= full - full / 8;
  }

  List<Template> templates() {
    return switch (this) {
      case ASCEND_310P ->
          named(
              "vir01", "vir02", "vir02_1c", "vir04", "vir04_3c", "vir04_3c_ndvpp", "vir04_4c_dvpp");
      case FIRST_910 -> named("vir02", "vir04", "vir08", "vir16");
      case CORES_24_GB_64 -> named("vir06_1c_16g", "vir12_3c_32g");
      case CORES_20_GB_64 -> named("vir05_1c_16g", "vir10_3c_32g");
      case CORES_20_GB_32 ->
          named("vir05_1c_8g", "vir10_3c_16g", "vir10_3c_16g_nm", "vir10_4c_16g_m");
    };
  }

  int aiCpus() {
    return switch (this) {
      case ASCEND_310P -> 7;
      case FIRST_910 -> 14;
      case CORES_24_GB_64, CORES_20_GB_64, CORES_20_GB_32 -> 6;
    };
  }

  /** Empty where memory goes with the cores, and so cannot run out before they do. */
  OptionalInt memoryGigabytes() {
    return switch (this) {
      case ASCEND_310P, FIRST_910 -> OptionalInt.empty();
      case CORES_24_GB_64, CORES_20_GB_64 -> OptionalInt.of(64);
      case CORES_20_GB_32 -> OptionalInt.of(32);
    };
  }

  private static List<Template> named(String... names) {
    return Stream.of(names).map(name -> Template.named(name).orElseThrow()).toList();
  }
}
