package io.npukit.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EventRecorderTest extends Fixture {
  private EventRecorder recorder;

  @AfterEach
  void closeRecorder() {
    recorder.close();
  }

  @Test
  void aRetryWaitsAsToldAndHasTheSameName() throws Exception {
    List<Long> times = new CopyOnWriteArrayList<>();
    server.handler =
        (request, exchange) -> {
          times.add(System.nanoTime());
          exchange.getResponseHeaders().add("Retry-After", "1");
          FakeServer.reply(exchange, times.size() == 1 ? 503 : 409, "{}");
        };
    start();
    record("first");
    record("second");
    patiently().until(() -> times.size() == 3);

    assertThat(messages()).containsExactly("first", "first", "second");
    assertThat(server.seen.get(1).body()).isEqualTo(server.seen.get(0).body());
    assertThat(server.last().json().get("metadata"))
        .isNotEqualTo(server.seen.get(0).json().get("metadata"));
    assertThat(Duration.ofNanos(times.get(1) - times.get(0))).isGreaterThan(Duration.ofSeconds(1));
  }

  @Test
  void aMissingRightIsSaidOnceAndNotRetried() throws Exception {
    server.handler = (request, exchange) -> FakeServer.reply(exchange, 403, "{}");
    start();
    List.of("a", "b", "c").forEach(this::record);
    patiently().until(() -> server.seen.size() == 3);
    assertThat(messages()).containsExactly("a", "b", "c");
    assertThat(log.linesWith("may create events in the namespace kube-system")).hasSize(1);
  }

  @Test
  void eventsOverTheRateWaitForTheirTurn() throws Exception {
    eventWindow = Duration.ofSeconds(3);
    start();
    request();
    server.seen.clear();
    long began = System.nanoTime();
    IntStream.rangeClosed(0, 10).forEach(number -> record("event " + number));
    patiently().until(() -> messages().contains("event 10"));
    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(eventWindow);
    assertThat(server.seen).hasSize(11);
  }

  @Test
  void aFullQueueDropsTheOldestAndNeverBlocks() throws Exception {
    CountDownLatch answer = new CountDownLatch(1);
    server.handler =
        (request, exchange) -> {
          answer.await();
          exchange.getResponseHeaders().add("Connection", "close");
          FakeServer.reply(exchange, 201, "{}");
        };
    start();
    record("under way");
    patiently().until(() -> server.seen.size() == 1);
    IntStream.range(0, EventRecorder.CAPACITY + 5).forEach(number -> record("event " + number));
    answer.countDown();
    patiently().until(() -> server.seen.size() >= 2);
    assertThat(messages()).startsWith("under way", "event 5");
    assertThat(log.linesWith("Dropped the 5 oldest")).hasSize(1);
  }

  @Test
  void closingDoesNotWaitForASilentServer() throws Exception {
    server.handler = (request, exchange) -> server.hang();
    deadline = LONG;
    start();
    record("stuck");
    patiently().until(() -> server.seen.size() == 1);
    CompletableFuture.runAsync(recorder::close).get(1, TimeUnit.MINUTES);
    client.close();
    patiently().until(() -> ourThreads().isEmpty());
  }

  @Test
  void textIsCutBetweenCharactersAndTimesHaveMicroseconds() throws Exception {
    now = Instant.parse("2030-01-02T03:04:05Z");
    start();
    record("昇".repeat(1000));
    patiently().until(() -> server.seen.size() == 1);
    assertThat(server.last().uri()).hasPath("/api/v1/namespaces/kube-system/events");
    assertThat(messages()).containsExactly("昇".repeat(341));
    assertThat(Json.text(server.last().json(), "eventTime"))
        .contains("2030-01-02T03:04:05.000000Z");
  }

  @Test
  void anEventCarriesTheUidByWhichKubectlFindsIt() throws Exception {
    start();
    var job = new KubeEvent.ObjectRef("Pod", Optional.of("team"), "job", Optional.of("u-1"));
    recorder.record(new KubeEvent("team", job, true, "Fault", "Report", "of a pod", now));
    record("of a node");
    patiently().until(() -> server.seen.size() == 2);

    assertThat(server.seen)
        .extracting(seen -> Json.text(seen.json(), "involvedObject", "uid").orElse(""))
        .containsExactly("u-1", "node-a");
  }

  private void start() throws Exception {
    connectAsPod();
    recorder = new EventRecorder(client, "device-plugin", "node-a");
  }

  private void record(String message) {
    var node = new KubeEvent.ObjectRef("Node", Optional.empty(), "node-a");
    recorder.record(new KubeEvent("kube-system", node, true, "Fault", "Report", message, now));
  }

  private List<String> messages() {
    return server.seen.stream().map(seen -> seen.json().get("message").getAsString()).toList();
  }
}
