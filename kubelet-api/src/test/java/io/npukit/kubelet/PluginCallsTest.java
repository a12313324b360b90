package io.npukit.kubelet;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.npukit.testkit.kubelet.AdmissionException;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PluginCallsTest extends NodeFixture {
  private static final List<String> ONE = List.of("w0");

  private interface Behaviour {
    void run() throws AllocationException;
  }

  @Test
  void aRefusalReachesTheKubeletWordForWord() throws Exception {
    String message = "No ring has 4 free chips: 100% “busy”\nTry later";
    StandInKubelet kubelet = kubelet();
    connect(
        kubelet,
        builder(
            doing(
                () -> {
                  throw new AllocationException(message);
                })));

    for (Runnable call :
        List.<Runnable>of(
            () -> kubelet.allocate(RESOURCE, ONE),
            () -> kubelet.prefer(RESOURCE, ONE, List.of(), 1))) {
      assertThatThrownBy(call::run)
          .hasMessage(message)
          .isInstanceOfSatisfying(
              AdmissionException.class, e -> assertThat(e.grpcCode()).hasValue("UNKNOWN"));
    }
  }

  @Test
  void aBugFailsAnAllocationButOnlyDropsAPreference() throws Exception {
    CapturedLog log = closing(new CapturedLog());
    StandInKubelet kubelet = kubelet();
    connect(
        kubelet,
        builder(
            doing(
                () -> {
                  throw new IllegalStateException("oops");
                })));

    assertThat(kubelet.prefer(RESOURCE, ONE, List.of(), 1)).isEmpty();
    assertThatThrownBy(() -> kubelet.allocate(RESOURCE, ONE))
        .hasMessageContainingAll(RESOURCE, "oops");
    assertThat(log.linesWith("IllegalStateException: oops")).hasSize(2);
    assertThat(kubelet.allocatable(RESOURCE)).isEqualTo(4);
  }

  @Test
  void aNullGrantIsAnErrorAnswer() throws Exception {
    closing(new CapturedLog());
    StandInKubelet kubelet = kubelet();
    connect(kubelet, builder(ids -> null));

    assertThatThrownBy(() -> kubelet.allocate(RESOURCE, ONE)).hasMessageContaining("returned null");
  }

  @Test
  void aHungCallIsAnsweredAtTheDeadlineAndInterrupted() throws Exception {
    closing(new CapturedLog());
    Semaphore interrupts = new Semaphore(0);
    StandInKubelet kubelet = kubelet();
    Behaviour hang =
        () -> {
          try {
            new CountDownLatch(1).await();
          } catch (InterruptedException e) {
            interrupts.release();
          }
        };
    connect(kubelet, builder(doing(hang)).callDeadline(Duration.ofSeconds(1)));

    assertThat(kubelet.prefer(RESOURCE, ONE, List.of(), 1)).isEmpty();
    assertThatThrownBy(() -> kubelet.allocate(RESOURCE, ONE))
        .hasMessageContaining("no answer within 1000 ms");
    assertThat(interrupts.tryAcquire(2, 60, SECONDS)).isTrue();
  }

  @Test
  void aCallInProgressHoldsUpNoDeviceListAndOutlivesARequestToRegister() throws Exception {
    CountDownLatch entered = new CountDownLatch(1);
    CountDownLatch released = new CountDownLatch(1);
    StandInKubelet kubelet = kubelet();
    Behaviour block =
        () -> {
          entered.countDown();
          Uninterruptibles.awaitUninterruptibly(released);
        };
    DevicePluginServer server = connect(kubelet, builder(doing(block)));
    var answer = CompletableFuture.supplyAsync(() -> kubelet.allocate(RESOURCE, ONE));
    assertThat(entered.await(60, SECONDS)).isTrue();

    server.publish(devices(5));
    kubelet.awaitAllocatable(RESOURCE, 5);
    var before = FileIdentity.ofEntry(socket());
    server.registerAgain();
    eventually().until(() -> !FileIdentity.ofEntry(socket()).equals(before));
    released.countDown();

    assertThat(answer.get(60, SECONDS).env()).containsEntry("WIDGETS", "done");
  }

  @Test
  void stuckThreadsAndWaitingCallsAreBounded() throws Exception {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    AutoCloseable stopTimer = timer::shutdownNow;
    closing(stopTimer);
    AtomicInteger threads = new AtomicInteger();
    Workers workers =
        closing(
            new Workers(
                task -> new Daemons("test", "" + threads.incrementAndGet()).newThread(task),
                timer,
                NEVER));
    CountDownLatch never = new CountDownLatch(1);

    for (int i = 0; i < Workers.THREADS + Workers.WAITING_CALLS; i++) {
      assertThat(workers.submit(() -> never.await(1000, SECONDS))).isNotDone();
    }

    assertThatThrownBy(workers.submit(() -> true)::join)
        .hasCauseInstanceOf(RejectedExecutionException.class);
    assertThat(threads).hasValue(4);
  }

  private static DevicePlugin doing(Behaviour behaviour) {
    return new DevicePlugin() {
      @Override
      public List<String> prefer(PreferenceRequest request) throws AllocationException {
        behaviour.run();
        return ONE;
      }

      @Override
      public ContainerGrant allocate(List<String> deviceIds) throws AllocationException {
        behaviour.run();
        return grant("done");
      }
    };
  }
}
