package io.npukit.operator.agent.packages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpServer;
import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Source;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PackageCacheTest {
  private static final String CONTENT = "abc";
  private static final String SHA =
      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  private static final String FOLDER = "/var/lib/npukit/packages";
  private static final Source IN_IMAGE = new Source("", "", "example.com/driver:1", SHA);
  private static final Source ON_HOST = new Source("/opt/driver.run", "", "", SHA);

  @TempDir Path root;
  private final Semaphore copies = new Semaphore(0);
  private final List<HttpServer> servers = new ArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private volatile Instant now = Instant.now();
  private HostTree files;
  private PackageCache cache;

  @BeforeEach
  void makeCache() throws IOException {
    files = new HostTree(root);
    cache = new PackageCache(files, () -> now, copies::release, CONTENT.length());
  }

  @AfterEach
  void stopServers() {
    servers.forEach(server -> server.stop(0));
  }

  @Test
  void keepsAPrivateCopyThatALaterChangeOfTheSourceDoesNotReach() throws Exception {
    files.write(ON_HOST.hostPath(), CONTENT);
    fetch(ON_HOST);

    Files.writeString(files.resolve(ON_HOST.hostPath()), "bad");

    assertThat(files.text(cache.verified(SHA))).contains(CONTENT);
    assertThat(cache.list()).containsExactly(SHA);
  }

  @Test
  void aCopyThatChangedOnDiskIsDroppedAndFetchedAnew() throws Exception {
    files.write(ON_HOST.hostPath(), CONTENT);
    fetch(ON_HOST);
    files.write(FOLDER + "/" + SHA, "abd");

    assertThatThrownBy(() -> cache.verified(SHA)).hasMessageContaining("has changed");

    fetch(ON_HOST);
    assertThat(files.text(cache.verified(SHA))).contains(CONTENT);
  }

  @ParameterizedTest
  @CsvSource({
    "abd,ChecksumMismatch",
    "ab,ChecksumMismatch",
    "'',ChecksumMismatch",
    "abcd,PackageTooLarge"
  })
  void refusesAFileThatIsNotThePackage(String content, String reason) throws Exception {
    files.write(ON_HOST.hostPath(), content);

    assertThat(refusal(ON_HOST).reason()).isEqualTo(reason);
  }

  @Test
  void aHostPathStaysTextAndInsideTheHost(@TempDir Path outside) throws Exception {
    Path foreign = Files.writeString(outside.resolve("$(x)\n.run"), CONTENT);

    Blocker blocker = refusal(new Source("/../../.." + foreign, "", "", SHA));

    assertThat(blocker.reason()).isEqualTo("PackageMissing");
    assertThat(blocker.message()).contains("$(x)\\n.run").doesNotContain("\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "../agent.json",
        "BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD"
      })
  void aChecksumIsNeverAPath(String sha256) {
    assertThatThrownBy(() -> cache.request(new Source("/opt/x", "", "", sha256)))
        .hasMessageContaining("64 hexadecimal digits");
  }

  @Test
  void takesAPackageFromAFetchPodOnlyOnceItIsWhole() throws Exception {
    String incoming = Names.INCOMING + "/" + SHA;
    files.write(incoming, "ab");
    cache.keepOnly(List.of(IN_IMAGE));
    awaitCopy();
    assertThat(cache.list()).isEmpty();

    files.write(incoming, CONTENT);
    cache.keepOnly(List.of(IN_IMAGE));
    awaitCopy();
    cache.keepOnly(List.of(IN_IMAGE));

    assertThat(cache.list()).containsExactly(SHA);
    assertThat(files.list(Names.INCOMING)).isEmpty();
  }

  @Test
  void dropsWhatIsNotWantedButGivesAFetchPodAnHour() throws Exception {
    files.write(FOLDER + "/" + SHA, CONTENT);
    files.write(FOLDER + "/" + SHA + ".draft", "a");
    files.write(Names.INCOMING + "/" + SHA, CONTENT);

    cache.keepOnly(List.of());
    assertThat(files.list(FOLDER)).isEmpty();
    assertThat(files.list(Names.INCOMING)).containsExactly(SHA);

    now = now.plus(Duration.ofHours(2));
    cache.keepOnly(List.of());
    assertThat(files.list(Names.INCOMING)).isEmpty();
  }

  @Test
  void followsARedirectToAnotherServerWithItsQuery() throws Exception {
    String mirror = serve(200, 3, CONTENT, "");

    fetch(url("http://" + serve(302, -1, "", "http://" + mirror + "/b?key=%2F") + "/a?key=1"));

    assertThat(requests).containsExactly("/a?key=1", "/b?key=%2F");
    assertThat(files.text(cache.verified(SHA))).contains(CONTENT);
  }

  @ParameterizedTest
  @CsvSource({
    "401,-1,'','',DownloadFailed,status 401",
    "200,3,ab,'',DownloadFailed,Cannot download",
    "200,3,abd,'',ChecksumMismatch,not " + SHA,
    "200,4,abcd,'',PackageTooLarge,larger than 3 bytes",
    "200,0,abcd,'',PackageTooLarge,larger than 3 bytes",
    "302,-1,'',/again?key=hush,DownloadFailed,more than 5 times",
    "302,-1,'',file:///hush,BadSource,no http or https URL",
    "302,-1,'',/hush hush,DownloadFailed,Cannot download"
  })
  void aFailedDownloadNamesItsCauseAndNoSecret(
      int status, int announced, String body, String location, String reason, String words)
      throws Exception {
    String server = serve(status, announced, body, location);

    Blocker blocker =
        refusal(url("http://hush:hush@" + server + "/hush/driver.run;hush?key=hush#hush"));

    assertThat(blocker.reason()).isEqualTo(reason);
    assertThat(blocker.message()).contains(words).doesNotContain("hush");
  }

  @ParameterizedTest
  @CsvSource({
    "file:///hush,BadSource",
    "http://me:hush hush@127.0.0.1/a,BadSource",
    "http://me:hush@127.0.0.1:99999/a,DownloadFailed"
  })
  void aBadUrlIsNotRepeated(String url, String reason) throws Exception {
    Blocker blocker = refusal(url(url));

    assertThat(blocker.reason()).isEqualTo(reason);
    assertThat(blocker.message()).doesNotContain("hush");
  }

  @Test
  void aFailingServerIsAskedAgainOnlyAfterAPause() throws Exception {
    Source source = url("http://" + serve(503, -1, "", "") + "/a");
    refusal(source);
    assertThat(copies.tryAcquire(100, TimeUnit.MILLISECONDS)).isFalse();

    now = now.plusSeconds(2);
    assertThatThrownBy(() -> cache.request(source)).hasMessageContaining("status 503");
    awaitCopy();

    assertThat(requests).hasSize(2);
  }

  private static Source url(String url) {
    return new Source("", url, "", SHA);
  }

  private void fetch(Source source) throws Exception {
    assertThat(cache.request(source)).isFalse();
    awaitCopy();
    assertThat(cache.request(source)).isTrue();
  }

  private Blocker refusal(Source source) throws Exception {
    assertThat(cache.request(source)).isFalse();
    awaitCopy();
    BlockedException refusal =
        catchThrowableOfType(BlockedException.class, () -> cache.request(source));
    assertThat(refusal).hasNoCause();
    assertThat(files.list(FOLDER)).isEmpty();
    return BlockedException.blocker(refusal);
  }

  private void awaitCopy() throws InterruptedException {
    assertThat(copies.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
  }

  /** An announced length of 0 means chunks, and -1 no body. */
  private String serve(int status, int announced, String body, String location) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange.getRequestURI().toString());
          exchange.getResponseHeaders().add("Location", location);
          exchange.sendResponseHeaders(status, announced);
          try (OutputStream output = exchange.getResponseBody()) {
            if (!body.isEmpty()) {
              output.write(body.getBytes(UTF_8));
              output.flush();
            }
          }
        });
    server.start();
    servers.add(server);
    return "127.0.0.1:" + server.getAddress().getPort();
  }
}
