package io.npukit.kubelet;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.npukit.kubelet.wire.DevicePluginWire.AllocateRequest;
import io.npukit.kubelet.wire.DevicePluginWire.AllocateResponse;
import io.npukit.kubelet.wire.DevicePluginWire.ContainerPreferRequest;
import io.npukit.kubelet.wire.DevicePluginWire.DeviceIds;
import io.npukit.kubelet.wire.DevicePluginWire.PreferRequest;
import io.npukit.kubelet.wire.DevicePluginWire.PreferResponse;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands the kubelet's questions to the plugin, and always answers: the kubelet sets no deadline,
 * and admits no other pod while it waits.
 */
final class PluginCalls implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DevicePluginServer.class);

  private final String resourceName;
  private final DevicePlugin plugin;
  private final Executor networkThread;

  // Apart, so that hung advice cannot starve the calls that pods depend on.
  private final Workers preferring;
  private final Workers allocating;

  private int unanswered;

  PluginCalls(ServerSettings settings, Transport transport) {
    this.resourceName = settings.resourceName();
    this.plugin = settings.plugin();
    this.networkThread = transport.networkThread();
    this.preferring = workers("prefer", settings, transport);
    this.allocating = workers("allocate", settings, transport);
  }

  private static Workers workers(String job, ServerSettings settings, Transport transport) {
    return new Workers(
        new Daemons(job, settings.socketName()),
        transport.networkThread(),
        settings.callDeadline());
  }

  /** Prepares for the first pod, in the background and without calling the plugin. */
  void warmUp() {
    var unused = allocating.submit(Executors.callable(WarmUp::admission));
  }

  void prefer(PreferRequest request, StreamObserver<PreferResponse> call) {
    answer(
        call,
        preferring.submit(() -> preferences(request)),
        failure -> {
          LOG.error(
              "The plugin for {} failed to choose devices, so the kubelet chooses them",
              resourceName,
              failure);
          List<DeviceIds> none =
              Collections.nCopies(request.getContainersCount(), DeviceIds.getDefaultInstance());
          reply(call, PreferResponse.newBuilder().addAllContainers(none).build());
        });
  }

  void allocate(AllocateRequest request, StreamObserver<AllocateResponse> call) {
    answer(
        call,
        allocating.submit(() -> grants(request)),
        failure -> {
          LOG.error("The plugin for {} failed to allocate devices", resourceName, failure);
          String description =
              "The device plugin for %s failed: %s. See its log."
                  .formatted(resourceName, Text.oneLine(failure.toString()));
          call.onError(Status.INTERNAL.withDescription(description).asException());
        });
  }

  static <T> void reply(StreamObserver<T> call, T message) {
    call.onNext(message);
    call.onCompleted();
  }

  /** Waits until each call so far has its answer, or for {@code patience}. */
  synchronized void awaitAnswers(Duration patience) throws InterruptedException {
    long end = System.nanoTime() + patience.toNanos();
    while (unanswered > 0 && end - System.nanoTime() > 0) {
      NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
  }

  private PreferResponse preferences(PreferRequest request) throws AllocationException {
    PreferResponse.Builder response = PreferResponse.newBuilder();
    for (ContainerPreferRequest container : request.getContainersList()) {
      List<String> ids =
          plugin.prefer(
              new PreferenceRequest(
                  container.getAvailableList(),
                  container.getMustIncludeList(),
                  container.getSize()));
      response.addContainers(
          DeviceIds.newBuilder().addAllIds(requireNonNull(ids, "prefer returned null")));
    }
    return response.build();
  }

  private AllocateResponse grants(AllocateRequest request) throws AllocationException {
    AllocateResponse.Builder response = AllocateResponse.newBuilder();
    for (DeviceIds container : request.getContainersList()) {
      ContainerGrant grant = plugin.allocate(List.copyOf(container.getIdsList()));
      response.addContainers(Messages.grant(requireNonNull(grant, "allocate returned null")));
    }
    return response.build();
  }

  private <T> void answer(
      StreamObserver<T> call, CompletableFuture<T> result, Consumer<Throwable> onFault) {
    ServerCallStreamObserver<T> serverCall = (ServerCallStreamObserver<T>) call;
    serverCall.setOnCancelHandler(() -> result.cancel(true));
    count(1);
    var unused =
        result.whenCompleteAsync(
            (value, failure) -> {
              try {
                if (failure == null) {
                  reply(call, value);
                } else if (failure instanceof AllocationException) {
                  call.onError(Status.UNKNOWN.withDescription(failure.getMessage()).asException());
                } else if (!serverCall.isCancelled()) {
                  onFault.accept(failure);
                }
              } finally {
                count(-1);
              }
            },
            networkThread);
  }

  private synchronized void count(int change) {
    unanswered += change;
    notifyAll();
  }

  @Override
  public void close() {
    preferring.close();
    allocating.close();
  }
}
