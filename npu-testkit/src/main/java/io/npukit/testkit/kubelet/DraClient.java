package io.npukit.testkit.kubelet;

import static io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/** The connection to one registered DRA driver. A failed call throws {@link AdmissionException}. */
final class DraClient {
  private final ManagedChannel channel;
  private final String service;
  private final String healthService;
  private final Duration patience;
  private final AtomicBoolean watching = new AtomicBoolean();

  DraClient(ManagedChannel channel, String service, String healthService, Duration patience) {
    this.channel = channel;
    this.service = "k8s.io.kubelet.pkg.apis.dra." + service;
    this.healthService = healthService;
    this.patience = patience;
  }

  Map<String, DraAnswer> prepare(List<DraClaim> claims) {
    return call(
        "NodePrepareResources",
        claims,
        answer ->
            new DraAnswer(
                answer.messages(1).stream()
                    .map(d -> new DraDevice(d.strings(1), d.string(2), d.string(3), d.strings(4)))
                    .toList(),
                answer.string(2)));
  }

  Map<String, DraAnswer> unprepare(List<DraClaim> claims) {
    return call(
        "NodeUnprepareResources", claims, answer -> new DraAnswer(List.of(), answer.string(1)));
  }

  /** Opens the health stream unless it is open. Reports arrive on the network thread. */
  void keepWatching(Consumer<List<DraHealth>> onReport) {
    if (!watching.compareAndSet(false, true)) {
      return;
    }
    channel.resetConnectBackoff();
    ClientCalls.asyncServerStreamingCall(
        channel.newCall(
            Network.method(SERVER_STREAMING, healthService + "/NodeWatchResources"),
            CallOptions.DEFAULT),
        new byte[0],
        new StreamObserver<byte[]>() {
          @Override
          public void onNext(byte[] report) {
            onReport.accept(
                new Fields(report).messages(1).stream().map(DraClient::decodeHealth).toList());
          }

          @Override
          public void onError(Throwable failure) {
            watching.set(false);
          }

          @Override
          public void onCompleted() {
            watching.set(false);
          }
        });
  }

  void hangUp() {
    Network.hangUp(channel);
  }

  private static DraHealth decodeHealth(Fields entry) {
    long health = entry.integer(2);
    return new DraHealth(
        entry.message(1).string(1),
        entry.message(1).string(2),
        health == 1 ? "Healthy" : health == 2 ? "Unhealthy" : "Unknown",
        entry.integer(3),
        entry.string(5));
  }

  private Map<String, DraAnswer> call(
      String method, List<DraClaim> claims, Function<Fields, DraAnswer> decoder) {
    Fields.Writer request = new Fields.Writer();
    for (DraClaim claim : claims) {
      request.message(
          1,
          new Fields.Writer()
              .string(1, claim.namespace())
              .string(2, claim.uid())
              .string(3, claim.name()));
    }
    Map<String, DraAnswer> byUid = new LinkedHashMap<>();
    for (Fields entry :
        Network.call(channel, service + "/" + method, request, patience).messages(1)) {
      byUid.put(entry.string(1), decoder.apply(entry.message(2)));
    }
    return byUid;
  }
}
