package io.npukit.kubelet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.testkit.kubelet.DraAnswer;
import io.npukit.testkit.kubelet.DraClaim;
import io.npukit.testkit.kubelet.DraHealth;
import io.npukit.testkit.kubelet.StandInDra;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stand-in goes by field numbers, so these check our .proto files too. */
@Timeout(120)
class DraCallsTest extends DraFixture {
  private static final DraAnswer DONE = new DraAnswer(List.of(), "");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void claimsAndHealthTravelInEitherVersion(boolean old) throws Exception {
    StandInKubelet.Builder builder = StandInKubelet.builder(root);
    StandInDra kubelet = closing((old ? builder.oldDraVersions() : builder).start()).dra();
    long before = Instant.now().getEpochSecond();
    serve(kubelet)
        .publish(
            List.of(
                new DeviceHealth("pool", "a", true, ""),
                new DeviceHealth("pool", "b", false, "too\nhot")));

    assertThat(kubelet.prepare(DRIVER, claim("a")))
        .isEqualTo(Map.of("uid-a", new DraAnswer(List.of(received("a")), "")));
    assertThat(kubelet.unprepare(DRIVER, claim("a"))).isEqualTo(Map.of("uid-a", DONE));
    assertThat(calls).containsExactly("prepare default/a uid-a", "unprepare default/a uid-a");
    List<DraHealth> report = kubelet.awaitHealth(DRIVER, all -> !all.isEmpty());
    long time = report.get(0).unixSeconds();
    assertThat(time).isBetween(before, Instant.now().getEpochSecond());
    assertThat(report)
        .containsExactly(
            new DraHealth("pool", "a", "Healthy", time, ""),
            new DraHealth("pool", "b", "Unhealthy", time, "too hot"));
  }

  @Test
  void eachClaimFailsAloneAndNoFailureReadsAsSuccess() throws Exception {
    hook =
        call -> {
          switch (call.split(" ", 2)[1]) {
            case "refused" -> throw new AllocationException("It is taken.");
            case "mute" -> throw new AllocationException("");
            case "bug" -> throw new IllegalStateException("oops");
            default -> {}
          }
        };
    StandInDra kubelet = registered();
    DraClaim[] claims = {
      claim("refused"), claim("mute"), claim("bug"), new DraClaim("x", "y", "../z"), claim("fine")
    };

    for (Map<String, DraAnswer> answers :
        List.of(kubelet.prepare(DRIVER, claims), kubelet.unprepare(DRIVER, claims))) {
      assertThat(answers).hasSize(5);
      assertThat(answers.get("uid-refused").error()).isEqualTo("It is taken.");
      assertThat(answers.get("uid-mute").error()).contains("refused");
      assertThat(answers.get("uid-bug").error()).contains("oops", "See its log");
      assertThat(answers.get("../z").error()).contains("UID", "\"../z\"");
      assertThat(answers.get("uid-fine").error()).isEmpty();
    }
    assertThat(calls)
        .containsExactly("prepare default/fine uid-fine", "unprepare default/fine uid-fine");
  }

  @Test
  void aRepeatedClaimIsPreparedOnceAndTooManyAreRefused() throws Exception {
    StandInDra kubelet = registered();

    DraClaim[] most = Collections.nCopies(1024, claim("a")).toArray(DraClaim[]::new);
    assertThat(kubelet.prepare(DRIVER, most)).containsOnlyKeys("uid-a");
    DraClaim[] more = Collections.nCopies(1025, claim("b")).toArray(DraClaim[]::new);
    assertThatThrownBy(() -> kubelet.prepare(DRIVER, more)).hasMessageContaining("at most 1024");
    assertThat(calls).hasSize(1);
  }

  @Test
  void aLatePreparationFailsItsCallAndIsNotOvertakenByItsUnprepare() throws Exception {
    callDeadline = Duration.ofMillis(200);
    Semaphore stuck = new Semaphore(0);
    CountDownLatch entered = new CountDownLatch(1);
    hook =
        call -> {
          if (call.equals("prepare slow")) {
            entered.countDown();
            stuck.acquireUninterruptibly();
          }
        };
    StandInDra kubelet = registered();
    try {
      // On a busy machine the deadline may pass before the work begins.
      eventually()
          .until(
              () -> {
                assertThat(kubelet.prepare(DRIVER, claim("slow"), claim("next")).values())
                    .hasSize(2)
                    .allMatch(answer -> answer.error().contains("no answer within 200 ms"));
                return entered.getCount() == 0;
              });
      assertThat(kubelet.unprepare(DRIVER, claim("slow")).get("uid-slow").error())
          .contains("no answer");
      assertThat(calls).isEmpty();
    } finally {
      stuck.release(100);
    }

    eventually().until(() -> kubelet.unprepare(DRIVER, claim("slow")).containsValue(DONE));
    assertThat(calls.stream().distinct())
        .containsExactly("prepare default/slow uid-slow", "unprepare default/slow uid-slow");
  }

