package io.npukit.kubelet;

import io.grpc.Attributes;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServerTransportFilter;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.npukit.kubelet.wire.DraHealthWire.HealthReport;
import io.npukit.kubelet.wire.DraHealthWire.WatchRequest;
import io.npukit.kubelet.wire.DraWire.Claims;
import io.npukit.kubelet.wire.DraWire.PrepareResponse;
import io.npukit.kubelet.wire.DraWire.UnprepareResponse;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The services on a DRA driver's own socket, and a count of the connections to it. */
final class DraService extends ServerTransportFilter {
  private static final String DRA = "v1.DRAPlugin";
  private static final String DRA_BETA = "v1beta1.DRAPlugin";
  private static final String HEALTH = "v1.DRAResourceHealth";
  private static final String HEALTH_ALPHA = "v1alpha1.DRAResourceHealth";

  /** The services, as a registration names them. */
  static final List<String> NAMES = List.of(DRA, DRA_BETA, HEALTH, HEALTH_ALPHA);

  private final ClaimCalls calls;
  private final HealthFeed health;
  private final Executor networkThread;
  private final Runnable onChange;
  private final AtomicInteger connections = new AtomicInteger();
  private final AtomicInteger hangUps = new AtomicInteger();

  /** Confined to the network thread. */
  private final Set<FeedStream<?, ?>> open = new HashSet<>();

  DraService(ClaimCalls calls, HealthFeed health, Executor networkThread, Runnable onChange) {
    this.calls = calls;
    this.health = health;
    this.networkThread = networkThread;
    this.onChange = onChange;
  }

  List<ServerServiceDefinition> definitions() {
    return List.of(claims(DRA), claims(DRA_BETA), health(HEALTH), health(HEALTH_ALPHA));
  }

  boolean isConnected() {
    return connections.get() > 0;
  }

  /** Returns how many connections have ended so far. */
  int hangUps() {
    return hangUps.get();
  }

  /** Ends the open health streams soon. The kubelet opens a new one after 5 seconds. */
  void endStreams() {
    networkThread.execute(() -> List.copyOf(open).forEach(FeedStream::end));
  }

  @Override
  public Attributes transportReady(Attributes attributes) {
    connections.incrementAndGet();
    onChange.run();
    return attributes;
  }

  @Override
  public void transportTerminated(@Nullable Attributes attributes) {
    // A connection that never spoke HTTP/2, such as a rival's probe, has no attributes.
    if (attributes != null) {
      hangUps.incrementAndGet();
      connections.decrementAndGet();
      onChange.run();
    }
  }

  private ServerServiceDefinition claims(String version) {
    String name = "k8s.io.kubelet.pkg.apis.dra." + version;
    return ServerServiceDefinition.builder(name)
        .addMethod(
            Methods.unary(
                name + "/NodePrepareResources", Claims.parser(), PrepareResponse.parser()),
            ServerCalls.asyncUnaryCall(calls::prepare))
        .addMethod(
            Methods.unary(
                name + "/NodeUnprepareResources", Claims.parser(), UnprepareResponse.parser()),
            ServerCalls.asyncUnaryCall(calls::unprepare))
        .build();
  }

  private ServerServiceDefinition health(String name) {
    return ServerServiceDefinition.builder(name)
        .addMethod(
            Methods.streaming(
                name + "/NodeWatchResources", WatchRequest.parser(), HealthReport.parser()),
            ServerCalls.asyncServerStreamingCall((request, call) -> watch(call)))
        .build();
  }

  private void watch(StreamObserver<HealthReport> call) {
    FeedStream<DeviceHealth, HealthReport> stream =
        new FeedStream<>(
            (ServerCallStreamObserver<HealthReport>) call, health, networkThread, open::remove);
    open.add(stream);
    stream.start();
  }
}
