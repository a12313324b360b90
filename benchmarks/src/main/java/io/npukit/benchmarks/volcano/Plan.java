package io.npukit.benchmarks.volcano;

import io.npukit.testkit.cluster.VendorRole;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How much to measure.
 *
 * @param pods those without chips that stay on the node throughout
 */
record Plan(String roleName, int pods, int samples, int idleSeconds, int timeoutSeconds) {
  private static final Map<String, VendorRole> ROLES =
      Map.of("v3.0", VendorRole.V3_0, "v7.3", VendorRole.V7_3);

  /** Returns a line for each value that is out of range. */
  List<String> problems() {
    List<String> problems = new ArrayList<>();
    if (!ROLES.containsKey(roleName)) {
      problems.add("--role=" + roleName + " is unknown. Use v3.0 or v7.3.");
    }
    check(problems, "--pods", pods, 0, 1000);
    // With these two limits a run ends within the hour for which the plugin's token is good.
    check(problems, "--samples", samples, 1, watches() ? 150 : 40);
    check(problems, "--idle-seconds", idleSeconds, 1, 1200);
    check(problems, "--timeout-seconds", timeoutSeconds, 1, 3600);
    return problems;
  }

  VendorRole role() {
    return ROLES.getOrDefault(roleName, VendorRole.V7_3);
  }

  boolean watches() {
    return role() == VendorRole.V7_3;
  }

  private static void check(List<String> problems, String option, int value, int min, int max) {
    if (value < min || value > max) {
      problems.add(option + "=" + value + " is out of range. Use " + min + " to " + max + ".");
    }
  }
}
