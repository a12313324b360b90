package io.npukit.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PollingTest extends FollowFixture {
  @Test
  void aForbiddenWatchLeadsToConsistentListsWithoutAWarning() throws Exception {
    refusals.put("watch", 403);
    Watch watch = follow(OFTEN);
    awaitCall("polling");
    version.set(2);
    awaitCall("listed [2]");

    assertThat(calls.stream().distinct()).containsExactly("listed [1]", "polling", "listed [2]");
    assertThat(count("watch")).isEqualTo(1);
    assertThat(server.seen)
        .filteredOn(request -> !request.isWatch())
        .noneMatch(request -> request.uri().getQuery().contains("resourceVersion"));
    assertThat(watch.isStreaming()).isFalse();
    assertThat(log.linesWith("WARN")).isEmpty();
  }

  @Test
  void aPlainWatchNeverPolls() throws Exception {
    refusals.put("watch", 403);
    connectAsPod();
    client.watch(PODS, new Notes());
    patiently().until(() -> count("watch") >= 3);

    assertThat(calls.stream().distinct()).containsExactly("listed [1]", "failed 403");
    assertThat(count("list")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theWatchIsTriedAgainAndPollingIsSaidOnlyAtEachChange(boolean one) throws Exception {
    watchRetry = Duration.ZERO;
    refusals.put("watch", 403);
    Watch watch = one ? followOne(OFTEN) : follow(OFTEN);
    patiently().until(() -> count("watch") >= 3);
    refusals.clear();
    patiently().until(watch::isStreaming);
    assertThat(calls).containsOnlyOnce("polling");

    refusals.put("watch", 403);
    assertThat(watch.refresh(PATIENT)).isTrue();
    patiently().until(() -> calls.stream().filter("polling"::equals).count() == 2);
    assertThat(calls).noneMatch(call -> call.startsWith("failed"));
  }

  @Test
  void aRightThatIsLostBetweenStreamsLeadsToAListAtOnce() throws Exception {
    CountDownLatch endOfStream = new CountDownLatch(1);
    server.handler =
        (request, exchange) -> {
          if (request.isWatch() && count("watch") == 1) {
            FakeServer.reply(exchange, 200, "\n");
            endOfStream.await();
          } else {
            answer(request, exchange);
          }
        };
    Watch watch = follow(LONG);
    patiently().until(watch::isStreaming);
    refusals.put("watch", 403);
    version.set(2);
    endOfStream.countDown();
    awaitCall("listed [2]");

    assertThat(calls).containsExactly("listed [1]", "polling", "listed [2]");
    assertThat(watch.isStreaming()).isFalse();
  }

  @Test
  void newCredentialsTryTheWatchAtTheNextPoll() throws Exception {
    refusals.put("watch", 403);
    Watch watch = follow(OFTEN);
    awaitCall("polling");
    refusals.clear();
    importUser(Identity.client("new").asUser());
    client.checkCredentials();
    patiently().until(watch::isStreaming);

    assertThat(server.last().certificate()).isEqualTo("CN=new");
  }

  @Test
  void aForbiddenListIsAFailureThatIsWarnedOfOnceEvenAfterAnOutage() throws Exception {
    refusals.put("list", 503);
    follow(LONG);
    awaitCall("failed 503");
    // A server that has just come back is given some seconds before its refusals count.
    server.handler =
        (request, exchange) -> {
          synchronized (this) {
            now = now.plusSeconds(1);
          }
          answer(request, exchange);
        };
    refusals.put("list", 403);
    patiently().until(() -> calls.stream().filter("failed 403"::equals).count() >= 3);

    assertThat(calls).containsOnly("failed 503", "failed 403");
    assertThat(log.linesWith("status 403")).singleElement().asString().contains("WARN");
    refusals.clear();
    awaitCall("listed [1]");
  }

  @Test
  void oneObjectIsWatchedByItsName() throws Exception {
    connectAsPod();
    Watch watch = client.followOne(PODS, "a,b=c", LONG, new Notes());
    patiently().until(watch::isStreaming);

    assertThat(verbs()).containsExactly("list", "watch");
    assertThat(server.seen)
        .allMatch(seen -> seen.uri().getQuery().contains("fieldSelector=metadata.name=a\\,b\\=c&"));
    assertThat(calls).containsExactly("listed [1]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"list", "watch"})
  void oneObjectIsPolledWithGetAndMayBeAbsent(String forbidden) throws Exception {
    refusals.put(forbidden, 403);
    followOne(OFTEN);
    awaitCall("polling");
    version.set(2);
    awaitCall("listed [2]");
    refusals.put("get", 404);
    awaitCall("listed []");

    assertThat(count("list")).isEqualTo(1);
    assertThat(server.last().uri()).hasPath(PODS + "/a").hasNoQuery();
    assertThat(calls).containsOnlyOnce("polling").noneMatch(call -> call.startsWith("failed"));
    assertThat(log.linesWith("WARN")).isEmpty();
  }

  @Test
  void aForbiddenGetIsAFailureAndNoAbsentObject() throws Exception {
    refusals.put("list", 403);
    refusals.put("get", 403);
    followOne(LONG);
    patiently().until(() -> count("get") >= 3);

    assertThat(calls.stream().distinct()).containsExactly("polling", "failed 403");
    assertThat(log.linesWith("status 403")).hasSize(1);
  }

  @Test
  void aListenerThatThrowsAtAFailureDoesNotEndTheWatch() throws Exception {
    refusals.put("list", 500);
    connectAsPod();
    client.watch(
        PODS,
        new Notes() {
          @Override
          public void failed(KubeException failure) {
            refusals.clear();
            throw new IllegalStateException("a bug in the listener");
          }
        });
    awaitCall("listed [1]");
    assertThat(log.linesWith("The listener of")).hasSize(1);
  }

  @Test
  void pausesSpreadOverATenthOfThePeriodEitherWay() {
    Polling polling = new Polling(Duration.ofSeconds(10), Optional.empty());
    List<Long> millis =
        Stream.generate(polling::nextPause).limit(1000).map(Duration::toMillis).toList();

    assertThat(millis)
        .allMatch(pause -> pause >= 9000 && pause <= 11_000)
        .anyMatch(pause -> pause < 9500)
        .anyMatch(pause -> pause > 10_500);
  }

  @Test
  void badArgumentsAreRefusedAtOnce() throws Exception {
    connectAsPod();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> client.follow(PODS, Duration.ZERO, new Notes()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> client.followOne(PODS, "a/b", LONG, new Notes()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> client.followOne(PODS + "?limit=1", "a", LONG, new Notes()));
  }
}
