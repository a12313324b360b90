package io.npukit.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.e2e.metrics.FreePort;
import io.npukit.e2e.volcano.Waits;
import io.npukit.operator.api.Component;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The ports of an operator that runs outside a cluster. */
class ListenersIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.apiServerAlone();

  @Test
  void noneIsOpenUnlessAskedForWhateverTheClusterWants() throws IOException {
    rig.applyCluster("{runtime: {integration: RuntimeClass}, webhook: {enabled: true}}");
    rig.operator().start();

    assertThat(new Deployed(rig).awaitComponent("webhook", Component.State.FAILED).message())
        .contains("without -webhookAddress");
    assertThat(listeners()).isEmpty();
    assertThat(rig.api().find(Deployed.WEBHOOK)).isEmpty();
  }

  @Test
  void theProbesAreAliveAtOnceAndReadyOnlyOnceTheApiServerHasAnswered() throws IOException {
    int port = FreePort.find();
    rig.plane().pauseApiServer();
    try {
      rig.operator().start("-healthAddress=127.0.0.1:" + port);
      Waits.atMost(OperatorRig.PATIENCE)
          .until(() -> rig.operator().process().output().contains("probes on port " + port));

      assertThat(status(port, "/healthz")).isEqualTo(200);
      assertThat(status(port, "/readyz")).isEqualTo(503);
    } finally {
      rig.plane().resumeApiServer();
    }

    rig.await("the operator to be ready", () -> status(port, "/readyz") == 200);
    // The kernel writes 127.0.0.1 backwards, and perhaps at the end of an IPv6 address.
    assertThat(listeners()).singleElement().asString().endsWith("0100007F:%04X".formatted(port));
  }

  private static int status(int port, String path) {
    HttpRequest get = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
    return Api.unchecked(() -> HttpClient.newHttpClient().send(get, BodyHandlers.discarding()))
        .statusCode();
  }

  /** Returns the addresses on which the operator listens, as the kernel's tables have them. */
  private static List<String> listeners() throws IOException {
    Path process = Path.of("/proc/" + rig.operator().process().pid());
    Set<String> open = new HashSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(process.resolve("fd"))) {
      for (Path file : files) {
        try {
          open.add(Files.readSymbolicLink(file).toString());
        } catch (NoSuchFileException e) {
          // It has just been closed.
        }
      }
    }
    List<String> rows = new ArrayList<>();
    for (Path table : List.of(process.resolve("net/tcp"), process.resolve("net/tcp6"))) {
      rows.addAll(Files.exists(table) ? Files.readAllLines(table) : List.of());
    }
    return rows.stream()
        .map(row -> row.strip().split("\\s+"))
        .filter(row -> row[3].equals("0A") && open.contains("socket:[" + row[9] + "]"))
        .map(row -> row[1])
        .toList();
  }
}
