package io.npukit.kubelet;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.CallOptions;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import io.npukit.kubelet.wire.PodResourcesWire.ClaimedDevice;
import io.npukit.kubelet.wire.PodResourcesWire.Container;
import io.npukit.kubelet.wire.PodResourcesWire.HeldClaim;
import io.npukit.kubelet.wire.PodResourcesWire.HeldDevices;
import io.npukit.kubelet.wire.PodResourcesWire.ListRequest;
import io.npukit.kubelet.wire.PodResourcesWire.ListResponse;
import io.npukit.kubelet.wire.PodResourcesWire.Pod;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The gRPC side of {@link PodResourcesClient}. Thread-safe. */
final class PodResourcesChannel implements AutoCloseable {
  private static final int RETRIES_WHEN_THROTTLED = 3;
  private static final int THROTTLED_PAUSE_MILLIS = 25;

  /** A connection to one run of the kubelet, and what we have learnt of that kubelet. */
  private static final class Connection {
    final ManagedChannel channel;
    final FileIdentity socket;
    volatile boolean lacksV1;

    Connection(ManagedChannel channel, FileIdentity socket) {
      this.channel = channel;
      this.socket = socket;
    }
  }

  private final Path socket;
  private final Transport transport = new Transport("pod-resources");
  private @Nullable Connection current;
  private boolean closed;

  PodResourcesChannel(Path socket) {
    this.socket = socket;
  }

  List<PodDevices> list(FileIdentity identity, Duration patience) throws IOException {
    Connection connection = connect(identity);
    try {
      return ask(connection, Deadline.after(patience.toNanos(), NANOSECONDS)).getPodsList().stream()
          .map(PodResourcesChannel::merged)
          .toList();
    } catch (ExecutionException e) {
      Status status = Status.fromThrowable(e);
      if (status.getCode() == Status.Code.UNAVAILABLE) {
        // gRPC would otherwise fail calls for a growing time before it dials again.
        drop(connection);
      }
      throw new IOException(describe(Transport.describe(status)), e.getCause());
    } catch (TimeoutException e) {
      throw new IOException(describe(Transport.describe(Status.DEADLINE_EXCEEDED)), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while listing pod resources");
    }
  }

  private String describe(String cause) {
    return ("Cannot list pod resources on %s (%s). Check that the kubelet runs and that this"
            + " process may use the socket.")
        .formatted(socket, cause);
  }

  private static ListResponse ask(Connection connection, Deadline deadline)
      throws ExecutionException, InterruptedException, TimeoutException {
    int retries = 0;
    while (true) {
      boolean old = connection.lacksV1;
      try {
        return call(connection.channel, old ? "v1alpha1" : "v1", deadline);
      } catch (ExecutionException e) {
        Status status = Status.fromThrowable(e);
        if (status.getCode() == Status.Code.UNIMPLEMENTED && !old) {
          connection.lacksV1 = true;
        } else if (isThrottled(status) && retries++ < RETRIES_WHEN_THROTTLED) {
          Thread.sleep(Math.min(THROTTLED_PAUSE_MILLIS, Math.max(0, millisLeft(deadline))));
        } else {
          throw e;
        }
      }
    }
  }

  private static long millisLeft(Deadline deadline) {
    return deadline.timeRemaining(MILLISECONDS);
  }

  /** All clients share the kubelet's rate limit. Our own size limit reports the same code. */
  private static boolean isThrottled(Status status) {
    return status.getCode() == Status.Code.RESOURCE_EXHAUSTED
        && !String.valueOf(status.getDescription()).contains("exceeds maximum size");
  }

  private static ListResponse call(ManagedChannel channel, String version, Deadline deadline)
      throws ExecutionException, InterruptedException, TimeoutException {
    Future<ListResponse> response =
        ClientCalls.futureUnaryCall(
            channel.newCall(
                Methods.unary(
                    version + ".PodResourcesLister/List",
                    ListRequest.parser(),
                    ListResponse.parser()),
                CallOptions.DEFAULT.withDeadline(deadline)),
            ListRequest.getDefaultInstance());
    try {
      // Timed here too, since gRPC's own timer stops when the client is closed.
      return response.get(deadline.timeRemaining(NANOSECONDS), NANOSECONDS);
    } finally {
      response.cancel(true);
    }
  }

  private static PodDevices merged(Pod pod) {
    List<ContainerDevices> result = new ArrayList<>();
    for (Container container : pod.getContainersList()) {
      Map<String, Set<String>> byResource = new LinkedHashMap<>();
      for (HeldDevices held : container.getDevicesList()) {
        if (held.getIdsCount() > 0) {
          byResource
              .computeIfAbsent(held.getResourceName(), resource -> new LinkedHashSet<>())
              .addAll(held.getIdsList());
        }
      }
      byResource.forEach(
          (resource, ids) ->
              result.add(
                  new ContainerDevices(
                      pod.getNamespace(),
                      pod.getName(),
                      container.getName(),
                      resource,
                      List.copyOf(ids))));
    }
    return new PodDevices(pod.getNamespace(), pod.getName(), result, claimDevices(pod));
  }

  private static List<ClaimDevice> claimDevices(Pod pod) {
    Set<ClaimDevice> result = new LinkedHashSet<>();
    for (Container container : pod.getContainersList()) {
      for (HeldClaim claim : container.getClaimsList()) {
        for (ClaimedDevice held : claim.getDevicesList()) {
          result.add(
              new ClaimDevice(
                  container.getName(),
                  claim.getName(),
                  held.getDriver(),
                  held.getPool(),
                  held.getDevice()));
        }
      }
    }
    return List.copyOf(result);
  }

  private synchronized Connection connect(FileIdentity identity) throws IOException {
    if (closed) {
      throw new IOException("The pod resources client is closed");
    }
    if (current != null && !current.socket.equals(identity)) {
      drop(current);
    }
    if (current == null) {
      current = new Connection(transport.dial(socket), identity);
    }
    return current;
  }

  private synchronized void drop(Connection connection) {
    if (connection.equals(current)) {
      current = null;
      Transport.hangUp(connection.channel);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (current != null) {
      drop(current);
    }
    transport.close();
  }
}
