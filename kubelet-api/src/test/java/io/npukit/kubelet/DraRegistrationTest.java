package io.npukit.kubelet;

import static io.npukit.kubelet.RegistrationStatus.State.CONFLICT;
import static io.npukit.kubelet.RegistrationStatus.State.REGISTERED;
import static io.npukit.kubelet.RegistrationStatus.State.WAITING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.testkit.kubelet.DraRegistration;
import io.npukit.testkit.kubelet.StandInDra;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class DraRegistrationTest extends DraFixture {
  private static final Duration SOON = Duration.ofMillis(20);

  @Test
  void introducesItselfWithTheHostsPathOnSocketsForItsOwnerAlone() throws Exception {
    assertThat(registered().awaitRegistrations(1))
        .containsExactly(
            new DraRegistration(
                "DRAPlugin",
                DRIVER,
                "/var/lib/kubelet/plugins/widget.example.com/dra.sock",
                List.of(
                    "v1.DRAPlugin",
                    "v1beta1.DRAPlugin",
                    "v1.DRAResourceHealth",
                    "v1alpha1.DRAResourceHealth"),
                ""));
    for (Path socket : List.of(serviceSocket(), registrationSocket())) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void answersWhateverTheAuthority() throws Exception {
    registered();

    for (String authority : Arrays.asList(null, "", "/var/lib/x.sock", "%2Fvar%2Fx.sock")) {
      RawClient info =
          closing(
              new RawClient(
                  registrationSocket(), "pluginregistration.Registration/GetInfo", authority, 999));
      assertThat(new String(info.nextMessage(), UTF_8)).contains(DRIVER);
      String prepare = "k8s.io.kubelet.pkg.apis.dra.v1.DRAPlugin/NodePrepareResources";
      assertThat(closing(new RawClient(serviceSocket(), prepare, authority, 999)).nextMessage())
          .isEmpty();
    }
  }

  @Test
  void waitsForTheKubeletAndNoticesItsEndAndItsReturn() throws Exception {
    DraServer server = serve();
    server.publish(List.of(new DeviceHealth("pool", "a", true, "")));
    awaitDetail(server, "plugins_registry does not exist");
    StandInKubelet kubelet = kubelet();
    kubelet.dra().awaitHealth(DRIVER, all -> all.size() == 1);
    awaitState(server, REGISTERED);
    kubelet.dra().startPod("pod", DRIVER, claim("a"));

    kubelet.stop();
    assertThat(awaitDetail(server, "hung up").state()).isEqualTo(WAITING);
    kubelet.restart();

    awaitState(server, REGISTERED);
    eventually().until(() -> kubelet.dra().healthReports(DRIVER).size() == 2);
    kubelet.dra().stopPod("pod");
    assertThat(calls).endsWith("unprepare default/a uid-a");
  }

  @Test
  void deletedSocketsComeBack() throws Exception {
    StandInDra kubelet = kubelet().dra();
    DraServer server = serve(kubelet);

    Files.delete(registrationSocket());
    kubelet.awaitRegistrations(2);
    server.publish(List.of(new DeviceHealth("pool", "a", true, "")));
    kubelet.awaitHealth(DRIVER, all -> all.size() == 1);
    int reports = kubelet.healthReports(DRIVER).size();
    Files.move(serviceSocket().getParent(), root.resolve("removed"));

    // Only a new stream, on the new socket, brings the same report again.
    eventually().until(() -> kubelet.healthReports(DRIVER).size() > reports);
    assertThat(kubelet.startPod("pod", DRIVER, claim("a"))).containsExactly(received("a"));
    awaitState(server, REGISTERED);
  }

  @Test
  void registersAgainOnRequest() throws Exception {
    StandInDra kubelet = kubelet().dra();
    DraServer server = serve(kubelet);

    server.registerAgain();

    kubelet.awaitRegistrations(2);
    assertThat(kubelet.startPod("pod", DRIVER, claim("a"))).containsExactly(received("a"));
  }

  @Test
  void showsARefusalAndTriesAgain() throws Exception {
    StandInDra kubelet = kubelet().dra();
    kubelet.refuseRegistrations("not today");
    DraServer server = serve();
    assertThat(awaitDetail(server, "not today").state()).isEqualTo(WAITING);

    kubelet.acceptRegistrations();

    awaitState(server, REGISTERED);
  }

  @Test
  void offersANewSocketToAKubeletThatSaysNothing() throws Exception {
    timing = new Timing(NEVER, NEVER, SOON, SOON, NEVER);
    Files.createDirectories(paths().pluginRegistry());
    serve();

    FileIdentity first =
        eventually()
            .until(() -> FileIdentity.ofEntry(registrationSocket()), it -> it.isPresent())
            .get();
    eventually().until(() -> !FileIdentity.ofEntry(registrationSocket()).get().equals(first));
  }

  @Test
  void leavesALiveRivalAloneAndTakesOverTheSocketThatItLeaves() throws Exception {
    timing = new Timing(NEVER, SOON, NEVER, SOON, NEVER);
    StandInDra kubelet = kubelet().dra();
    Files.createDirectories(serviceSocket().getParent());
    ServerSocketChannel rival = closing(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
    rival.bind(UnixDomainSocketAddress.of(serviceSocket()), 4096);
    DraServer server = serve();

    assertThat(awaitState(server, CONFLICT).detail()).contains("dra.sock");
    assertThat(registrationSocket()).doesNotExist();

    rival.close();
    kubelet.awaitDriver(DRIVER);
    assertThat(kubelet.startPod("pod", DRIVER, claim("a"))).containsExactly(received("a"));
  }

  @Test
  void closeAnswersACallInProgressAndLeavesNoSocketOrThread() throws Exception {
    CountDownLatch entered = new CountDownLatch(1);
    hook =
        call -> {
          entered.countDown();
          eventually().until(() -> Files.notExists(serviceSocket()));
        };
    StandInDra kubelet = kubelet().dra();
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    DraServer server = serve(kubelet);
    var starting = CompletableFuture.supplyAsync(() -> kubelet.startPod("pod", DRIVER, claim("a")));
    entered.await();

    server.close();

    assertThat(starting.get()).containsExactly(received("a"));
    kubelet.awaitGone(DRIVER);
    assertThat(server.status().state()).isEqualTo(WAITING);
    assertThat(paths().pluginRegistry()).isEmptyDirectory();
    assertThat(serviceSocket().getParent()).isEmptyDirectory();
    eventually()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .noneMatch(thread -> thread.getName().startsWith("npukit-")));
  }

  @Test
  void badNamesAndPathsFailAtOnce() {
    for (String driver : List.of("", "Widget.example.com", "../widget", "w".repeat(64))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> DraServer.start(paths(), driver, plugin))
          .withMessageContaining("cannot name a DRA driver");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> DraServer.start(KubeletPaths.under(root.resolve("x".repeat(60))), DRIVER, plugin))
        .withMessageContaining("shorter path");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new PreparedDevice(List.of(), "pool", "a", List.of("a")))
        .withMessageContaining("qualified CDI name");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new DeviceHealth("", "a", true, ""))
        .withMessageContaining("pool");
  }
}
