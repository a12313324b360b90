package io.npukit.plugin.control;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.command.control.Answer;
import io.npukit.command.control.Connection;
import io.npukit.command.control.Messages;
import io.npukit.command.control.Order;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ControlServerTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final String PAUSE = Messages.write(Order.of(Order.Verb.PAUSE));

  @TempDir Path folder;
  private ControlServer server;

  @BeforeEach
  void startOverWhatAKilledPluginLeft() throws IOException {
    Files.createFile(Connection.socketIn(folder));
    Files.createFile(Files.createDirectory(folder.resolve(".bind")).resolve("s"));
    server = ControlServer.start(folder, ControlServerTest::refuse);
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
  }

  @Test
  void theSocketIsPrivateAndGoesWithTheServer() throws IOException {
    assertThat(Files.getPosixFilePermissions(Connection.socketIn(folder)))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    server.close();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void takesAnOrderUpToTheLimitAndNoLonger() throws IOException {
    String longest = " ".repeat(ControlServer.LONGEST_ORDER_BYTES - PAUSE.length()) + PAUSE;

    assertThat(send(longest)).isEqualTo(Messages.refusal("No PAUSE today."));
    assertThat(send(" " + longest)).contains("longer than 8192 bytes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "pause",
        "[]",
        "{\"version\":1}",
        "{\"version\":1,\"verb\":\"reboot\",\"chips\":[]}",
        "{\"version\":1,\"verb\":\"separate\",\"chips\":[null]}"
      })
  void refusesWhatIsNoOrder(String line) throws IOException {
    assertThat(send(line)).contains("no message of the control protocol");
  }

  @Test
  void refusesAnotherVersion() throws IOException {
    assertThat(send(PAUSE.replace(":1", ":2"))).contains("different versions");
  }

  @Test
  void outlivesAHandlerThatFails() throws IOException {
    assertThat(send(Messages.write(new Order(Order.Verb.STATUS, List.of(), false))))
        .contains("its log says why");
    assertThat(send(PAUSE)).contains("No PAUSE today.");
  }

  @Test
  void servesOthersBesideASilentClientAndThenHangsUpOnIt() throws IOException {
    try (Connection silent = Connection.to(Connection.socketIn(folder), PATIENCE)) {
      assertThat(send(PAUSE)).contains("No PAUSE today.");
      assertThatThrownBy(() -> silent.read(1))
          .isNotInstanceOf(SocketTimeoutException.class)
          .hasMessageContaining("closed the connection");
    }
  }

  @Test
  void aRestartCanWaitForAnAnswerThatIsSlowInComing() throws Exception {
    Semaphore begun = new Semaphore(0);
    Semaphore mayEnd = new Semaphore(0);
    server.close();
    server =
        ControlServer.start(
            folder,
            order -> {
              begun.release();
              mayEnd.acquireUninterruptibly();
              return refuse(order);
            });
    FutureTask<Boolean> restart =
        new FutureTask<>(
            () -> {
              server.awaitAnswers();
              return true;
            });

    try (Connection client = Connection.to(Connection.socketIn(folder), PATIENCE)) {
      client.write(PAUSE);
      begun.acquire();
      new Thread(restart).start();
      assertThatThrownBy(() -> restart.get(200, MILLISECONDS)).isInstanceOf(TimeoutException.class);
      mayEnd.release();

      assertThat(restart.get()).isTrue();
      assertThat(client.read(1000)).contains("No PAUSE today.");
    }
  }

  private String send(String line) throws IOException {
    try (Connection connection = Connection.to(Connection.socketIn(folder), PATIENCE)) {
      connection.write(line);
      return connection.read(1000);
    }
  }

  private static Answer refuse(Order order) throws IOException {
    if (order.verb() == Order.Verb.STATUS) {
      throw new IllegalStateException("a defect");
    }
    throw new IOException("No " + order.verb() + " today.");
  }
}
