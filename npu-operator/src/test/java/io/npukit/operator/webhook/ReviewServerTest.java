package io.npukit.operator.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.crypto.kubeconfig.TlsIdentity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.interfaces.ECPrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server over real TLS, with its certificate in a folder, as OLM and cert-manager give it. */
class ReviewServerTest {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String REVIEW = "{\"request\": {\"uid\": \"u1\"}}";
  private static final Duration PATIENT = Duration.ofMinutes(1);

  @TempDir Path folder;

  private final Map<String, String> texts = issue();
  private ServingKeys keys;
  private ReviewServer server;

  @BeforeEach
  void start() throws IOException {
    mount(texts);
    keys = new ServingKeys(ServingKeys.folder(folder));
    server = listen(0, PATIENT);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void aKeyInTheSec1FormOfOlmIsServed() throws Exception {
    ECPrivateKey key = (ECPrivateKey) read(texts, "tls").key();
    byte[] sec1 =
        new org.bouncycastle.asn1.sec.ECPrivateKey(256, key.getS(), SECObjectIdentifiers.secp256r1)
            .getEncoded();
    Files.writeString(folder.resolve("tls.key"), TlsIdentity.pem("EC PRIVATE KEY", sec1));

    assertThat(post(texts, REVIEW).body()).contains("\"uid\":\"u1\"", "\"allowed\":true");
  }

  @Test
  void soAreFilesWithAByteOrderMarkAndCarriageReturns() throws Exception {
    for (String name : List.of("tls.crt", "tls.key")) {
      Files.writeString(folder.resolve(name), "\uFEFF" + texts.get(name).replace("\n", "\r\n"));
    }

    assertThat(post(texts, REVIEW).statusCode()).isEqualTo(200);
  }

  @Test
  void aNewCertificateIsServedOnceBothFilesHaveChanged() throws Exception {
    Map<String, String> next = issue();
    assertThat(keys.problem(Instant.now())).isEmpty();

    Files.writeString(folder.resolve("tls.crt"), next.get("tls.crt"));
    assertThat(post(texts, REVIEW).statusCode()).isEqualTo(200);

    mount(next);
    assertThat(post(next, REVIEW).statusCode()).isEqualTo(200);
    assertThatThrownBy(() -> post(texts, REVIEW)).isInstanceOf(SSLHandshakeException.class);
  }

  @Test
  void aCertificateThatIsMissingTooLargeOrExpiredIsNamed() throws IOException {
    Files.delete(folder.resolve("tls.key"));
    assertThat(keys.problem(Instant.now()).orElseThrow()).contains("tls.key", "Mount a TLS Secret");

    Files.write(folder.resolve("tls.key"), new byte[(1 << 20) + 1]);
    assertThat(keys.problem(Instant.now()).orElseThrow()).contains("tls.key is larger than 1 MiB");

    Files.delete(folder.resolve("tls.key"));
    Files.createSymbolicLink(folder.resolve("tls.key"), Path.of("/dev/zero"));
    assertThat(keys.problem(Instant.now()).orElseThrow()).contains("tls.key is not a regular");
    Files.delete(folder.resolve("tls.key"));

    mount(texts);
    assertThat(keys.problem(Instant.now())).isEmpty();
    assertThat(keys.problem(Instant.now().plus(Duration.ofDays(366))).orElseThrow())
        .contains("expired");
  }

  @Test
  void aBodyMayHaveFourMebibytes() throws Exception {
    String largest = " ".repeat((4 << 20) - REVIEW.length()) + REVIEW;

    assertThat(post(texts, largest).statusCode()).isEqualTo(200);
    assertThat(post(texts, " " + largest).statusCode()).isEqualTo(413);
  }

  @Test
  void otherBodiesMethodsAndPathsAreRefused() throws Exception {
    assertThat(post(texts, "<xml/>").statusCode()).isEqualTo(400);
    assertThat(send(texts, request("/mutate")).statusCode()).isEqualTo(405);
    assertThat(send(texts, request("/other")).statusCode()).isEqualTo(404);
  }

  @Test
  void aClientThatStallsInTheHandshakeIsDropped() throws IOException {
    try (ReviewServer hasty = listen(0, Duration.ofMillis(100));
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), hasty.port())) {
      socket.setSoTimeout(20_000);
      socket.getOutputStream().write(new byte[] {0x16, 3, 1});

      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void aPortThatIsTakenNamesTheFlag() {
    assertThatIOException()
        .isThrownBy(() -> listen(server.port(), PATIENT))
        .withMessageContainingAll(LOOPBACK + ":" + server.port(), "-webhookAddress");
  }

  private ReviewServer listen(int port, Duration patience) throws IOException {
    return new ReviewServer(
        InetSocketAddress.createUnresolved(LOOPBACK, port),
        keys,
        patience,
        body -> Review.read(body, List.of()).answer(true));
  }

  private static Map<String, String> issue() {
    return Renewal.next(Map.of(), LOOPBACK, Instant.now());
  }

  private void mount(Map<String, String> pair) throws IOException {
    for (String name : List.of("tls.crt", "tls.key")) {
      Files.writeString(folder.resolve(name), pair.get(name));
    }
  }

  private static TlsIdentity read(Map<String, String> texts, String name) throws Exception {
    return TlsIdentity.read(name, texts.get(name + ".crt"), name, texts.get(name + ".key"));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("https://" + LOOPBACK + ":" + server.port() + path));
  }

  private HttpResponse<String> post(Map<String, String> trusted, String body) throws Exception {
    return send(trusted, request("/mutate").POST(BodyPublishers.ofString(body)));
  }

  /** Each request has a new connection, and trusts one CA. */
  private static HttpResponse<String> send(Map<String, String> trusted, HttpRequest.Builder request)
      throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setCertificateEntry("ca", read(trusted, "ca").chain().get(0));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    return HttpClient.newBuilder()
        .sslContext(tls)
        .build()
        .send(request.build(), BodyHandlers.ofString());
  }
}