  @Test
  void podsCanEndWhileEveryPreparationHangs() throws Exception {
    CountDownLatch hanging = new CountDownLatch(Workers.THREADS);
    CountDownLatch release = new CountDownLatch(1);
    hook =
        call -> {
          if (call.startsWith("prepare")) {
            hanging.countDown();
            release.await();
          }
        };
    StandInDra kubelet = registered();
    List<CompletableFuture<Map<String, DraAnswer>>> waiting =
        IntStream.range(0, Workers.THREADS)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> kubelet.prepare(DRIVER, claim("c" + i)),
                        task -> new Thread(task).start()))
            .toList();
    hanging.await();

    assertThat(kubelet.unprepare(DRIVER, claim("old"))).containsValue(DONE);

    release.countDown();
    assertThat(waiting)
        .flatMap(call -> call.join().values())
        .allMatch(answer -> answer.error().isEmpty());
  }

  @Test
  void healthIsSentAgainThoughNothingChanges() throws Exception {
    healthPeriod = Duration.ofMillis(10);
    StandInDra kubelet = kubelet().dra();
    serve(kubelet).publish(List.of(new DeviceHealth("pool", "a", true, "")));

    eventually()
        .until(() -> kubelet.healthReports(DRIVER).stream().filter(r -> !r.isEmpty()).count() > 2);
  }

  @Test
  void aHealthListThatTheKubeletCouldNotUseIsRefused() {
    DraServer server = serve();
    DeviceHealth device = new DeviceHealth("pool", "a", true, "");

    assertThatThrownBy(() -> server.publish(List.of(device, device)))
        .hasMessageContaining("\"pool/a\" appears twice");
    assertThatThrownBy(() -> server.publish(Collections.nCopies(1025, device)))
        .hasMessageContaining("at most 1024");
  }

  @Test
  void theLargestHealthListFitsOneMessage() {
    DeviceHealth largest =
        new DeviceHealth("p".repeat(253), "d".repeat(253), true, "故".repeat(999));

    assertThat(
            new HealthFeed(Instant::now)
                .encode(Collections.nCopies(HealthFeed.MOST_DEVICES, largest))
                .getSerializedSize())
        .isLessThan(4 << 20);
  }

  @Test
  void theStandInKeepsAPodWhoseCallFailsAndPreparesAgainAfterItsRestart() throws Exception {
    StandInKubelet node = kubelet();
    StandInDra kubelet = node.dra();
    serve(kubelet);
    hook =
        call -> {
          throw new AllocationException("Not now.");
        };
    assertThatThrownBy(() -> kubelet.startPod("pod", DRIVER, claim("a"))).hasMessage("Not now.");
    assertThat(DraCheckpoint.read(kubelet.checkpointFile(), DRIVER).get(0).devices()).isEmpty();
    assertThatThrownBy(() -> kubelet.stopPod("pod")).hasMessage("Not now.");

    hook = call -> {};
    kubelet.startPod("pod", DRIVER, claim("a"));
    node.restart();
    kubelet.awaitDriver(DRIVER);
    kubelet.startPod("later", DRIVER, claim("a"));

    assertThat(calls).containsExactly("prepare default/a uid-a", "prepare default/a uid-a");
    assertThat(DraCheckpoint.read(kubelet.checkpointFile(), DRIVER).get(0).podUids()).hasSize(2);
  }

  @Test
  void podResourcesAndTheCheckpointShowASharedClaimUntilItsLastPodEnds() throws Exception {
    StandInDra kubelet = registered();
    PodResourcesClient client = closing(new PodResourcesClient(paths()));
    kubelet.startPod("first", DRIVER, claim("a"));
    assertThat(kubelet.startPod("second", DRIVER, claim("a"))).containsExactly(received("a"));
    kubelet.stopPod("first");

    assertThat(client.listPods())
        .containsExactly(
            new PodDevices(
                "default",
                "second",
                List.of(),
                List.of(new ClaimDevice("main", "a", DRIVER, "pool", "a"))));
    DraCheckpoint.Entry entry = DraCheckpoint.read(paths().draCheckpoint(), DRIVER).get(0);
    assertThat(entry.claim()).isEqualTo(new ClaimRef("default", "a", "uid-a"));
    assertThat(entry.podUids()).hasSize(1);
    assertThat(entry.devices()).containsExactly(prepared("a"));
    assertThat(calls).containsExactly("prepare default/a uid-a");

    kubelet.stopPod("second");

    assertThat(calls).hasSize(2).endsWith("unprepare default/a uid-a");
    assertThat(client.listPods()).isEmpty();
    assertThat(DraCheckpoint.read(paths().draCheckpoint(), DRIVER)).isEmpty();
  }
}
