package io.npukit.operator.plan;

import java.util.List;

/** The proposed change cannot be applied as it is. */
public final class BadInputException extends Exception {
  private final List<String> problems;

  BadInputException(List<String> problems) {
    super(String.join(" ", problems));
    this.problems = List.copyOf(problems);
  }

  BadInputException(String problem) {
    this(List.of(problem));
  }

  /** Returns each problem, with its place, cause and remedy. */
  public List<String> problems() {
    return problems;
  }
}
