package io.npukit.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jdk.net.ExtendedSocketOptions.TCP_KEEPCOUNT;
import static jdk.net.ExtendedSocketOptions.TCP_KEEPIDLE;
import static jdk.net.ExtendedSocketOptions.TCP_KEEPINTERVAL;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchTest extends Fixture {
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private final BlockingQueue<FakeServer.Handler> script = new LinkedBlockingQueue<>();
  private final AtomicBoolean listenerFails = new AtomicBoolean();

  @Test
  void listsInPagesThenResumesFromTheLastVersionSeen() throws Exception {
    answer(200, "{\"metadata\":{\"continue\":\"a b\"},\"items\":[" + object(1) + "]}");
    answer(200, list(2));
    answer(200, event("ADDED", 3) + event("DELETED", 4) + event("BOOKMARK", 9));
    answer(503, "");
    answer(503, "");
    answer(200, event("MODIFIED", 10) + "{\"type\":\"cut");
    Watch watch = follow(7);

    assertThat(calls).containsExactly("listed [1, 2]", "changed 3", "deleted 4", "changed 10");
    assertThat(query(1)).contains("fieldSelector=spec.nodeName=a&", "continue=a b");
    assertThat(query(2)).contains("allowWatchBookmarks=true", "resourceVersion=2&", "timeoutSec");
    assertThat(query(5)).contains("resourceVersion=9&");
    assertThat(query(6)).contains("resourceVersion=10&");
    assertThat(watch.lastSync()).contains(now);
    assertThat(log.linesWith("status 503")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "410|{}",
        "200|{\"type\":\"ERROR\",\"object\":{\"code\":410}}",
        "200|{\"type\":\"ERROR\",\"object\":{\"code\":504}}",
        "200|{\"type\":\"ADDED\",\"object\":[]}",
        "200|not json"
      })
  void listsAgainWhenItCannotGoOn(int status, String line) throws Exception {
    answer(200, list(1));
    answer(status, line + "\n");
    answer(200, list(5));
    follow(4);
    assertThat(calls).containsExactly("listed [1]", "listed [5]");
  }

  @Test
  void aStreamThatNeverGivesAnythingEndsAtItsDeadlineAndIsFollowedByAList() throws Exception {
    watchSilence = Duration.ofSeconds(2);
    watchLife = Duration.ofSeconds(1);
    deadline = Duration.ofSeconds(2);
    server.handler =
        (request, exchange) -> {
          FakeServer.reply(exchange, 200, request.isWatch() ? "" : list(1));
          if (request.isWatch()) {
            server.hang();
          }
        };
    connectAsPod();
    Watch watch = watch();
    patiently().until(() -> watch.lastSync().isPresent());
    now = now.plus(LONG);
    patiently().until(() -> watch.lastSync().equals(Optional.of(now)));
    assertThat(calls).startsWith("listed [1]", "listed [1]");
  }

  @Test
  void aStreamThatFallsSilentIsResumedWithoutAListOrAWarning() throws Exception {
    watchSilence = Duration.ofSeconds(3);
    answer(200, list(1));
    script.add(
        (request, exchange) -> {
          FakeServer.reply(exchange, 200, event("BOOKMARK", 7));
          server.hang();
        });
    follow(3);
    assertThat(query(2)).contains("watch=true", "resourceVersion=7&");
    assertThat(calls).containsExactly("listed [1]");
    assertThat(log.linesWith("A watch failed")).isEmpty();
  }

  @Test
  void aWatchThatIsNeverAnsweredIsAFailure() throws Exception {
    watchSilence = Duration.ofSeconds(2);
    answer(200, list(1));
    script.add((request, exchange) -> server.hang());
    follow(3);
    assertThat(log.linesWith("no answer in time")).isNotEmpty();
  }

  @Test
  void aStreamMayBeSilentUntilItsFirstBookmark() throws Exception {
    watchSilence = Duration.ofSeconds(2);
    answer(200, list(1));
    script.add(
        (request, exchange) -> {
          FakeServer.reply(exchange, 200, "");
          Thread.sleep(watchSilence.multipliedBy(2).toMillis());
          exchange.getResponseBody().write(event("ADDED", 7).getBytes(UTF_8));
        });
    follow(3);
    assertThat(calls).containsExactly("listed [1]", "changed 7");
  }

  @Test
  void theKernelProbesAnIdleConnectionAndGivesUpAsSoonAsASilentStreamIs() throws Exception {
    try (Socket socket = new DirectSockets().createSocket()) {
      assertThat(socket.getKeepAlive()).isTrue();
      assertThat(Timing.standard().watchSilence())
          .hasSeconds(
              socket.getOption(TCP_KEEPIDLE)
                  + (long) socket.getOption(TCP_KEEPCOUNT) * socket.getOption(TCP_KEEPINTERVAL));
    }
  }

  @Test
  void aPageThatIsTooLargeIsAskedForInSmallerOnes() throws Exception {
    answer(200, list(1) + " ".repeat(2 * Exchange.MAX_BYTES));
    answer(200, list(1));
    follow(3);
    assertThat(query(0)).endsWith("limit=256");
    assertThat(query(1)).endsWith("limit=64");
    assertThat(calls).containsExactly("listed [1]");
  }

  @Test
  void aListenerThatThrowsGetsANewList() throws Exception {
    listenerFails.set(true);
    answer(200, list(1));
    answer(200, event("ADDED", 2));
    answer(200, list(2));
    follow(4);
    assertThat(calls).containsExactly("listed [1]", "listed [2]");
  }

  @Test
  void aNewIdentityEndsTheWatchAndListsAgain() throws Exception {
    answer(200, list(1));
    follow(2);
    importUser(Identity.client("new").asUser());
    client.checkCredentials();
    patiently().until(() -> server.seen.size() == 3);
    assertThat(server.last().certificate()).isEqualTo("CN=new");
    assertThat(server.last().isWatch()).isFalse();
  }

  @Test
  void threadsAreDaemonsAndEndWithTheClient() throws Exception {
    Watch watch = follow(1);
    assertThat(watch.lastSync()).isEmpty();
    assertThat(ourThreads())
        .allMatch(Thread::isDaemon)
        .extracting(Thread::getName)
        .contains("kube-credentials", "kube-watch-pods");
    client.close();
    Awaitility.await().atMost(deadline.dividedBy(2)).until(() -> ourThreads().isEmpty());
  }

  /** Plays the script, and returns when so many requests have come. Later ones hang. */
  private Watch follow(int requests) throws Exception {
    server.handler =
        (request, exchange) -> {
          FakeServer.Handler next = script.poll();
          if (next == null) {
            server.hang();
          } else {
            next.answer(request, exchange);
          }
        };
    connectAsPod();
    Watch watch = watch();
    patiently().until(() -> server.seen.size() == requests);
    return watch;
  }

  private Watch watch() {
    return client.watch(
        "/api/v1/pods" + KubeClient.query(Map.of("fieldSelector", "spec.nodeName=a")),
        new Watch.Listener() {
          @Override
          public void listed(List<JsonObject> objects) {
            calls.add("listed " + objects.stream().map(WatchTest::version).toList());
          }

          @Override
          public void changed(JsonObject object) {
            if (listenerFails.get()) {
              throw new IllegalStateException("a bug in the listener");
            }
            calls.add("changed " + version(object));
          }

          @Override
          public void deleted(JsonObject object) {
            calls.add("deleted " + version(object));
          }
        });
  }

  private void answer(int status, String body) {
    script.add((request, exchange) -> FakeServer.reply(exchange, status, body));
  }

  private String query(int request) {
    return server.seen.get(request).uri().getQuery();
  }

  private static String version(JsonObject object) {
    return Json.text(object, "metadata", "resourceVersion").orElseThrow();
  }

  private static String object(int version) {
    return "{\"metadata\":{\"resourceVersion\":\"%d\"},\"novel\":[{}]}".formatted(version);
  }

  private static String list(int version) {
    return "{\"metadata\":{\"resourceVersion\":\"%d\"},\"items\":[%s]}"
        .formatted(version, object(version));
  }

  private static String event(String type, int version) {
    return "{\"type\":\"%s\",\"object\":%s}\n".formatted(type, object(version));
  }
}
