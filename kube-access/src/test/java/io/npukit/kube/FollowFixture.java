package io.npukit.kube;

import com.google.gson.JsonObject;
import com.sun.net.httpserver.HttpExchange;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;

/** A server with one object and rights that a test can change, and a listener that takes notes. */
abstract class FollowFixture extends Fixture {
  static final String PODS = "/api/v1/pods";
  static final Duration OFTEN = Duration.ofMillis(10);
  static final Duration PATIENT = Duration.ofMinutes(1);

  /** The status with which to refuse each of the verbs get, list and watch. */
  final Map<String, Integer> refusals = new ConcurrentHashMap<>();

  final AtomicInteger version = new AtomicInteger(1);
  final List<String> calls = new CopyOnWriteArrayList<>();

  class Notes implements Watch.Listener {
    @Override
    public void listed(List<JsonObject> objects) {
      calls.add(
          "listed "
              + objects.stream()
                  .map(object -> Json.text(object, "metadata", "resourceVersion").orElseThrow())
                  .toList());
    }

    @Override
    public void changed(JsonObject object) {
      calls.add("changed");
    }

    @Override
    public void deleted(JsonObject object) {
      calls.add("deleted");
    }

    @Override
    public void polling() {
      calls.add("polling");
    }

    @Override
    public void failed(KubeException failure) {
      calls.add("failed " + failure.status().orElse(0));
    }
  }

  @BeforeEach
  void serveOneObject() {
    server.handler = this::answer;
  }

  void answer(FakeServer.Seen request, HttpExchange exchange) throws Exception {
    String verb = verbOf(request);
    String metadata = "\"metadata\":{\"resourceVersion\":\"" + version.get() + "\"}";
    Integer refusal = refusals.get(verb);
    if (refusal != null) {
      FakeServer.reply(exchange, refusal, "{}");
    } else if (verb.equals("watch")) {
      FakeServer.reply(exchange, 200, "\n");
      server.hang();
    } else if (verb.equals("list")) {
      FakeServer.reply(exchange, 200, "{" + metadata + ",\"items\":[{" + metadata + "}]}");
    } else {
      FakeServer.reply(exchange, 200, "{" + metadata + "}");
    }
  }

  Watch follow(Duration period) throws Exception {
    connectAsPod();
    return client.follow(PODS, period, new Notes());
  }

  Watch followOne(Duration period) throws Exception {
    connectAsPod();
    return client.followOne(PODS, "a", period, new Notes());
  }

  List<String> verbs() {
    return server.seen.stream().map(FollowFixture::verbOf).toList();
  }

  long count(String verb) {
    return verbs().stream().filter(verb::equals).count();
  }

  void awaitCall(String call) {
    patiently().until(() -> calls.contains(call));
  }

  static String verbOf(FakeServer.Seen request) {
    if (request.isWatch()) {
      return "watch";
    }
    return request.uri().getPath().equals(PODS) ? "list" : "get";
  }
}
