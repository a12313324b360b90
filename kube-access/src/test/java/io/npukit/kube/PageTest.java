package io.npukit.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PageTest extends FollowFixture {
  private static final String START = "{\"metadata\":{\"resourceVersion\":\"1\"},\"items\":[";

  /** About 20 KiB and 2,000 values. */
  private static final String POD = "{\"name\":\"a\",\"bulk\":" + array("\"1234567\"", 2000) + "}";

  @Test
  void aFullNodesPodsTakeOneRequestAndAreTrimmedAsTheyArrive() throws Exception {
    CountDownLatch trimmed = new CountDownLatch(1);
    CompletableFuture<List<JsonObject>> listed = new CompletableFuture<>();
    server.handler =
        (request, exchange) -> {
          if (request.isWatch()) {
            server.hang();
          }
          FakeServer.reply(exchange, 200, START + POD + ",");
          trimmed.await();
          exchange.getResponseBody().write((copies(POD, 249) + "]}").getBytes(UTF_8));
        };
    connectAsPod();
    client.watch(
        PODS,
        new Notes() {
          @Override
          public JsonObject trim(JsonObject object) {
            trimmed.countDown();
            object.remove("bulk");
            return object;
          }

          @Override
          public void listed(List<JsonObject> objects) {
            listed.complete(objects);
          }
        });

    assertThat(listed.get(1, TimeUnit.MINUTES))
        .hasSize(250)
        .extracting(JsonObject::toString)
        .containsOnly("{\"name\":\"a\"}");
    assertThat(count("list")).isEqualTo(1);
  }

  @Test
  void aPolledObjectIsTrimmedToo() throws Exception {
    refusals.put("list", 403);
    connectAsPod();
    client.followOne(
        PODS,
        "a",
        LONG,
        new Notes() {
          @Override
          public JsonObject trim(JsonObject object) {
            object.getAsJsonObject("metadata").addProperty("resourceVersion", "trimmed");
            return object;
          }
        });
    patiently().until(() -> calls.size() == 2);
    assertThat(calls).containsExactly("polling", "listed [trimmed]");
  }

  @Test
  void nullItemsAreNoneAndTheMetadataMayComeLast() throws Exception {
    reply("{\"items\":null,\"other\":[1],\"metadata\":{\"continue\":\"a\"}}");
    Page page = read(object -> object);

    assertThat(page.items()).isEmpty();
    assertThat(Json.text(page.head(), "metadata", "continue")).contains("a");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "{\"secret\":1}",
        "{\"items\":{\"secret\":1}}",
        "{\"items\":[\"secret\"]}",
        "{\"items\":[{\"secret\":no}]}",
        "{\"items\":[{\"secret\":1}",
        "{\"items\":[],\"secret",
        "{\"items\":[]} secret"
      })
  void whatIsNoWholeListIsRefusedAndNeverQuoted(String body) throws Exception {
    assertThat(failureOf(body, object -> object))
        .hasMessageContaining("Cannot read the answer")
        .hasMessageNotContaining("secret")
        .returns(false, KubeException::isRetryable);
  }

  @Test
  void eachLimitOnTheHeapHolds() throws Exception {
    UnaryOperator<JsonObject> drop = object -> new JsonObject();
    List<String> messages = new ArrayList<>();
    for (String items :
        List.of(
            "{\"a\":\"" + "x".repeat(5 << 20) + "\"}",
            "{\"a\":" + array("0", 400_000) + "}",
            "{\"a\":" + "[".repeat(300) + "]".repeat(300) + "}",
            copies(POD, 900))) {
      messages.add(failureOf(START + items + "]}", drop).getMessage());
    }

    assertThat(messages)
        .zipSatisfy(
            List.of("an object is over 4 MiB", "an object has over 300000", "200 levels", "16 MiB"),
            (message, cause) -> assertThat(message).contains(cause));
    assertThat(failureOf(START + copies(POD, 250) + "]}", object -> object))
        .hasMessageContaining("it has over 300000 values");
  }

  @Test
  void aConnectionThatBreaksWithinAListMayWorkLater() throws Exception {
    server.handler =
        (request, exchange) -> {
          exchange.sendResponseHeaders(200, 1 << 20);
          exchange.getResponseBody().write((START + POD + ",{").getBytes(UTF_8));
          exchange.getResponseBody().flush();
        };

    assertThat(catchThrowableOfType(KubeException.class, () -> read(object -> object)))
        .returns(true, KubeException::isRetryable);
  }

  private void reply(String body) {
    server.handler = (request, exchange) -> FakeServer.reply(exchange, 200, body);
  }

  private KubeException failureOf(String body, UnaryOperator<JsonObject> trim) {
    reply(body);
    return catchThrowableOfType(KubeException.class, () -> read(trim));
  }

  private Page read(UnaryOperator<JsonObject> trim) throws Exception {
    mountToken("pod-token");
    Timing timing = Timing.standard();
    Session session = new Session(new LoginKeeper(find().orElseThrow(), timing.clock()), timing);
    try {
      return session.send(Request.get(PODS), PATIENT, unsent -> {}, sent -> sent.readPage(trim));
    } finally {
      session.close();
    }
  }

  private static String array(String value, int count) {
    return "[" + copies(value, count) + "]";
  }

  private static String copies(String value, int count) {
    return String.join(",", Collections.nCopies(count, value));
  }
}
