package io.npukit.benchmarks.extender;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.OwnLauncher;
import io.npukit.benchmarks.support.Samples;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** One run of the packaged extender, called as kube-scheduler calls it. Not thread-safe. */
final class Measurement {
  /** Calls of one kind, each from before its first byte until after the answer's last. */
  record Series(Samples times, Duration cpu) {}

  record Figures(
      int fitting,
      Duration start,
      Duration first,
      Series filter,
      Series filterWithInit,
      Series prioritize,
      long residentBytes) {}

  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final int WRITERS = 8;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final List<String> names;
  private final List<String> fitting = new ArrayList<>();
  private final PluginProcess extender;
  private final Duration start;
  private final String address;

  /** Fills the cluster, and starts the extender. */
  Measurement(int size, Cleanup cleanup) throws Exception {
    Path launcher = OwnLauncher.built("examples/extender/target/npu-extender/bin/npu-extender");
    names = IntStream.range(0, size).mapToObj(Population::nameOf).toList();
    ControlPlane plane = cleanup.open(ControlPlane::startApiServerAlone);
    plane.kubectl("create", "serviceaccount", "default");
    populate(plane, cleanup);
    List<String> command =
        List.of(launcher.toString(), "-port=0", "-kubeConfig=" + plane.kubeconfig());
    long began = System.nanoTime();
    extender = cleanup.open(() -> PluginProcess.start(command, Map.of()));
    String line = extender.awaitLine("Serving the scheduler on port", PATIENCE);
    address = "http://127.0.0.1:" + line.substring(line.lastIndexOf(' ') + 1);
    extender.awaitLine("Ready.", PATIENCE);
    start = Duration.ofNanos(System.nanoTime() - began);
  }

  Figures run(int calls) throws IOException, InterruptedException {
    HttpRequest filter = request("/filter", names, List.of());
    HttpRequest withInit = request("/filter", names, List.of(Population.container("init", 4)));
    long began = System.nanoTime();
    byte[] answer = send(filter);
    Duration first = Duration.ofNanos(System.nanoTime() - began);
    check(answer);
    check(send(withInit));
    return new Figures(
        fitting.size(),
        start,
        first,
        time(filter, calls),
        time(withInit, calls),
        time(request("/prioritize", fitting, List.of()), calls),
        extender.residentBytes());
  }

  private void populate(ControlPlane plane, Cleanup cleanup) throws Exception {
    Credentials admin =
        Credentials.ofAdmin(Optional.of(plane.kubeconfig()), Map.of()).orElseThrow();
    Population population = new Population(cleanup.open(() -> KubeClient.connect(admin)));
    ExecutorService writers = Executors.newFixedThreadPool(WRITERS);
    cleanup.<AutoCloseable>open(() -> writers::shutdownNow);
    List<Future<Boolean>> added =
        IntStream.range(0, names.size())
            .mapToObj(node -> writers.submit(() -> population.add(node)))
            .toList();
    for (int node = 0; node < names.size(); node++) {
      if (added.get(node).get()) {
        fitting.add(names.get(node));
      }
    }
  }

  /** It is always the same pod, since the call for another would wait for this one's binding. */
  private HttpRequest request(String verb, List<String> nodes, List<?> initContainers) {
    Map<String, ?> spec =
        Map.of(
            "initContainers",
            initContainers,
            "containers",
            List.of(Population.container("job", 4)));
    Map<String, ?> pod = Map.of("metadata", Map.of("uid", "measured"), "spec", spec);
    return HttpRequest.newBuilder(URI.create(address + verb))
        .header("Content-Type", "application/json")
        .timeout(PATIENCE)
        .POST(
            HttpRequest.BodyPublishers.ofString(
                new Gson().toJson(Map.of("Pod", pod, "NodeNames", nodes))))
        .build();
  }

  private Series time(HttpRequest request, int calls) throws IOException, InterruptedException {
    byte[] expected = send(request);
    for (int call = 1; call < calls; call++) {
      send(request);
    }
    List<Long> nanos = new ArrayList<>();
    Duration cpu = extender.cpuTime();
    for (int call = 0; call < calls; call++) {
      long began = System.nanoTime();
      byte[] answer = send(request);
      nanos.add(System.nanoTime() - began);
      if (!Arrays.equals(answer, expected)) {
        throw new IOException("the extender changed its answer on an idle cluster");
      }
    }
    return new Series(new Samples(nanos), extender.cpuTime().minus(cpu));
  }

  private byte[] send(HttpRequest request) throws IOException, InterruptedException {
    HttpResponse<byte[]> response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
    if (response.statusCode() != 200) {
      throw new IOException("the extender answered with status " + response.statusCode());
    }
    return response.body();
  }

  private void check(byte[] answer) throws IOException {
    JsonElement parsed = JsonParser.parseString(new String(answer, StandardCharsets.UTF_8));
    if (!new Gson().toJsonTree(fitting).equals(parsed.getAsJsonObject().get("NodeNames"))) {
      throw new IOException("the extender passed other nodes than those with a free ring");
    }
  }
}
