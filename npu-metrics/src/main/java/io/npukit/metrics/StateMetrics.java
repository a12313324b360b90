package io.npukit.metrics;

import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
import io.npukit.node.DriverStatus;
import io.npukit.node.Fault;
import io.npukit.node.FaultLevel;
import io.npukit.node.Hold;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.reset.ResetStatus;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Our own metrics of how the node stands. Pure. */
record StateMetrics(Families into) {
  private static final String OTHER_REASON = "other";

  void program(String version, DriverStatus.Condition condition) {
    into.gauge("npukit_build_info", "The version, as a label.", 1, "version", version);
    for (DriverStatus.Condition each : DriverStatus.Condition.values()) {
      into.gauge(
          "npukit_driver_condition",
          "1 for the condition that holds.",
          each == condition ? 1 : 0,
          "condition",
          word(each));
    }
  }

  void faults(ChipStatus chip) {
    FaultLevel level = ownLevel(chip);
    if (level != FaultLevel.NONE || isKnownToBeSound(chip)) {
      into.gauge(
          "npukit_chip_fault_level",
          "The worst fault: 0 none, 1 and 2 harmless, 3 to 9 keep new work off.",
          rank(level),
          "id",
          id(chip));
    }
    for (Fault fault : chip.faults()) {
      into.gauge(
          "npukit_chip_fault",
          "An active fault.",
          1,
          "id",
          id(chip),
          "code",
          fault.code().toString(),
          "level",
          fault.level().vendorName());
    }
  }

  /** A link that is down keeps no work off the chip, and is so for good on a port with no cable. */
  private static FaultLevel ownLevel(ChipStatus chip) {
    return chip.faults().stream()
        .filter(fault -> !fault.isLinkDown())
        .map(Fault::level)
        .max(Comparator.naturalOrder())
        .orElse(FaultLevel.NONE);
  }

  /** A chip has no faults either while it is silent, unread or gone, or its alarm has no code. */
  private static boolean isKnownToBeSound(ChipStatus chip) {
    boolean unexplained =
        chip.availability() == Availability.WITHDRAWN && reason(chip).equals(OTHER_REASON);
    return chip.answering() && chip.availability() != Availability.UNLISTED && !unexplained;
  }

  void availability(NodeSnapshot node) {
    for (ChipStatus chip : node.chips()) {
      boolean available = chip.availability() == Availability.AVAILABLE;
      boolean held = node.occupancy().held().contains(chip.id());
      into.gauge(
          "npukit_chip_available", "1 if fit for new work.", available ? 1 : 0, "id", id(chip));
      into.gauge("npukit_chip_in_use", "1 if a container has it.", held ? 1 : 0, "id", id(chip));
      if (!available) {
        into.gauge(
            "npukit_chip_unavailable",
            "Why a chip takes no new work.",
            1,
            "id",
            id(chip),
            "availability",
            word(chip.availability()),
            "reason",
            reason(chip));
      }
    }
  }

  void api(ApiStatus api) {
    into.gauge(
        "npukit_api_sync_age_seconds",
        "Since the API server last gave word of the node's pods.",
        api.silence().toMillis() / 1e3);
    into.gauge("npukit_api_watching", "1 while a watch of them is open.", api.watching() ? 1 : 0);
    api.credentialsExpiry()
        .ifPresent(
            end ->
                into.gauge(
                    "npukit_credential_expiry_timestamp_seconds",
                    "When the token or client certificate ends.",
                    (double) end.getEpochSecond()));
  }

  private static String reason(ChipStatus chip) {
    Optional<ResetStatus.Stage> reset = chip.reset().map(ResetStatus::stage);
    if (chip.availability() == Availability.UNLISTED) {
      return "not_offered";
    } else if (reset.equals(Optional.of(ResetStatus.Stage.RUNNING))) {
      return "resetting";
    } else if (reset.equals(Optional.of(ResetStatus.Stage.GIVEN_UP))) {
      return "resets_given_up";
    } else if (chip.holds().contains(Hold.SEPARATED)
        || chip.level() == FaultLevel.MANUALLY_SEPARATE) {
      return "separated";
    } else if (ownLevel(chip).compareTo(FaultLevel.DEGRADED) > 0) {
      return "fault";
    } else if (chip.holds().contains(Hold.RECOVERED)) {
      return "awaiting_release";
    }
    return chip.answering() ? OTHER_REASON : "not_answering";
  }

  /** Alerts compare with these numbers, so they never change. */
  private static int rank(FaultLevel level) {
    return switch (level) {
      case NONE -> 0;
      case HARMLESS -> 1;
      case DEGRADED -> 2;
      case RETRY_REQUEST -> 3;
      case RESTART_JOB -> 4;
      case RESTART_CHIP_WHEN_IDLE -> 5;
      case RESTART_CHIP -> 6;
      case PRE_SEPARATE -> 7;
      case SEPARATE -> 8;
      case MANUALLY_SEPARATE -> 9;
    };
  }

  private static String id(ChipStatus chip) {
    return Integer.toString(chip.id().value());
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
