package io.npukit.kubelet;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Offers the devices of one resource to the kubelet, and stays registered until it is closed.
 *
 * <p>It registers again after a kubelet restart, a lost socket or a closed stream, and does not
 * compete with a live process on its socket's name. Such trouble is never thrown: it is logged and
 * shows in {@link #status}. All methods are thread-safe, and all threads are daemons.
 */
public final class DevicePluginServer implements AutoCloseable {
  private final DeviceFeed feed;
  private final StatusBoard board;
  private final ServerThread thread;

  private DevicePluginServer(ServerSettings settings, List<Device> initial) {
    feed = new DeviceFeed(initial);
    board = new StatusBoard(DevicePluginServer.class, settings.resourceName());
    thread =
        new ServerThread(
            settings.socketName(),
            Map.of(
                settings.folder(), Set.of(settings.socketName(), KubeletPaths.REGISTRATION_SOCKET)),
            settings.timing(),
            board,
            onChange -> new Registrar(settings, feed, board, onChange));
  }

  /**
   * Begins to describe a server.
   *
   * @param resourceName what pods ask for, such as {@code example.com/widget}
   * @param socketName a file name in the device-plugins folder, such as {@code widget.sock}
   * @throws IllegalArgumentException if a name is not valid
   */
  public static Builder builder(String resourceName, String socketName, DevicePlugin plugin) {
    return new Builder(resourceName, socketName, plugin);
  }

  /**
   * Loads gRPC on the calling thread, and opens no socket. A plugin that calls this while it still
   * looks for its devices registers sooner. Let it return before you start a server: two threads
   * that initialise the same classes can deadlock.
   */
  public static void warmUp() {
    WarmUp.transport();
  }

  /**
   * Replaces the whole device list. It never blocks. The kubelet hears only of changes, where order
   * does not count, and skips to the latest list if it falls behind. Does nothing once closed.
   *
   * @throws IllegalArgumentException if an ID appears twice or the list may pass the kubelet's
   *     limit of 4 MiB; the earlier list then stays
   */
  public void publish(List<Device> devices) {
    feed.publish(devices);
  }

  /**
   * Sends the present list once more. It never blocks. A kubelet writes its checkpoint after each
   * list, and so drops the pods that it has seen end.
   */
  public void resend() {
    feed.repeat();
  }

  /**
   * Starts a fresh server and registration in the background. The kubelet counts the devices as
   * unhealthy for the moment between the two streams; running pods are not affected.
   */
  public void registerAgain() {
    thread.registerAgain();
  }

  /** Returns the present status, without blocking. A closed server is {@code WAITING}. */
  public RegistrationStatus status() {
    return board.status();
  }

  /**
   * Withdraws the devices, removes the socket if it is still this server's, and ends the threads.
   * Calls in progress get 2 seconds to finish. Blocks for at most 10 seconds, and may be repeated.
   */
  @Override
  public void close() {
    thread.close();
  }

  /** The settings of a server. Not thread-safe. */
  public static final class Builder {
    private final String resourceName;
    private final String socketName;
    private final DevicePlugin plugin;
    private KubeletPaths paths = KubeletPaths.under(Path.of("/"));
    private Duration callDeadline = Duration.ofSeconds(30);
    private Timing timing = Timing.STANDARD;

    private Builder(String resourceName, String socketName, DevicePlugin plugin) {
      Checks.resourceName(resourceName);
      Checks.socketName(socketName);
      this.resourceName = resourceName;
      this.socketName = socketName;
      this.plugin = requireNonNull(plugin, "plugin");
    }

    /** Sets where the kubelet is; by default under {@code /var/lib/kubelet}. */
    public Builder paths(KubeletPaths paths) {
      this.paths = requireNonNull(paths, "paths");
      return this;
    }

    /**
     * Sets how long the kubelet waits for a call of the {@link DevicePlugin}; by default 30
     * seconds. The node admits no other pod meanwhile.
     */
    public Builder callDeadline(Duration deadline) {
      this.callDeadline = Checks.deadline(deadline);
      return this;
    }

    Builder timing(Timing timing) {
      this.timing = timing;
      return this;
    }

    /**
     * Returns a server at once, which registers in the background. The kubelet and its folder need
     * not exist yet.
     *
     * @param initial the first device list. After a reboot the kubelet fails pods whose devices it
     *     lacks, so do not start with a placeholder
     * @throws IllegalArgumentException if a socket's path is longer than 106 bytes, or {@link
     *     DevicePluginServer#publish} would refuse the list
     */
    public DevicePluginServer start(List<Device> initial) {
      ServerSettings settings =
          new ServerSettings(
              resourceName, socketName, plugin, paths.devicePlugins(), callDeadline, timing);
      UnixSockets.checkLength(settings.socket());
      UnixSockets.checkLength(settings.kubeletSocket());
      DevicePluginServer server = new DevicePluginServer(settings, initial);
      server.thread.start();
      return server;
    }
  }
}
