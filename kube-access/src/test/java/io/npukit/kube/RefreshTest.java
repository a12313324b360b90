package io.npukit.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RefreshTest extends FollowFixture {
  @Test
  void dropsTheStreamListsAndWatchesFromThere() throws Exception {
    Watch watch = follow(LONG);
    patiently().until(watch::isStreaming);
    version.set(2);

    assertThat(watch.refresh(PATIENT)).isTrue();
    assertThat(calls).containsExactly("listed [1]", "listed [2]");
    patiently().until(watch::isStreaming);
    assertThat(verbs()).containsExactly("list", "watch", "list", "watch");
    assertThat(server.last().uri()).hasParameter("resourceVersion", "2");
    assertThat(log.linesWith("WARN")).isEmpty();
    watch.close();
    assertThat(watch.isStreaming()).isFalse();
  }

  @Test
  void aWatchThatIsNotAcceptedYetIsNoStreamAndIsDroppedToo() throws Exception {
    server.handler =
        (request, exchange) -> {
          if (request.isWatch()) {
            server.hang();
          }
          answer(request, exchange);
        };
    Watch watch = follow(LONG);
    patiently().until(() -> count("watch") == 1);

    assertThat(watch.isStreaming()).isFalse();
    assertThat(watch.refresh(PATIENT)).isTrue();
  }

  @Test
  void cutsAPollsPauseShortAndTellsOfAFailure() throws Exception {
    refusals.put("list", 403);
    Watch watch = followOne(LONG);
    awaitCall("listed [1]");
    version.set(2);

    assertThat(watch.refresh(PATIENT)).isTrue();
    assertThat(calls).endsWith("listed [2]");
    refusals.put("get", 500);
    assertThat(waiting(watch).get(1, TimeUnit.MINUTES)).isFalse();
  }

  @Test
  void callersShareTheNextListAndNeverTheOneUnderWay() throws Exception {
    CountDownLatch firstAnswer = new CountDownLatch(1);
    server.handler =
        (request, exchange) -> {
          if (server.seen.size() == 1) {
            firstAnswer.await();
            FakeServer.reply(exchange, 200, "{\"metadata\":{\"resourceVersion\":1},\"items\":[]}");
          } else {
            answer(request, exchange);
          }
        };
    Watch watch = follow(LONG);
    patiently().until(() -> count("list") == 1);
    assertThat(watch.refresh(OFTEN)).isFalse();
    var callers = List.of(waiting(watch), waiting(watch), waiting(watch));
    firstAnswer.countDown();

    for (FutureTask<Boolean> caller : callers) {
      assertThat(caller.get(1, TimeUnit.MINUTES)).isTrue();
      assertThat(calls).containsExactly("listed []", "listed [1]");
    }
    patiently().until(watch::isStreaming);
    assertThat(count("list")).isEqualTo(2);
  }

  @Test
  void theNextRefreshWaitsOutTheGapAndClosingLetsItsCallerGo() throws Exception {
    refreshGap = LONG;
    Watch watch = follow(LONG);
    patiently().until(watch::isStreaming);
    assertThat(watch.refresh(PATIENT)).isTrue();

    assertThat(watch.refresh(Duration.ofMillis(500))).isFalse();
    FutureTask<Boolean> caller = waiting(watch);
    watch.close();
    assertThat(caller.get(1, TimeUnit.MINUTES)).isFalse();
    assertThat(waiting(watch).get(1, TimeUnit.MINUTES)).isFalse();
    assertThat(count("list")).isEqualTo(2);
  }

  @Test
  void theListenerCannotWaitForItself() throws Exception {
    CompletableFuture<Watch> own = new CompletableFuture<>();
    FutureTask<Boolean> once = new FutureTask<>(() -> own.join().refresh(LONG));
    connectAsPod();
    own.complete(
        client.watch(
            PODS,
            new Notes() {
              @Override
              public void listed(List<JsonObject> objects) {
                once.run();
              }
            }));

    assertThat(once.get(1, TimeUnit.MINUTES)).isFalse();
    patiently().until(() -> count("list") == 2);
  }

  /** Returns once another thread waits in {@code refresh}, or has its answer. */
  private static FutureTask<Boolean> waiting(Watch watch) {
    FutureTask<Boolean> call = new FutureTask<>(() -> watch.refresh(LONG));
    Thread thread = new Thread(call);
    thread.start();
    patiently().until(() -> call.isDone() || thread.getState() == Thread.State.TIMED_WAITING);
    return call;
  }
}
