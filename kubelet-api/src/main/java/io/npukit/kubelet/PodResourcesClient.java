package io.npukit.kubelet;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Asks the kubelet which container holds which device. Thread-safe.
 *
 * <p>It starts no thread and loads no gRPC class until a call finds the socket, and dials again
 * after a kubelet restart. An answer omits ordinary init containers, may include finished pods
 * before Kubernetes 1.34, and may be empty just after a kubelet restart: a device that is not
 * listed is not thereby free.
 */
public final class PodResourcesClient implements AutoCloseable {
  private final Path socket;
  private final Duration deadline;
  private @Nullable PodResourcesChannel channel;
  private boolean closed;

  /** A client whose calls take at most 5 seconds. */
  public PodResourcesClient(KubeletPaths paths) {
    this(paths, Duration.ofSeconds(5));
  }

  /** A client whose calls take at most {@code deadline}. */
  public PodResourcesClient(KubeletPaths paths, Duration deadline) {
    this.socket = paths.podResourcesSocket();
    this.deadline = Checks.deadline(deadline);
  }

  /**
   * Returns one entry for each container and resource with devices, in the kubelet's order.
   *
   * @throws NoSuchFileException if the socket is absent
   * @throws java.io.InterruptedIOException if the thread is interrupted, which it then stays
   * @throws IOException if the kubelet does not answer in time, refuses, or sends over 16 MiB, or
   *     if this client is closed
   */
  public List<ContainerDevices> list() throws IOException {
    return listPods().stream().flatMap(pod -> pod.devices().stream()).toList();
  }

  /**
   * Returns every pod that the kubelet lists, also those without devices, in the kubelet's order.
   *
   * @throws IOException as {@link #list} does
   */
  public List<PodDevices> listPods() throws IOException {
    Optional<FileIdentity> identity = FileIdentity.ofTarget(socket);
    if (identity.isEmpty()) {
      throw new NoSuchFileException(
          socket.toString(),
          null,
          "the kubelet's pod resources socket is missing. Start the kubelet, or mount the"
              + " socket's folder there.");
    }
    return channel().list(identity.get(), deadline);
  }

  private synchronized PodResourcesChannel channel() throws IOException {
    if (closed) {
      throw new IOException("The pod resources client is closed");
    }
    if (channel == null) {
      try {
        UnixSockets.checkLength(socket);
      } catch (IllegalArgumentException e) {
        throw new IOException(e.getMessage(), e);
      }
      channel = new PodResourcesChannel(socket);
    }
    return channel;
  }

  /** Ends the connection and its thread. Calls in progress fail. */
  @Override
  public synchronized void close() {
    closed = true;
    if (channel != null) {
      channel.close();
      channel = null;
    }
  }
}
