package io.npukit.node;

import static java.util.stream.Collectors.joining;

import io.npukit.node.reset.ResetStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.event.Level;

/** Puts into words what differs between two snapshots, so that each change is logged once. Pure. */
final class ChangeLog {
  record Line(Level level, String text) {}

  private ChangeLog() {}

  static List<Line> between(NodeSnapshot before, NodeSnapshot after) {
    List<Line> lines = new ArrayList<>();
    if (!after.driver().equals(before.driver())) {
      boolean broken = after.driver().condition() == DriverStatus.Condition.BROKEN;
      lines.add(new Line(broken ? Level.ERROR : Level.INFO, after.driver().detail()));
    }
    for (String gap : after.gaps()) {
      if (!before.gaps().contains(gap)) {
        lines.add(new Line(Level.WARN, "Not served yet: " + gap));
      }
    }
    if (after.product().isPresent() && !after.product().equals(before.product())) {
      lines.add(new Line(Level.INFO, "Product: " + after.product().get().name() + "."));
    }
    for (ChipStatus chip : after.chips()) {
      describe(before.chip(chip.id()), chip, lines);
    }
    return lines;
  }

  private static void describe(Optional<ChipStatus> before, ChipStatus chip, List<Line> lines) {
    String subject = "Chip " + chip.id().value();
    if (before.isEmpty()) {
      lines.add(
          new Line(
              Level.INFO,
              subject
                  + " found: "
                  + chip.chip().name()
                  + ", card "
                  + chip.chip().address().card().value()
                  + ", logic ID "
                  + chip.chip().logicId().value()
                  + "."));
    }
    if (!chip.reason().equals(ChipJudge.NOT_READ_YET)
        && before.filter(old -> sameVerdict(old, chip)).isEmpty()) {
      lines.add(verdict(subject, chip));
    }
    if (!chip.reset().equals(before.flatMap(ChipStatus::reset))) {
      chip.reset()
          .filter(reset -> reset.stage() != ResetStatus.Stage.RUNNING)
          .ifPresent(
              reset ->
                  lines.add(
                      new Line(
                          reset.stage() == ResetStatus.Stage.GIVEN_UP ? Level.ERROR : Level.INFO,
                          subject + ": " + reset.text() + ".")));
    }
    if (chip.networkHealthy() != before.map(ChipStatus::networkHealthy).orElse(true)) {
      lines.add(
          chip.networkHealthy()
              ? new Line(Level.INFO, subject + " has its network link again.")
              : new Line(
                  Level.WARN,
                  subject
                      + " has no network link, so jobs across nodes cannot use it; check the port"
                      + " with hccn_tool."));
    }
  }

  private static boolean sameVerdict(ChipStatus before, ChipStatus after) {
    return before.availability() == after.availability()
        && before.reason().equals(after.reason())
        && before.faults().equals(after.faults());
  }

  private static Line verdict(String subject, ChipStatus chip) {
    return switch (chip.availability()) {
      case AVAILABLE ->
          new Line(
              Level.INFO,
              chip.faults().isEmpty()
                  ? subject + " is healthy."
                  : chip.faults().stream()
                      .map(Fault::describe)
                      .collect(joining(", ", subject + " is healthy, with ", ".")));
      case DRAINING ->
          new Line(
              Level.WARN, subject + " keeps its job but takes no new one: " + chip.reason() + ".");
      case WITHDRAWN -> new Line(Level.WARN, subject + " is unhealthy: " + chip.reason() + ".");
      case UNLISTED -> new Line(Level.WARN, subject + " is not offered: " + chip.reason() + ".");
    };
  }
}
