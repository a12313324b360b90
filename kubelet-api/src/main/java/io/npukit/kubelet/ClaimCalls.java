package io.npukit.kubelet;

import static java.util.Objects.requireNonNull;

import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.npukit.kubelet.wire.DraWire.Claim;
import io.npukit.kubelet.wire.DraWire.Claims;
import io.npukit.kubelet.wire.DraWire.PrepareResponse;
import io.npukit.kubelet.wire.DraWire.Prepared;
import io.npukit.kubelet.wire.DraWire.ReadyDevice;
import io.npukit.kubelet.wire.DraWire.UnprepareResponse;
import io.npukit.kubelet.wire.DraWire.Unprepared;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands the kubelet's claims to the plugin one by one, and gives each claim its own answer. */
final class ClaimCalls implements AutoCloseable {
  static final int MOST_CLAIMS = 1024;

  private static final Logger LOG = LoggerFactory.getLogger(DraServer.class);

  private interface Action<A> {
    A apply(ClaimRef claim) throws AllocationException;
  }

  /** One of the two methods, whose answer for one claim is an {@code A}. */
  private record Job<A>(
      String verb, Workers workers, Action<A> action, Function<String, A> refusal) {}

  private final String driver;
  private final Executor networkThread;

  // Each has its own threads, so that pods can end while preparations hang.
  private final Job<Prepared> preparing;
  private final Job<Unprepared> unpreparing;

  /** The UIDs that the plugin is working on. Guarded by this. */
  private final Set<String> busy = new HashSet<>();

  ClaimCalls(DraSettings settings, Transport transport) {
    this.driver = settings.driver();
    this.networkThread = transport.networkThread();
    DraPlugin plugin = settings.plugin();
    this.preparing =
        new Job<>(
            "prepare",
            workers("prepare", settings, transport),
            claim -> prepared(plugin, claim),
            error -> Prepared.newBuilder().setError(error).build());
    this.unpreparing =
        new Job<>(
            "unprepare",
            workers("unprepare", settings, transport),
            claim -> {
              plugin.unprepare(claim);
              return Unprepared.getDefaultInstance();
            },
            error -> Unprepared.newBuilder().setError(error).build());
  }

  private static Workers workers(String job, DraSettings settings, Transport transport) {
    return new Workers(
        new Daemons(job, settings.driver()), transport.networkThread(), settings.callDeadline());
  }

  void prepare(Claims request, StreamObserver<PrepareResponse> call) {
    answer(preparing, request, call, all -> PrepareResponse.newBuilder().putAllByUid(all).build());
  }

  void unprepare(Claims request, StreamObserver<UnprepareResponse> call) {
    answer(
        unpreparing, request, call, all -> UnprepareResponse.newBuilder().putAllByUid(all).build());
  }

  private static Prepared prepared(DraPlugin plugin, ClaimRef claim) throws AllocationException {
    Prepared.Builder answer = Prepared.newBuilder();
    for (PreparedDevice device : requireNonNull(plugin.prepare(claim), "prepare returned null")) {
      answer.addDevices(
          ReadyDevice.newBuilder()
              .addAllRequests(device.requests())
              .setPool(device.pool())
              .setDevice(device.device())
              .addAllCdiDevices(device.cdiDevices()));
    }
    return answer.build();
  }

  private <A, R> void answer(
      Job<A> job, Claims request, StreamObserver<R> call, Function<Map<String, A>, R> response) {
    if (request.getClaimsCount() > MOST_CLAIMS) {
      String description =
          "The DRA driver %s takes at most %d claims in a call, not %d. Give the pod fewer claims."
              .formatted(driver, MOST_CLAIMS, request.getClaimsCount());
      call.onError(Status.INVALID_ARGUMENT.withDescription(description).asException());
      return;
    }
    Map<String, A> answers = new ConcurrentHashMap<>();
    CompletableFuture<Boolean> done = job.workers().submit(() -> workOn(job, request, answers));
    ServerCallStreamObserver<R> serverCall = (ServerCallStreamObserver<R>) call;
    serverCall.setOnCancelHandler(() -> done.cancel(true));
    var unused =
        done.whenCompleteAsync(
            (value, failure) -> {
              if (serverCall.isCancelled()) {
                return;
              }
              Map<String, A> all = new HashMap<>(answers);
              if (failure != null) {
                A rest = fault(job, "the claims of a pod", failure);
                request.getClaimsList().forEach(claim -> all.putIfAbsent(claim.getUid(), rest));
              }
              PluginCalls.reply(call, response.apply(all));
            },
            networkThread);
  }

  private <A> boolean workOn(Job<A> job, Claims request, Map<String, A> answers)
      throws InterruptedException {
    for (Claim claim : request.getClaimsList()) {
      if (!answers.containsKey(claim.getUid())) {
        enter(claim.getUid());
        try {
          answers.put(claim.getUid(), attempt(job, claim));
        } finally {
          leave(claim.getUid());
        }
      }
    }
    return true;
  }

  private <A> A attempt(Job<A> job, Claim claim) {
    ClaimRef ref;
    try {
      ref = new ClaimRef(claim.getNamespace(), claim.getName(), claim.getUid());
    } catch (IllegalArgumentException e) {
      return job.refusal().apply(String.valueOf(e.getMessage()));
    }
    try {
      return job.action().apply(ref);
    } catch (AllocationException e) {
      // The kubelet would take an empty error for success.
      String message = String.valueOf(e.getMessage());
      return job.refusal()
          .apply(message.isEmpty() ? "The DRA driver " + driver + " refused." : message);
    } catch (RuntimeException e) {
      return fault(job, "the claim " + ref.namespace() + "/" + ref.name(), e);
    }
  }

  private <A> A fault(Job<A> job, String subject, Throwable failure) {
    LOG.error("The DRA driver {} failed to {} {}", driver, job.verb(), subject, failure);
    return job.refusal()
        .apply(
            "The DRA driver %s failed: %s. See its log."
                .formatted(driver, Text.oneLine(failure.toString())));
  }

  /** A preparation that outlives its deadline must not finish after the claim's unprepare. */
  private synchronized void enter(String uid) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    while (!busy.add(uid)) {
      wait();
    }
  }

  private synchronized void leave(String uid) {
    busy.remove(uid);
    notifyAll();
  }

  @Override
  public void close() {
    preparing.workers().close();
    unpreparing.workers().close();
  }
}
