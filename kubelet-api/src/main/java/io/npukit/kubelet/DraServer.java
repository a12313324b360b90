package io.npukit.kubelet;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The kubelet's side of a driver for Dynamic Resource Allocation: it prepares claims and reports
 * health, and stays registered until it is closed. ResourceSlices are the caller's to publish.
 *
 * <p>It puts back sockets that are deleted, and does not compete with a live process on their
 * names. Such trouble is never thrown: it is logged and shows in {@link #status}. All methods are
 * thread-safe, and all threads are daemons.
 */
public final class DraServer implements AutoCloseable {
  /** The kubelet waits 45 seconds, and should get our words and not its own time-out. */
  private static final Duration CALL_DEADLINE = Duration.ofSeconds(40);

  /** The kubelet distrusts a report after 30 seconds. */
  private static final Duration HEALTH_PERIOD = Duration.ofSeconds(10);

  private final HealthFeed health = new HealthFeed(InstantSource.system());
  private final StatusBoard board;
  private final ServerThread thread;

  private DraServer(DraSettings settings) {
    board = new StatusBoard(DraServer.class, settings.driver());
    thread =
        new ServerThread(
            settings.driver(),
            Map.of(
                settings.serviceFolder(),
                nameOf(settings.serviceSocket()),
                settings.paths().pluginRegistry(),
                nameOf(settings.registrationSocket())),
            settings.timing(),
            board,
            onChange -> new DraRegistrar(settings, health, board, onChange));
  }

  /**
   * Returns a server at once, which registers in the background. The kubelet and its folders need
   * not exist yet. The sockets are {@code plugins/DRIVER/dra.sock} and {@code
   * plugins_registry/DRIVER-reg.sock} in the kubelet's folder.
   *
   * @param driver the name in the ResourceSlices, such as {@code widget.example.com}
   * @throws IllegalArgumentException if the name is not valid, or a socket's path is too long
   */
  public static DraServer start(KubeletPaths paths, String driver, DraPlugin plugin) {
    requireNonNull(plugin, "plugin");
    return start(
        new DraSettings(paths, driver, plugin, CALL_DEADLINE, HEALTH_PERIOD, Timing.STANDARD));
  }

  static DraServer start(DraSettings settings) {
    Checks.driverName(settings.driver());
    // The longest of the paths that are bound here, drafts included, for a name of 3 bytes or more.
    UnixSockets.checkLength(settings.registrationSocket());
    UnixSockets.checkLength(settings.endpoint());
    DraServer server = new DraServer(settings);
    server.thread.start();
    return server;
  }

  /**
   * Replaces the health of all devices; at first none is known. It never blocks. The kubelet hears
   * of a change at once, and of the whole list every 10 seconds. Does nothing once closed.
   *
   * @throws IllegalArgumentException if a device appears twice or there are over 1,024; the earlier
   *     list then stays
   */
  public void publish(List<DeviceHealth> devices) {
    health.publish(devices);
  }

  /** Has the kubelet register the driver anew, in the background. Prepared claims stay prepared. */
  public void registerAgain() {
    thread.registerAgain();
  }

  /** Returns the present status, without blocking. A closed server is {@code WAITING}. */
  public RegistrationStatus status() {
    return board.status();
  }

  /**
   * Removes the sockets if they are still this server's, and ends the threads. Calls in progress
   * get 2 seconds to finish. Blocks for at most 10 seconds, and may be repeated.
   */
  @Override
  public void close() {
    thread.close();
  }

  private static Set<String> nameOf(Path socket) {
    return Set.of(String.valueOf(socket.getFileName()));
  }
}
