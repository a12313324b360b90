package io.npukit.kubelet;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.npukit.kubelet.RegistrationStatus.State;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SocketTest extends NodeFixture {
  private static final Timing POLLING =
      new Timing(NEVER, Duration.ofMillis(20), NEVER, Duration.ofMillis(20), NEVER);
  private static final String THIS_PROCESS = "process " + ProcessHandle.current().pid() + " ";

  @Test
  void theSocketIsForItsOwnerAlone() throws Exception {
    connect(kubelet(), builder(ECHO));

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket())))
        .isEqualTo("rw-------");
    assertThat(Files.getAttribute(socket(), "unix:uid"))
        .isIn(0, Files.getAttribute(root, "unix:uid"));
  }

  @Test
  void aSocketIsBoundOutOfSightAndOutOfReach() throws Exception {
    new SocketName(root, SOCKET)
        .claim(
            draft -> {
              closing(listenOn(draft));
              assertThat(root.resolve(SOCKET)).doesNotExist();
              assertThat(Files.getPosixFilePermissions(draft.getParent()))
                  .isEqualTo(PosixFilePermissions.fromString("rwx------"));
            });

    assertThat(root.toFile().list()).containsExactly(SOCKET);
  }

  @Test
  void aFailureToBindReadsTheSameEachTimeAndLeavesNothing() {
    SocketName name = new SocketName(root, SOCKET);

    Throwable failure =
        catchThrowable(
            () ->
                name.claim(
                    draft -> {
                      throw new IOException("bind", new AccessDeniedException(draft.toString()));
                    }));

    assertThat(name.describe(failure)).endsWith("AccessDeniedException: " + root);
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void closeWithdrawsTheDevicesAndRemovesTheSocket() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));

    server.close();
    server.publish(devices(1));
    server.registerAgain();

    assertThat(socket()).doesNotExist();
    assertThat(server.status())
        .isEqualTo(new RegistrationStatus(State.WAITING, "The server is closed."));
    kubelet.awaitDisconnected(RESOURCE);
  }

  @Test
  void replacesAStaleSocket() throws Exception {
    StandInKubelet kubelet = kubelet();
    listenOn(socket()).close();

    connect(kubelet, builder(ECHO));

    assertThat(kubelet.allocatable(RESOURCE)).isEqualTo(4);
  }

  @Test
  void sparesAFileWithDataUnderItsName() throws Exception {
    StandInKubelet kubelet = kubelet();
    Files.writeString(socket(), "notes");

    assertThat(awaitDetail(serve(4), "is not a socket").state()).isEqualTo(State.CONFLICT);
    assertThat(socket()).hasContent("notes");

    Files.delete(socket());
    kubelet.awaitAllocatable(RESOURCE, 4);
  }

  @Test
  void namesALiveRivalAndTakesOverWhenItDies() throws Exception {
    StandInKubelet kubelet = kubelet();
    ServerSocketChannel rival = closing(listenOn(socket()));
    DevicePluginServer server = closing(builder(ECHO).timing(POLLING).start(devices(4)));

    awaitState(server, State.CONFLICT);
    assertThat(server.status().detail())
        .contains(socket().toString(), "owner " + Files.getOwner(socket()).getName(), THIS_PROCESS);
    assertThat(kubelet.registrations()).isEmpty();

    rival.close();
    kubelet.awaitAllocatable(RESOURCE, 4);
    awaitState(server, State.REGISTERED);
  }

  @Test
  void yieldsToARivalThatReplacesItsSocketAndLeavesThatInPlace() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer server = connect(kubelet, builder(ECHO));
    closing(listenOn(root.resolve("rival")));

    Files.move(root.resolve("rival"), socket(), ATOMIC_MOVE);
    awaitState(server, State.CONFLICT);
    kubelet.awaitDisconnected(RESOURCE);
    server.close();

    assertThat(UnixSockets.hasListener(socket())).isTrue();
    assertThat(kubelet.registrations()).hasSize(1);
  }

  @Test
  void anExitingInstanceSparesASuccessorThatItHasNotNoticed() throws Exception {
    SocketName name = new SocketName(root, SOCKET);
    name.claim(draft -> closing(listenOn(draft)));
    Files.delete(root.resolve(SOCKET));
    closing(listenOn(root.resolve(SOCKET)));

    name.release();

    assertThat(root.resolve(SOCKET)).exists();
  }

  @Test
  void inAnUpgradeTheNewInstanceWaitsAndThenServes() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer old = connect(kubelet, builder(ECHO));
    DevicePluginServer successor = serve(6);
    awaitState(successor, State.CONFLICT);
    assertThat(successor.status().detail()).contains(THIS_PROCESS);
    assertThat(kubelet.registrations()).hasSize(1);

    old.close();

    kubelet.awaitAllocatable(RESOURCE, 6);
    awaitState(successor, State.REGISTERED);
    assertThat(socket()).exists();
  }

  @Test
  void recoversWhenAPredecessorsExitCostsItTheConnection() throws Exception {
    StandInKubelet kubelet = kubelet();
    DevicePluginServer old =
        connect(kubelet, DevicePluginServer.builder(RESOURCE, "old.sock", ECHO).paths(paths()));
    serve(6);
    kubelet.awaitAllocatable(RESOURCE, 6);

    old.close();

    assertThat(kubelet.awaitList(RESOURCE, list -> list.stream() == 3).ids()).hasSize(6);
  }

  @Test
  void thePathMayHave106BytesAndNoMore() throws Exception {
    StandInKubelet kubelet = kubelet();
    String longest = "s".repeat(106 - paths().devicePlugins().toString().length() - 1);

    connect(kubelet, DevicePluginServer.builder(RESOURCE, longest, ECHO).paths(paths()));

    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                DevicePluginServer.builder(RESOURCE, longest + "s", ECHO)
                    .paths(paths())
                    .start(devices(1)))
        .withMessageContainingAll("107 bytes", "shorter path");
  }

  @Test
  void theLongestFolderLeavesRoomForTheDraftSocket() throws Exception {
    int room = 106 - paths().devicePlugins().resolve("kubelet.sock").toString().length() - 1;
    KubeletPaths deep = KubeletPaths.under(root.resolve("d".repeat(room)));
    StandInKubelet kubelet = closing(StandInKubelet.start(root.resolve("d".repeat(room))));

    connect(kubelet, DevicePluginServer.builder(RESOURCE, "w", ECHO).paths(deep));

    assertThat(kubelet.allocatable(RESOURCE)).isEqualTo(4);
  }

  private static ServerSocketChannel listenOn(Path path) throws IOException {
    return ServerSocketChannel.open(StandardProtocolFamily.UNIX)
        .bind(UnixDomainSocketAddress.of(path), 4096);
  }
}
