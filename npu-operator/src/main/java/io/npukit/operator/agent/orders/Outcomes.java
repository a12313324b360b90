package io.npukit.operator.agent.orders;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.HostReport.Outcome;
import io.npukit.operator.api.HostReport.Result;

/** The outcomes of an order. */
final class Outcomes {
  private Outcomes() {}

  static Outcome running(String order, String reason, String message) {
    return new Outcome(order, Result.RUNNING, false, reason, message);
  }

  static Outcome blocked(String order, Blocker blocker) {
    return new Outcome(order, Result.BLOCKED, false, blocker.reason(), blocker.message());
  }

  static Outcome succeeded(String order, String reason, String message) {
    return new Outcome(order, Result.SUCCEEDED, false, reason, message);
  }

  static Outcome fetching(String order) {
    return running(order, "Fetching", "The packages are on their way.");
  }

  static Outcome prepared(String order) {
    return succeeded(order, "Prepared", "The host and the packages are fit for the install.");
  }

  static Outcome installed(String order, boolean changed, boolean rebootNeeded) {
    return new Outcome(
        order,
        Result.SUCCEEDED,
        rebootNeeded,
        changed ? "Installed" : HostReport.ALREADY_INSTALLED,
        rebootNeeded ? "What is on disk takes effect with a reboot." : "No reboot is needed.");
  }

  static Outcome failed(String order, String reason, String message) {
    return new Outcome(order, Result.FAILED, false, reason, message);
  }

  static boolean isFinal(Outcome outcome) {
    return outcome.result() == Result.SUCCEEDED || outcome.result() == Result.FAILED;
  }
}
