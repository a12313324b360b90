package io.npukit.e2e.operator;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a simulated node has started for one container of a pod. */
interface Container {
  /** How it ended, with its termination message. */
  record Exit(int status, String message) {}

  /** Returns empty while it runs. */
  Optional<Exit> exit();

  /** Asks it to end. */
  default void terminate() {
    kill();
  }

  /** Ends it, and waits for that. */
  void kill();

  /** Returns one that has ended already. */
  static Container ended(int status, String message) {
    return new Container() {
      @Override
      public Optional<Exit> exit() {
        return Optional.of(new Exit(status, message));
      }

      @Override
      public void kill() {}
    };
  }

  /** Returns one that does nothing but hold something until it is ended. */
  static Container holding(Closeable held) {
    AtomicBoolean ended = new AtomicBoolean();
    return new Container() {
      @Override
      public Optional<Exit> exit() {
        return ended.get() ? Optional.of(new Exit(143, "")) : Optional.empty();
      }

      @Override
      public void kill() {
        try {
          if (!ended.getAndSet(true)) {
            held.close();
          }
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }
}
