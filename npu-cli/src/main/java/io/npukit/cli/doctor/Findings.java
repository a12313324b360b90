package io.npukit.cli.doctor;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.cli.text.Redaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects one check's results, so that those before a failure still count. Thread-safe. */
final class Findings {
  private static final int MOST = 200;
  private static final int LONGEST_TEXT = 2000;

  private final String check;
  private final List<Finding> found = new ArrayList<>();

  Findings(String check) {
    this.check = check;
  }

  void ok(String message) {
    add(Level.OK, message, "");
  }

  void note(String message) {
    add(Level.NOTE, message, "");
  }

  void warning(String message, String remedy) {
    add(Level.WARNING, message, remedy);
  }

  void problem(String message, String remedy) {
    add(Level.PROBLEM, message, remedy);
  }

  /** Takes a library's message, whose last sentence is the remedy if it has several. */
  void explained(Level level, @Nullable String text, String otherwise) {
    String message = String.valueOf(text);
    int last = message.lastIndexOf(". ");
    if (last < 0) {
      add(level, message, otherwise);
    } else {
      add(level, message.substring(0, last + 1), message.substring(last + 2));
    }
  }

  synchronized void add(Level level, String message, String remedy) {
    if (found.size() < MOST || level.compareTo(worst()) > 0) {
      found.add(new Finding(check, level, safe(message), safe(remedy)));
    }
  }

  synchronized Level worst() {
    return found.stream().map(Finding::level).max(Comparator.naturalOrder()).orElse(Level.OK);
  }

  /** Adds the good news, unless there is a warning or a problem. */
  void otherwiseOk(String message) {
    if (worst().compareTo(Level.WARNING) < 0) {
      ok(message);
    }
  }

  synchronized List<Finding> list() {
    return List.copyOf(found);
  }

  private static String safe(String text) {
    String clean = Redaction.apply(text);
    return clean.length() > LONGEST_TEXT ? clean.substring(0, LONGEST_TEXT) + "..." : clean;
  }
}
