package io.npukit.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.kubelet.RegistrationStatus.State;
import io.npukit.testkit.kubelet.AdmissionException;
import io.npukit.testkit.kubelet.Registration;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RegistrationTest extends NodeFixture {
  @Test
  void aRestartedKubeletGetsTheLatestListAndCanAllocate() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));

    kubelet.stop();
    assertThat(awaitDetail(server, "No kubelet listens").state()).isEqualTo(State.WAITING);
    server.publish(devices(6));
    kubelet.restart();

    kubelet.awaitAllocatable(RESOURCE, 6);
    assertThat(kubelet.admit("pod", RESOURCE, 6).deviceIds()).hasSize(6);
    assertThat(kubelet.lists(RESOURCE)).hasSize(2);
  }

  @Test
  void survivesRestartsAtAnyStage() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = serve(4);
    Random random = new Random(7);

    for (int round = 0; round < 40; round++) {
      int seen = kubelet.registrations().size();
      kubelet.restart();
      switch (random.nextInt(4)) {
        case 0 -> eventually().until(() -> Files.exists(socket()));
        case 1 -> kubelet.awaitRegistrations(seen + 1);
        case 2 -> kubelet.awaitAllocatable(RESOURCE, 4);
        default -> {}
      }
    }

    awaitServing(kubelet, server);
  }

  @Test
  void waitsForAFolderThatDoesNotExistYet() throws Exception {
    DevicePluginServer server = serve(4);
    RegistrationStatus status = awaitDetail(server, "does not exist");
    assertThat(status.state()).isEqualTo(State.WAITING);
    assertThat(status.detail()).contains(paths().devicePlugins().toString());

    awaitServing(kubelet(), server);
  }

  @Test
  void followsAFolderThatIsReplaced() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));

    Files.move(paths().devicePlugins(), root.resolve("old"));
    awaitDetail(server, "does not exist");
    kubelet.restart();
    awaitServing(kubelet, server);

    int stream = kubelet.awaitAllocatable(RESOURCE, 4).stream();
    Files.delete(socket());
    kubelet.awaitList(RESOURCE, list -> list.stream() > stream);
  }

  @Test
  void retriesAKubeletSocketThatExistsBeforeItAnswers() throws Exception {
    Files.createDirectories(paths().devicePlugins());
    DevicePluginServer server;
    try (ServerSocketChannel early = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      early.bind(UnixDomainSocketAddress.of(paths().devicePlugins().resolve("kubelet.sock")));
      server = serve(4);
      for (int connection = 0; connection < 4; connection++) {
        early.accept().close();
      }
      assertThat(awaitDetail(server, "Registration failed").state()).isEqualTo(State.WAITING);
    }

    awaitServing(kubelet(), server);
  }

  @Test
  void aNewKubeletEndsTheWaitForOneThatHangs() throws Exception {
    Files.createDirectories(paths().devicePlugins());
    ServerSocketChannel hung = closing(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
    hung.bind(UnixDomainSocketAddress.of(paths().devicePlugins().resolve("kubelet.sock")));
    DevicePluginServer server = serve(4);
    hung.accept().close();
    closing(hung.accept());
    CapturedLog log = closing(new CapturedLog());

    awaitServing(kubelet(), server);

    assertThat(log.linesWith("DEADLINE_EXCEEDED")).isEmpty();
  }

  @Test
  void registersAgainWhenItsSocketIsDeleted() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));

    Files.delete(socket());

    kubelet.awaitList(RESOURCE, list -> list.stream() == 2);
    awaitServing(kubelet, server);
    assertThat(socket()).exists();
  }

  @Test
  void registersAgainWhenTheKubeletClosesTheStream() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));

    kubelet.closeStream(RESOURCE);

    assertThat(kubelet.awaitAllocatable(RESOURCE, 4).stream()).isEqualTo(2);
    awaitServing(kubelet, server);
  }

  @Test
  void closesTheOldStreamBeforeItRegistersOnRequest() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));

    for (int round = 2; round <= 6; round++) {
      int stream = round;
      server.registerAgain();
      kubelet.awaitList(RESOURCE, list -> list.stream() >= stream);
      awaitServing(kubelet, server);
    }

    // An old stream that ended late would have cost the new one its connection.
    assertThat(kubelet.registrations()).hasSize(6);
  }

  @Test
  void keepsAWorkingStreamWhileItCouldNotRegisterAgain() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));

    Files.delete(paths().devicePlugins().resolve("kubelet.sock"));
    server.registerAgain();

    assertThat(awaitDetail(server, "No kubelet listens").state()).isEqualTo(State.REGISTERED);
    server.publish(devices(5));
    assertThat(kubelet.awaitAllocatable(RESOURCE, 5).stream()).isEqualTo(1);
    kubelet.stop();
    awaitState(server, State.WAITING);
  }

  @Test
  void registersAgainWhenNoStreamFollowsARegistration() throws Exception {
    StandInKubelet kubelet = kubelet();
    kubelet.ignoreRegistrations();
    Timing impatient =
        new Timing(NEVER, NEVER, Duration.ofMillis(300), Duration.ofMillis(20), NEVER);
    DevicePluginServer server = closing(builder(ECHO).timing(impatient).start(devices(4)));

    kubelet.awaitRegistrations(2);
    assertThat(server.status().state()).isEqualTo(State.WAITING);
    assertThat(server.status().detail()).contains("did not ask for devices");

    kubelet.acceptRegistrations();
    awaitServing(kubelet, server);
  }

  @Test
  void backsOffFromRefusalsAndLogsThemOnce() throws Exception {
    CapturedLog log = closing(new CapturedLog());
    StandInKubelet kubelet = kubelet();
    kubelet.refuseRegistrations("not\ntoday");
    DevicePluginServer server = serve(4);

    assertBackedOff(kubelet.awaitRegistrations(6));
    assertThat(server.status().detail()).contains("UNKNOWN: not today");
    assertThat(log.linesWith("today")).hasSize(1);

    kubelet.acceptRegistrations();
    awaitServing(kubelet, server);
  }

  @Test
  void backsOffFromAStreamThatKeepsClosingAndLogsThatOnce() throws Exception {
    CapturedLog log = closing(new CapturedLog());
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));

    for (int round = 0; round < 5; round++) {
      kubelet.closeStream(RESOURCE);
      awaitServing(kubelet, server);
    }

    assertBackedOff(kubelet.registrations());
    assertThat(log.linesWith("closed the device stream")).hasSize(1);
    assertThat(log.linesWith("Registered with")).hasSize(1);
  }

  @Test
  void pausesDoubleUpToALimit() {
    assertThat(
            Stream.of(0, 1, 2, 3, 9, 10, 30_000).map(n -> Timing.STANDARD.pauseAfter(n).toMillis()))
        .containsExactly(0L, 0L, 20L, 40L, 2560L, 5000L, 5000L);
  }

  @Test
  void anOrdinaryLifeLogsNoWarning() throws Exception {
    CapturedLog log = closing(new CapturedLog());
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));
    kubelet.admit("pod", RESOURCE, 1);
    server.close();

    assertThat(log.linesWith("Registered with")).hasSize(1);
    assertThat(log.linesWith("WARN")).isEmpty();
    assertThat(log.linesWith("ERROR")).isEmpty();
  }

  /** A loaded machine can only lengthen the pauses. */
  private static void assertBackedOff(List<Registration> attempts) {
    assertThat(Duration.ofNanos(attempts.get(5).arrivalNanos() - attempts.get(4).arrivalNanos()))
        .isGreaterThanOrEqualTo(Duration.ofMillis(160));
  }

  private static void awaitServing(StandInKubelet kubelet, DevicePluginServer server) {
    eventually()
        .ignoreException(AdmissionException.class)
        .untilAsserted(
            () -> {
              assertThat(kubelet.allocatable(RESOURCE)).isEqualTo(4);
              assertThat(server.status().state()).isEqualTo(State.REGISTERED);
              assertThat(kubelet.allocate(RESOURCE, List.of("w1")).env())
                  .containsEntry("WIDGETS", "w1");
            });
  }
}
