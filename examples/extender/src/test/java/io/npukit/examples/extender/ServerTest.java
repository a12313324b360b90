package io.npukit.examples.extender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.kube.KubeJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The protocol, over HTTP. The members are spelt as kube-scheduler spells them. */
class ServerTest {
  private final Rig rig = new Rig(Model.RINGS).node("split", 0, 1, 4, 5).node("whole", 0, 1, 2, 3);
  private final AtomicReference<Optional<String>> trouble = new AtomicReference<>(Optional.empty());
  private final Turn turn = new Turn(Duration.ofHours(1));
  private final JsonObject pod = Model.RINGS.pod("job", "4");
  private Server server;

  private record Reply(int status, String body) {}

  @BeforeEach
  void start() throws IOException {
    server = Server.ofVerbs(0, new Verbs(rig.cluster, rig.binder, turn, trouble::get));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void namesAreAnsweredWithNamesAndAReasonForEachRefusal() throws IOException {
    assertThat(call("filter", "{Pod: %s, Nodes: null, NodeNames: [split, whole]}", pod))
        .isEqualTo(
            json(
                "{NodeNames: [whole], FailedAndUnresolvableNodes: {split: '%s'}}",
                Verdict.SCATTERED.reason()));
  }

  @Test
  void wholeNodesComeBackWhole() throws IOException {
    String whole = "{metadata: {name: whole, generation: 9007199254740993}, spec: {x: null}}";

    JsonElement answer =
        call(
            "filter",
            "{Pod: %s, Nodes: {metadata: {}, items: [{metadata: {name: split}}, %s]}, NodeNames: null}",
            pod,
            whole);

    assertThat(KubeJson.at(answer, "Nodes", "items").toString())
        .isEqualTo(json("[%s]", whole).toString());
    assertThat(KubeJson.texts(answer, "FailedAndUnresolvableNodes")).containsOnlyKeys("split");
  }

  @Test
  void scoresComeForEveryNode() throws IOException {
    assertThat(call("prioritize", "{Pod: %s, NodeNames: [split, whole]}", pod))
        .isEqualTo(json("[{Host: split, Score: 0}, {Host: whole, Score: 10}]"));
  }

  @Test
  void untilItIsReadyOnlyPodsWithoutNpusPass() throws IOException {
    trouble.set(Optional.of("No list."));
    rig.api.put(pod);

    assertThat(call("filter", "{Pod: %s, NodeNames: [whole]}", pod))
        .isEqualTo(json("{Error: 'No list.'}"));
    assertThat(bind("job")).isEqualTo(json("{Error: 'No list.'}"));
    assertThat(call("filter", "{Pod: {spec: {containers: [{}]}}, NodeNames: [any]}"))
        .isEqualTo(json("{NodeNames: [any], FailedAndUnresolvableNodes: {}}"));
  }

  @Test
  void aRefusalThatWillPassIsAnErrorSoThatTheSchedulerRetries() throws IOException {
    rig.end("holder-split");

    assertThat(KubeJson.text(call("filter", "{Pod: %s, NodeNames: [split]}", pod), "Error"))
        .contains("just now");
  }

  @Test
  void aPodThatHasPreemptedWaitsInTheCallForItsNodesReport() throws Exception {
    rig.end("holder-split");
    pod.add("status", json("{nominatedNodeName: split}"));
    FutureTask<JsonElement> answer =
        new FutureTask<>(() -> call("filter", "{Pod: %s, NodeNames: [split]}", pod));
    new Thread(answer).start();
    awaitThreadIn(frame -> frame.getMethodName().equals("awaitNominatedNode"));

    rig.publish("split", rig.model.chips());

    assertThat(answer.get())
        .isEqualTo(json("{NodeNames: [split], FailedAndUnresolvableNodes: {}}"));
  }

  @Test
  void theNextPodIsFilteredOnceTheLastIsCountedOnItsNode() throws Exception {
    call("filter", "{Pod: %s, NodeNames: [whole]}", rig.api.put(pod));
    FutureTask<JsonElement> next =
        new FutureTask<>(
            () -> call("filter", "{Pod: %s, NodeNames: [whole]}", Model.RINGS.pod("next", "4")));
    new Thread(next).start();
    awaitThreadIn(frame -> frame.getClassName().equals(Turn.class.getName()));

    assertThat(bind("job")).isEqualTo(json("{Error: ''}"));

    assertThat(KubeJson.texts(next.get(1, TimeUnit.MINUTES), "FailedAndUnresolvableNodes"))
        .containsEntry("whole", Verdict.TOO_FEW.reason());
  }

  @ParameterizedTest
  @CsvSource({
    "NodeNameToMetaVictims, '{UID: %s}'",
    "NodeNameToVictims, '{metadata: {uid: %s}}'",
  })
  void preemptionGoesAheadOnlyWhereTheVictimsLeaveALegalSet(String member, String victim)
      throws IOException {
    rig.node("useless", 0, 4).bind("small", "1", "useless");
    rig.serve("small", 1);

    JsonElement answer =
        call(
            "preempt",
            "{Pod: %s, %s: {split: {Pods: [%s], NumPDBViolations: 1}, useless: {Pods: [%s]}}}",
            pod,
            member,
            victim.formatted("holder-split"),
            victim.formatted("small"));

    assertThat(answer)
        .isEqualTo(
            json(
                "{NodeNameToMetaVictims: {split: {Pods: [{UID: holder-split}], NumPDBViolations: 1}}}"));
  }

  @Test
  void aNameThatIsNoNameReachesNeitherAPathNorTheLog() throws IOException {
    assertThat(KubeJson.text(bind("../nodes"), "Error")).contains("needs a valid");
  }

  @Test
  void whatIsNoCallIsRefused() throws IOException {
    assertThat(send(server, "filter", null, null).status()).isEqualTo(405);
    assertThat(send(server, "filter", "text/plain", "{}").status()).isEqualTo(415);
    assertThat(send(server, "readyz", null, null).status()).isEqualTo(404);
    for (String body : List.of("", "[]", "{\"NodeNames\": [[]]}", "{\"Pod\": " + "[".repeat(999))) {
      assertThat(send(server, "filter", "application/json", body).status()).as(body).isEqualTo(400);
    }
  }

  @Test
  void aCallOverALimitIsRefusedWhileManyLargeNodesAreNot() throws IOException {
    String names = "{\"NodeNames\": [" + "\"a\",".repeat(Call.MAX_NODES) + "\"a\"]}";
    String half = "\"" + "x".repeat((int) Call.MAX_MEMBER_BYTES / 2) + "\"";
    String three = "[%1$s, %1$s, %1$s]".formatted(half);

    assertThat(send(server, "filter", "application/json", names).status()).isEqualTo(413);
    assertThatThrownBy(() -> read("{\"Pod\": " + three + "}"))
        .isInstanceOf(Call.TooLargeException.class);
    assertThat(read("{\"Nodes\": {\"items\": " + three + "}}").nodeNames()).hasSize(3);
  }

  @Test
  void theProbesPortSaysWhyItIsNotReadyAndTakesNoCalls() throws IOException {
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (Server probes = Server.ofProbes(address, trouble::get)) {
      assertThat(send(probes, "readyz", null, null).status()).isEqualTo(200);
      trouble.set(Optional.of("No list."));
      assertThat(send(probes, "readyz", null, null)).isEqualTo(new Reply(503, "No list.\n"));
      assertThat(send(probes, "healthz", null, null).status()).isEqualTo(200);
      assertThat(send(probes, "bind", "application/json", "{}").status()).isEqualTo(404);
    }
  }

  private static Call read(String body) throws IOException {
    return Call.read(new ByteArrayInputStream(body.getBytes(UTF_8)));
  }

  private JsonElement bind(String name) throws IOException {
    return call("bind", "{PodName: '%1$s', PodNamespace: team, PodUID: '%1$s', Node: whole}", name);
  }

  private JsonElement call(String verb, String pattern, Object... values) throws IOException {
    Reply reply = send(server, verb, "application/json", json(pattern, values).toString());
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    return JsonParser.parseString(reply.body());
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
  private static JsonElement json(String pattern, Object... values) {
    return JsonParser.parseString(String.format(pattern, values));
  }

  private static Reply send(Server to, String path, String type, String body) throws IOException {
    URI address = URI.create("http://127.0.0.1:" + to.port() + "/" + path);
    HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection();
    if (body != null) {
      connection.setRequestProperty("Content-Type", type);
      connection.setDoOutput(true);
      connection.getOutputStream().write(body.getBytes(UTF_8));
    }
    int status = connection.getResponseCode();
    try (InputStream in =
        status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
      return new Reply(status, new String(in.readAllBytes(), UTF_8));
    }
  }

  private static void awaitThreadIn(Predicate<StackTraceElement> place) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> Thread.getAllStackTraces().values().stream().flatMap(Stream::of).anyMatch(place));
  }
}
