package io.npukit.kubelet;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** Looks at someone else's Unix socket without sending it anything. Thread-safe. */
public final class SocketProbe {
  private SocketProbe() {}

  /**
   * Returns whether a process accepts connections there. Never blocks.
   *
   * @throws IOException if that cannot be told, as when permission is denied or the queue is full
   */
  public static boolean hasListener(Path socket) throws IOException {
    return UnixSockets.hasListener(socket);
  }

  /** Names the socket's owner, and its process if that is visible from here. */
  public static String holder(Path socket) {
    return SocketHolder.describe(socket);
  }

  /**
   * Says why a plugin cannot take this socket's name, and what to do; empty if nobody listens. It
   * may search all processes, so poll with {@link #hasListener}.
   */
  public static Optional<String> conflict(Path socket) {
    return conflict(socket, () -> holder(socket));
  }

  static Optional<String> conflict(Path socket, Supplier<String> holder) {
    try {
      return hasListener(socket)
          ? Optional.of(
              "Another process listens on %s (%s). Stop that device plugin; this one then takes over."
                  .formatted(socket, holder.get()))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.of(
          ("Cannot tell whether another process listens on %s (%s): %s. Stop the other device"
                  + " plugin, or delete the socket if none runs.")
              .formatted(socket, holder.get(), e.getMessage()));
    }
  }

  /**
   * Returns true if the listener is surely no {@link DevicePluginServer}, which binds another path
   * and renames it. A listener in another network namespace gives false.
   */
  public static boolean isForeign(Path socket) {
    return SocketHolder.isBoundByName(socket);
  }
}
