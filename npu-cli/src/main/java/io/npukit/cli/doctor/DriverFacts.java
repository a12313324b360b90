package io.npukit.cli.doctor;

import io.npukit.node.Inspection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a look at the driver found. It travels between processes as JSON.
 *
 * @param library its real path, or empty if there is no trusted one
 * @param detail the cause and the remedy, unless the result is {@code SCANNED}
 */
record DriverFacts(Result result, String library, String detail, Scan scan) {
  enum Result {
    SCANNED,
    /** Left alone on purpose. */
    NOT_LOADED,
    NOT_FOUND,
    UNTRUSTED,
    BROKEN
  }

  /**
   * The chips, and what the plugin would make of them.
   *
   * @param version of the loaded driver; empty if it does not say
   * @param product empty if no chip is of a known family
   * @param missingNodes the shared device nodes that containers need and the host lacks
   * @param runtimeWorks whether the plugin would rely on the Ascend runtime, where there is one
   */
  record Scan(
      String version,
      String product,
      List<Integer> chips,
      List<String> gaps,
      List<String> alarms,
      List<String> missingNodes,
      boolean runtimeWorks) {
    static final Scan NONE = new Scan("", "", List.of(), List.of(), List.of(), List.of(), true);
  }

  static DriverFacts without(Result result, String library, @Nullable String detail) {
    return new DriverFacts(result, library, String.valueOf(detail), Scan.NONE);
  }

  /** Returns whether neither the driver nor the host shows an NPU. */
  boolean showsNoNpus(Patient patient) {
    boolean none =
        result == Result.NOT_FOUND
            || (result == Result.SCANNED && scan.chips().isEmpty() && scan.gaps().isEmpty());
    return none && Inspection.signOfNpus(patient.node()).isEmpty();
  }
}
