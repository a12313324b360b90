package io.npukit.kubelet;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import io.npukit.kubelet.wire.DevicePluginWire.Empty;
import io.npukit.kubelet.wire.DevicePluginWire.RegisterRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One gRPC server and its one registration; neither is ever reused. Not thread-safe. */
final class Session {
  private static final int REGISTER_DEADLINE_SECONDS = 30;
  private static final Duration ANSWER_PATIENCE = Duration.ofSeconds(2);
  private static final int FAREWELL_MILLIS = 1000;

  /** How far the registration has come. */
  enum Stage {
    /** Listening, and {@code Register} has not been called. */
    UNUSED,
    CALLING,
    REFUSED,
    AWAITING_STREAM,
    STREAMING,
    STREAM_ENDED
  }

  private record Answer(Status status, long nanoTime) {}

  private final ServerSettings settings;
  private final Transport transport;
  private final PluginCalls calls;
  private final PluginService service;
  private final Runnable onChange;
  private @Nullable Server server;
  private @Nullable ManagedChannel channel;
  private volatile @Nullable Answer answer;

  Session(
      ServerSettings settings,
      DeviceFeed feed,
      Transport transport,
      PluginCalls calls,
      Runnable onChange) {
    this.settings = settings;
    this.transport = transport;
    this.calls = calls;
    this.service = new PluginService(feed, calls, transport.networkThread(), onChange);
    this.onChange = onChange;
  }

  void listen(Path socket) throws IOException {
    server =
        transport
            .server(socket)
            .addTransportFilter(service)
            .addService(service.definition())
            .build();
    server.start();
  }

  /** Calls the kubelet and returns at once, so that a restart during the call is noticed. */
  void register() {
    ManagedChannel dialled = transport.dial(settings.kubeletSocket());
    channel = dialled;
    service.registerBegins();
    ClientCalls.asyncUnaryCall(
        dialled.newCall(
            Methods.unary(
                "v1beta1.Registration/Register", RegisterRequest.parser(), Empty.parser()),
            CallOptions.DEFAULT.withDeadlineAfter(REGISTER_DEADLINE_SECONDS, SECONDS)),
        Messages.registration(settings.resourceName(), settings.socketName()),
        new StreamObserver<Empty>() {
          @Override
          public void onNext(Empty ignored) {}

          @Override
          public void onError(Throwable failure) {
            finish(Status.fromThrowable(failure));
          }

          @Override
          public void onCompleted() {
            finish(Status.OK);
          }

          private void finish(Status status) {
            service.registerReturned();
            answer = new Answer(status, System.nanoTime());
            dialled.shutdown();
            onChange.run();
          }
        });
  }

  Stage stage() {
    Answer known = answer;
    if (known == null) {
      return channel == null ? Stage.UNUSED : Stage.CALLING;
    }
    if (!known.status().isOk()) {
      return Stage.REFUSED;
    }
    Optional<FeedStream<?, ?>> stream = service.kubeletStream();
    if (stream.isEmpty()) {
      return Stage.AWAITING_STREAM;
    }
    return stream.get().hasEnded() ? Stage.STREAM_ENDED : Stage.STREAMING;
  }

  /** Returns the time since {@code Register} returned, or zero before that. */
  Duration age() {
    Answer known = answer;
    return known == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - known.nanoTime());
  }

  /** Returns the kubelet's answer to {@code Register}, in words. */
  String outcome() {
    Answer known = answer;
    return known == null ? "no answer" : Transport.describe(known.status());
  }

  /**
   * Ends the streams, after a short wait for calls in progress: the kubelet drops those with the
   * stream, which fails their pods.
   */
  void withdraw() throws InterruptedException {
    if (channel != null) {
      Transport.hangUp(channel);
    }
    calls.awaitAnswers(ANSWER_PATIENCE);
    service.endStreams();
  }

  /** Stops listening, and gives the kubelet a moment to see the end of its stream and hang up. */
  void stop() throws InterruptedException {
    if (server != null && !server.shutdown().awaitTermination(FAREWELL_MILLIS, MILLISECONDS)) {
      server.shutdownNow().awaitTermination(2, SECONDS);
    }
  }
}
