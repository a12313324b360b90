package io.npukit.operator.workloads;

import io.npukit.operator.api.Component;

/** What became of the attempt to have an object, or to be rid of it. */
public sealed interface Outcome {
  /** It is as we want it. */
  record Done() implements Outcome {}

  /** It is not, for a reason that passes or, with {@code FAILED}, for one that lasts. */
  record Held(Component.State state, String message) implements Outcome {}

  /** Returns the state of a component without pods. */
  default Component as(String name, Component.State whenDone) {
    return this instanceof Held held
        ? new Component(name, held.state(), "", 0, 0, held.message())
        : new Component(name, whenDone, "", 0, 0, "");
  }

  /** Returns the first of two outcomes that is not done. */
  default Outcome and(Outcome next) {
    return this instanceof Held ? this : next;
  }
}
