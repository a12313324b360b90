package io.npukit.operator.workloads;

import io.npukit.operator.api.Component;

/** The state of a component whose objects the operator has not read yet. */
public final class FirstLook {
  private static final String LOOKING = "Looking for ";

  private FirstLook() {}

  /** Returns the outcome while the first list of these objects is awaited. */
  public static Outcome.Held at(String objects) {
    return new Outcome.Held(Component.State.PROGRESSING, LOOKING + objects + ".");
  }

  /** Tells whether the state says only that, and nothing about the cluster. */
  public static boolean isUnderWay(Component component) {
    return component.message().startsWith(LOOKING);
  }
}
