package io.npukit.cli.doctor;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.command.flags.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The shape of {@code npukit doctor --json}. Scripts rely on the names in docs/doctor.md. */
record Report(
    String npukit, String time, String mode, long problems, long warnings, List<Finding> findings) {
  private static final String ROW = "%-8s %-14s %s";

  static Report of(Patient patient, List<Finding> findings) {
    return new Report(
        Version.text(),
        patient.now().toString(),
        patient.mode(),
        count(findings, Level.PROBLEM),
        count(findings, Level.WARNING),
        findings);
  }

  List<String> text() {
    List<String> lines =
        new ArrayList<>(List.of("npukit " + npukit + ", checking for " + mode + " mode", ""));
    for (Finding finding : findings) {
      String level = finding.level().name();
      lines.add(
          ROW.formatted(
              finding.level() == Level.PROBLEM ? level : level.toLowerCase(Locale.ROOT),
              finding.check(),
              finding.message()));
      if (!finding.remedy().isEmpty()) {
        lines.add(ROW.formatted("", "", "-> " + finding.remedy()));
      }
    }
    lines.add("");
    lines.add("Problems: %d. Warnings: %d.".formatted(problems, warnings));
    return lines;
  }

  private static long count(List<Finding> findings, Level level) {
    return findings.stream().filter(finding -> finding.level() == level).count();
  }
}
