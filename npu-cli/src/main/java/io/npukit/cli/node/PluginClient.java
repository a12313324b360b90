package io.npukit.cli.node;

import io.npukit.command.control.Answer;
import io.npukit.command.control.Connection;
import io.npukit.command.control.Messages;
import io.npukit.command.control.Order;
import io.npukit.command.control.RefusedException;
import io.npukit.command.control.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** Gives orders to the plugin that owns a state folder. */
public record PluginClient(Path stateDir, Duration patience) {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration LONGEST_RESTART = Duration.ofSeconds(90);
  private static final int LONGEST_ANSWER_BYTES = 8 << 20;
  private static final long POLL_MILLIS = 250;

  PluginClient(Path stateDir) {
    this(stateDir, PATIENCE);
  }

  /** Returns the plugin's answer, or throws with cause and remedy. */
  public Answer ask(Order order) throws IOException {
    Path socket = Connection.socketIn(stateDir);
    // First, since on a busy node loading the JSON library can outlast the plugin's patience.
    String request = Messages.write(order);
    try (Connection connection = connect(socket)) {
      return Messages.read(exchange(connection, request), Answer.class);
    }
  }

  /** Returns the first status in another phase, which may be that of a new process. */
  Status awaitEndOf(Status.Phase phase) throws IOException, InterruptedException {
    long start = System.nanoTime();
    String last = "The old process still answers.";
    while (System.nanoTime() - start < LONGEST_RESTART.toNanos()) {
      Thread.sleep(POLL_MILLIS);
      try {
        Status status = ask(Order.of(Order.Verb.STATUS)).status();
        if (status.plugin().phase() != phase) {
          return status;
        }
      } catch (RefusedException e) {
        throw e;
      } catch (IOException e) {
        last = String.valueOf(e.getMessage());
      }
    }
    throw new IOException(
        "The order is stored, but no new process has answered within %d s; read the plugin's log. %s"
            .formatted(LONGEST_RESTART.toSeconds(), last));
  }

  private Connection connect(Path socket) throws IOException {
    try {
      return Connection.to(socket, patience);
    } catch (IOException e) {
      throw new IOException(
          ("No plugin answers at %s (%s). Run this as root on a node where device-plugin runs"
                  + " without -observeOnly, with the same -hostRoot and -stateDir.")
              .formatted(socket, e.getMessage()),
          e);
    }
  }

  private static String exchange(Connection connection, String request) throws IOException {
    try {
      connection.write(request);
      return connection.read(LONGEST_ANSWER_BYTES);
    } catch (RefusedException e) {
      throw e;
    } catch (IOException e) {
      throw new IOException(
          "The plugin gave no answer ("
              + e.getMessage()
              + "). See with `npukit status` what holds.",
          e);
    }
  }
}
