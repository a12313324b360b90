package io.npukit.bridge.volcano;

import io.npukit.kube.KubeEvent;
import io.npukit.node.ChipStatus;
import io.npukit.node.Fault;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * An Event, in the vendor's words, for each fault that has begun or ended, and one of our own for
 * giving up on resets. Pure.
 */
record FaultEvents(Reporter reporter, ZoneId zone) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

  List<KubeEvent> between(List<ChipStatus> before, List<ChipStatus> after, Instant now) {
    List<KubeEvent> events = new ArrayList<>();
    for (ChipStatus chip : after) {
      if (ChipViews.isGivenUp(chip)
          && before.stream()
              .noneMatch(it -> it.id().equals(chip.id()) && ChipViews.isGivenUp(it))) {
        events.add(givenUp(chip, now));
      }
      List<Fault> earlier =
          before.stream()
              .filter(old -> old.id().equals(chip.id()))
              .flatMap(old -> old.faults().stream())
              .toList();
      for (Fault fault : earlier) {
        if (!fault.oneOff() && chip.faults().stream().noneMatch(it -> covers(it, fault))) {
          events.add(event("Recovery", chip, fault, now));
        }
      }
      for (Fault fault : chip.faults()) {
        if (earlier.stream().noneMatch(it -> covers(it, fault))) {
          events.add(event(fault.oneOff() ? "Notice" : "Occur", chip, fault, now));
        }
      }
    }
    return events;
  }

  /** A passing event does not stand for a lasting fault with the same code. */
  private static boolean covers(Fault one, Fault other) {
    return one.code().equals(other.code()) && (other.oneOff() || !one.oneOff());
  }

  private KubeEvent event(String reason, ChipStatus chip, Fault fault, Instant now) {
    String level = fault.level().vendorName();
    String message =
        ("device fault, nodeName:" + reporter.nodeName())
            + (", assertion:" + reason)
            + (", cardID:" + chip.chip().address().card().value())
            + (", deviceID:" + chip.chip().address().index())
            + (", faultCodes:" + fault.code())
            + (", faultLevelName:" + level)
            + (", alarmRaisedTime:" + TIME.format(now.atZone(zone)));
    return event(reason.equals("Occur"), reason, level, message, now);
  }

  private KubeEvent givenUp(ChipStatus chip, Instant now) {
    String message =
        "Chip %d of the node %s: %s."
            .formatted(chip.id().value(), reporter.nodeName(), chip.reset().orElseThrow().text());
    return event(true, "NPUResetGivenUp", "Reset", message, now);
  }

  private KubeEvent event(
      boolean warning, String reason, String action, String message, Instant now) {
    KubeEvent.ObjectRef subject = reporter.subject();
    return new KubeEvent(
        subject.namespace().orElse("kube-system"), subject, warning, reason, action, message, now);
  }
}
