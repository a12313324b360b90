package io.npukit.plugin.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.command.http.ProbeAnswer;
import io.npukit.command.http.Route;
import io.npukit.command.http.WebServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebServerTest {
  private static final Map<String, Route> PROBES =
      Map.of(
          "/",
          Route.probe(() -> ProbeAnswer.passed("ok")),
          "/readyz",
          Route.probe(() -> ProbeAnswer.failed("Not yet.")));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "GET | / | 200 | ok",
        "GET | /readyz?verbose | 503 | Not yet.",
        "HEAD | /readyz | 503 | ''",
        "POST | / | 405 | Use GET.",
        "GET | /metrics | 404 | This version serves [/, /readyz]."
      })
  void answersWithAStatusAndTheReason(String method, String path, int status, String body)
      throws Exception {
    try (WebServer server = start(0)) {
      HttpResponse<String> response = send(server, method, path);

      assertThat(response.statusCode()).isEqualTo(status);
      assertThat(response.body().strip()).isEqualTo(body);
    }
  }

  @Test
  void aClientThatNeverFinishesItsRequestDelaysNoOther() throws Exception {
    try (WebServer server = start(0);
        Socket slow = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      slow.getOutputStream().write("GET / HT".getBytes(UTF_8));

      assertThat(send(server, "GET", "/").statusCode()).isEqualTo(200);
    }
  }

  @Test
  void aRequestWithOver64KibibytesOfHeadersIsHungUpOn() throws Exception {
    try (WebServer server = start(0)) {
      assertThat(sendHeaderOf(server, 64_000).statusCode()).isEqualTo(200);
      assertThatThrownBy(() -> sendHeaderOf(server, 65_536)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void theConnectionAfter1024SilentOnesIsHungUpOn() throws Exception {
    List<Socket> clients = new ArrayList<>();
    try (WebServer server = start(0)) {
      while (clients.size() <= 1024) {
        clients.add(new Socket(InetAddress.getLoopbackAddress(), server.port()));
      }
      Socket lastServed = clients.get(1023);
      lastServed.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
      clients.get(1024).setSoTimeout(20_000);

      assertThat(clients.get(1024).getInputStream().read()).isEqualTo(-1);
      assertThat(lastServed.getInputStream().readNBytes(12)).asString().endsWith("200");
    } finally {
      for (Socket client : clients) {
        client.close();
      }
    }
  }

  @Test
  void aPortInUseIsNamedWithItsFlag() throws IOException {
    try (WebServer server = start(0)) {
      assertThatThrownBy(() -> start(server.port()))
          .hasMessageContainingAll("127.0.0.1:" + server.port(), "-metricsAddress");
    }
  }

  private static WebServer start(int port) throws IOException {
    return WebServer.start(
        InetSocketAddress.createUnresolved("127.0.0.1", port),
        "-metricsAddress",
        WebServer.USUAL_THREADS,
        PROBES);
  }

  private static HttpResponse<String> sendHeaderOf(WebServer server, int length) throws Exception {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port()))
                .header("Padding", "x".repeat(length))
                .timeout(Duration.ofSeconds(60))
                .build(),
            HttpResponse.BodyHandlers.ofString());
  }

  private static HttpResponse<String> send(WebServer server, String method, String path)
      throws Exception {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .timeout(Duration.ofSeconds(60))
                .build(),
            HttpResponse.BodyHandlers.ofString());
  }
}
