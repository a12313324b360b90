package io.npukit.plugin.flags;

import java.util.List;

/** What a command line asks the program to do. */
public sealed interface Outcome {
  /** Run, after logging each note about a flag that has no effect. */
  record Run(Settings settings, List<String> notes) implements Outcome {
    public Run {
      notes = List.copyOf(notes);
    }
  }

  /** Print the text, which ends with a newline, and exit with status 0. */
  record Help(String text) implements Outcome {}

  /** Print the version and exit with status 0. */
  record Version() implements Outcome {}

  /** Print each problem, which is one line that is safe to print, and exit with status 2. */
  record Invalid(List<String> problems) implements Outcome {
    public Invalid {
      problems = List.copyOf(problems);
    }
  }
}
