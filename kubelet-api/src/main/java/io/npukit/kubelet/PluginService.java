package io.npukit.kubelet;

import io.grpc.Attributes;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServerTransportFilter;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.npukit.kubelet.wire.DevicePluginWire.AllocateRequest;
import io.npukit.kubelet.wire.DevicePluginWire.AllocateResponse;
import io.npukit.kubelet.wire.DevicePluginWire.DeviceIds;
import io.npukit.kubelet.wire.DevicePluginWire.DeviceList;
import io.npukit.kubelet.wire.DevicePluginWire.Empty;
import io.npukit.kubelet.wire.DevicePluginWire.Options;
import io.npukit.kubelet.wire.DevicePluginWire.PreferRequest;
import io.npukit.kubelet.wire.DevicePluginWire.PreferResponse;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The {@code DevicePlugin} service for one registration.
 *
 * <p>Others than the kubelet may read the device list too. The kubelet's stream is the first on a
 * connection that asked for the options during {@code Register}. Old kubelets do not ask; theirs is
 * the first stream after {@code Register} began.
 */
final class PluginService extends ServerTransportFilter {
  private static final String NAME = "v1beta1.DevicePlugin";
  private static final Attributes.Key<Object> CONNECTION = Attributes.Key.create("connection");

  private final DeviceFeed feed;
  private final PluginCalls calls;
  private final Executor networkThread;
  private final Runnable onChange;

  // Confined to the network thread.
  private final Set<FeedStream<?, ?>> open = new HashSet<>();
  private boolean ending;

  // Guarded by this.
  private final Set<Object> dialledBack = new HashSet<>();
  private boolean registerBegan;
  private boolean registerReturned;
  private @Nullable FeedStream<?, ?> firstStream;
  private @Nullable FeedStream<?, ?> firstDialledBackStream;

  PluginService(DeviceFeed feed, PluginCalls calls, Executor networkThread, Runnable onChange) {
    this.feed = feed;
    this.calls = calls;
    this.networkThread = networkThread;
    this.onChange = onChange;
  }

  ServerServiceDefinition definition() {
    return ServerServiceDefinition.builder(NAME)
        .addMethod(
            Methods.unary(NAME + "/GetDevicePluginOptions", Empty.parser(), Options.parser()),
            (call, headers) -> options(connectionOf(call)).startCall(call, headers))
        .addMethod(
            Methods.streaming(NAME + "/ListAndWatch", Empty.parser(), DeviceList.parser()),
            (call, headers) -> listAndWatch(connectionOf(call)).startCall(call, headers))
        .addMethod(
            Methods.unary(
                NAME + "/GetPreferredAllocation", PreferRequest.parser(), PreferResponse.parser()),
            ServerCalls.asyncUnaryCall(calls::prefer))
        .addMethod(
            Methods.unary(NAME + "/Allocate", AllocateRequest.parser(), AllocateResponse.parser()),
            ServerCalls.asyncUnaryCall(calls::allocate))
        .addMethod(
            Methods.unary(NAME + "/PreStartContainer", DeviceIds.parser(), Empty.parser()),
            ServerCalls.asyncUnaryCall(
                (request, call) -> PluginCalls.reply(call, Empty.getDefaultInstance())))
        .build();
  }

  @Override
  public Attributes transportReady(Attributes attributes) {
    return attributes.toBuilder().set(CONNECTION, new Object()).build();
  }

  synchronized void registerBegins() {
    registerBegan = true;
  }

  synchronized void registerReturned() {
    registerReturned = true;
  }

  /** Returns the kubelet's stream, open or ended. Meaningful once {@code Register} has returned. */
  synchronized Optional<FeedStream<?, ?>> kubeletStream() {
    return Optional.ofNullable(dialledBack.isEmpty() ? firstStream : firstDialledBackStream);
  }

  /** Ends all streams soon, and any that still open. */
  void endStreams() {
    networkThread.execute(
        () -> {
          ending = true;
          List.copyOf(open).forEach(FeedStream::end);
        });
  }

  private static Object connectionOf(ServerCall<?, ?> call) {
    return Objects.requireNonNull(call.getAttributes().get(CONNECTION));
  }

  private ServerCallHandler<Empty, Options> options(Object connection) {
    return ServerCalls.asyncUnaryCall(
        (request, call) -> {
          noteOptionsAsked(connection);
          PluginCalls.reply(call, Messages.options());
        });
  }

  private ServerCallHandler<Empty, DeviceList> listAndWatch(Object connection) {
    return ServerCalls.asyncServerStreamingCall(
        (request, call) -> {
          if (ending) {
            call.onCompleted();
            return;
          }
          FeedStream<?, ?> stream =
              new FeedStream<>(
                  (ServerCallStreamObserver<DeviceList>) call, feed, networkThread, this::forget);
          open.add(stream);
          noteStream(connection, stream);
          stream.start();
          if (open.size() == 1) {
            calls.warmUp();
          }
          onChange.run();
        });
  }

  private void forget(FeedStream<?, ?> stream) {
    open.remove(stream);
    onChange.run();
  }

  private synchronized void noteOptionsAsked(Object connection) {
    if (registerBegan && !registerReturned) {
      dialledBack.add(connection);
    }
  }

  private synchronized void noteStream(Object connection, FeedStream<?, ?> stream) {
    if (registerBegan && firstStream == null) {
      firstStream = stream;
    }
    if (dialledBack.contains(connection) && firstDialledBackStream == null) {
      firstDialledBackStream = stream;
    }
  }
}
