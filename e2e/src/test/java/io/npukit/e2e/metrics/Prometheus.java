package io.npukit.e2e.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.npukit.e2e.Checkout;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.cluster.ClusterPrograms;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A real Prometheus with our rules, which scrapes ports on loopback once a second. */
public final class Prometheus implements AutoCloseable {
  public static final Path DEPLOY = Checkout.ROOT.resolve("deploy");
  static final Path RULES = DEPLOY.resolve("prometheus/npukit-rules.yaml");

  private final HttpClient client = HttpClient.newHttpClient();
  private final int port = FreePort.find();
  private final PluginProcess process;

  public Prometheus(Path folder, int... targets) throws Exception {
    String configuration =
        """
        global: {scrape_interval: 1s, evaluation_interval: 1s}
        rule_files: ["%s"]
        scrape_configs: [{job_name: npu, static_configs: [{targets: [%s]}]}]
        """
            .formatted(
                RULES,
                IntStream.of(targets)
                    .mapToObj(target -> "'127.0.0.1:" + target + "'")
                    .collect(Collectors.joining(",")));
    process =
        PluginProcess.start(
            List.of(
                ClusterPrograms.fromEnvironment().find("prometheus").toString(),
                "--config.file="
                    + Files.writeString(folder.resolve("prometheus.yaml"), configuration),
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=127.0.0.1:" + port),
            Map.of());
    try {
      process.awaitLine("Server is ready", Rig.PATIENCE);
    } catch (Exception e) {
      process.close();
      throw e;
    }
  }

  /** Returns the values that a query gives now, but for NaN, which draws nothing. */
  public List<String> values(String query) throws IOException, InterruptedException {
    return get("query?query=" + URLEncoder.encode(query, UTF_8))
        .getAsJsonObject()
        .getAsJsonArray("result")
        .asList()
        .stream()
        .map(series -> series.getAsJsonObject().getAsJsonArray("value").get(1).getAsString())
        .filter(value -> !value.equals("NaN"))
        .toList();
  }

  /** Returns what Grafana's {@code label_values(selector, label)} gives. */
  public List<String> labelValues(String selector, String label)
      throws IOException, InterruptedException {
    return get("label/" + label + "/values?match%5B%5D=" + URLEncoder.encode(selector, UTF_8))
        .getAsJsonArray()
        .asList()
        .stream()
        .map(JsonElement::getAsString)
        .toList();
  }

  private JsonElement get(String path) throws IOException, InterruptedException {
    URI address = URI.create("http://127.0.0.1:" + port + "/api/v1/" + path);
    HttpResponse<String> answer =
        client.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return JsonParser.parseString(answer.body()).getAsJsonObject().get("data");
  }

  @Override
  public void close() {
    process.close();
  }
}
