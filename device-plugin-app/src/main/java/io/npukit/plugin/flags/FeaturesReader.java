package io.npukit.plugin.flags;

import static io.npukit.plugin.flags.PluginFlags.FD_FLAG;
import static io.npukit.plugin.flags.PluginFlags.HOT_RESET;
import static io.npukit.plugin.flags.PluginFlags.MIXED_INSERT;
import static io.npukit.plugin.flags.PluginFlags.PRESET_VIRTUAL_DEVICE;
import static io.npukit.plugin.flags.PluginFlags.SHARE_DEV_COUNT;
import static io.npukit.plugin.flags.PluginFlags.VOLCANO_TYPE;

import io.npukit.command.flags.Flag;
import io.npukit.command.flags.FlagValues;
import java.util.List;

/**
 * Reads the features, and refuses the combinations that the vendor's plugin refuses, or DRA rules
 * out.
 */
final class FeaturesReader {
  private static final int RESET_UNDER_A_JOB = 1;

  private FeaturesReader() {}

  static Features read(FlagValues values) {
    long hotReset = values.number(HOT_RESET);
    if (hotReset == RESET_UNDER_A_JOB) {
      values.reject(
          HOT_RESET,
          "resets chips under a running job, which the vendor has deprecated."
              + " Write -hotReset=2, which resets them once they are idle.");
    }
    Features features =
        new Features(
            hotReset >= 0,
            !values.bool(PRESET_VIRTUAL_DEVICE),
            (int) values.number(SHARE_DEV_COUNT),
            values.bool(MIXED_INSERT),
            values.bool(FD_FLAG));
    if (values.bool(PluginFlags.DRA)) {
      refuseBesideDra(values, features);
    } else {
      refuseCombinations(values, features);
    }
    return features;
  }

  private static void refuseCombinations(FlagValues values, Features features) {
    boolean volcano = values.bool(VOLCANO_TYPE);
    boolean shares = features.replicas() > 1;
    if (features.dynamicVnpus() && !volcano) {
      values.reject(
          PRESET_VIRTUAL_DEVICE,
          "needs Volcano to choose each vNPU. Add -volcanoType=true, or remove the flag.");
    }
    if (features.byModel() && volcano) {
      values.reject(MIXED_INSERT, excludes("-volcanoType=true"));
    }
    if (shares && features.byModel()) {
      values.reject(SHARE_DEV_COUNT, excludes("-use310PMixedInsert=true"));
    }
    if (shares && features.dynamicVnpus()) {
      values.reject(SHARE_DEV_COUNT, excludes("-presetVirtualDevice=false"));
    } else if (shares && volcano) {
      values.reject(SHARE_DEV_COUNT, excludes("-volcanoType=true"));
    }
  }

  private static void refuseBesideDra(FlagValues values, Features features) {
    String reason = excludes("-dra=true");
    for (Flag flag : List.of(VOLCANO_TYPE, MIXED_INSERT, FD_FLAG, PluginFlags.OBSERVE_ONLY)) {
      if (values.bool(flag)) {
        values.reject(flag, reason);
      }
    }
    if (features.dynamicVnpus()) {
      values.reject(PRESET_VIRTUAL_DEVICE, reason);
    }
    if (features.replicas() > 1) {
      values.reject(SHARE_DEV_COUNT, reason);
    }
    if (List.of("runtime", "nodes").contains(values.text(PluginFlags.DEVICE_INJECTION))) {
      values.reject(
          PluginFlags.DEVICE_INJECTION,
          "cannot be used with -dra=true, which needs CDI. Remove one of the two.");
    }
    if (values.text(PluginFlags.ILLEGAL_PLACEMENT).equals("reject")) {
      values.reject(
          PluginFlags.ILLEGAL_PLACEMENT,
          "cannot be used with -dra=true, where the scheduler chooses. Remove it, and give claims a constraint on hccsGroup.");
    }
  }

  private static String excludes(String other) {
    return "cannot be used with " + other + ". Remove one of the two.";
  }
}
