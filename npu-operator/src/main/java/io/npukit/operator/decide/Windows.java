package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.NpuCluster;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The maintenance windows. */
public final class Windows {
  private static final int LONGEST_IN_DAYS = 7;

  private Windows() {}

  /** Tells whether one of these valid windows is open, or there are none. */
  public static boolean isOpen(List<NpuCluster.Window> windows, Instant now) {
    return windows.isEmpty() || windows.stream().anyMatch(window -> isOpen(window, now));
  }

  static Optional<Blocker> closed(Situation situation) {
    Policies policies = situation.policies();
    return policies.clusterProblems().isEmpty()
            && isOpen(policies.settings().rebootBudget().windows(), situation.now())
        ? Optional.empty()
        : Optional.of(
            new Blocker("OutsideWindow", "None of the NPUCluster's rebootBudget.windows is open."));
  }

  private static boolean isOpen(NpuCluster.Window window, Instant now) {
    ZoneId zone = ZoneId.of(window.timeZone());
    LocalDate today = LocalDate.ofInstant(now, zone);
    Duration length = Duration.ofMinutes(window.durationMinutes());
    return IntStream.rangeClosed(0, LONGEST_IN_DAYS)
        .mapToObj(today::minusDays)
        .filter(day -> opensOn(window, day))
        .map(day -> day.atTime(LocalTime.parse(window.start())).atZone(zone).toInstant())
        .anyMatch(start -> !now.isBefore(start) && now.isBefore(start.plus(length)));
  }

  private static boolean opensOn(NpuCluster.Window window, LocalDate day) {
    String name = day.getDayOfWeek().name().substring(0, 3);
    return window.days().isEmpty() || window.days().stream().anyMatch(name::equalsIgnoreCase);
  }
}
