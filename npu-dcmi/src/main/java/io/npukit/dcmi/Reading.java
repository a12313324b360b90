package io.npukit.dcmi;

import java.util.Optional;
import java.util.function.Function;

/** The answer to one driver query. {@code function} is always the name of a C function. */
public sealed interface Reading<T> {
  /** The driver answered. */
  record Value<T>(T value) implements Reading<T> {
    @Override
    public String describe() {
      return String.valueOf(value);
    }
  }

  /** This chip or driver lacks the query; asking again will not help. */
  record Unsupported<T>(String function) implements Reading<T> {
    @Override
    public String describe() {
      return function + " is not supported by this driver or chip";
    }
  }

  /**
   * The driver returned an error; a later query may succeed. An answer that cannot be true, such as
   * a count larger than its buffer, is reported as -8005 (internal error).
   */
  record Failed<T>(String function, ReturnCode code) implements Reading<T> {
    @Override
    public String describe() {
      return function + " returned " + code;
    }
  }

  /** The driver did not answer before the deadline; a later query may succeed. */
  record Stalled<T>(String function) implements Reading<T> {
    @Override
    public String describe() {
      return function + " did not answer in time";
    }
  }

  /** Returns the outcome in words, for a log line or a reason. */
  String describe();

  /** Returns the value, if the driver answered. */
  default Optional<T> toOptional() {
    return this instanceof Value<T> answer ? Optional.of(answer.value()) : Optional.empty();
  }

  /** Converts a value, and passes any other outcome on. */
  default <R> Reading<R> map(Function<? super T, ? extends R> convert) {
    return flatMap(value -> new Value<>(convert.apply(value)));
  }

  /** Follows a value with another query, and passes any other outcome on. */
  default <R> Reading<R> flatMap(Function<? super T, Reading<R>> next) {
    if (this instanceof Value<T> answer) {
      return next.apply(answer.value());
    }
    if (this instanceof Unsupported<T> unsupported) {
      return new Unsupported<>(unsupported.function());
    }
    if (this instanceof Failed<T> failed) {
      return new Failed<>(failed.function(), failed.code());
    }
    return new Stalled<>(((Stalled<T>) this).function());
  }
}
