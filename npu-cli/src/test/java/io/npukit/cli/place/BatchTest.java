package io.npukit.cli.place;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.allocator.Policy;
import io.npukit.cli.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchTest {
  private static final String GOOD = "{\"machine\":\"910-8\",\"free\":[0,1,2,5],\"request\":2}";
  private static final String CHIPS = "{\"chips\":[0,1]}";

  @Test
  void theVendorPolicyAnswersEveryPlacementCaseAsItStands() throws IOException {
    List<JsonElement> cases =
        JsonParser.parseString(
                Files.readString(
                    Path.of("../npu-allocator/src/test/resources/placement-cases.json")))
            .getAsJsonArray()
            .asList();
    String input = cases.stream().map(JsonElement::toString).collect(joining("\n"));

    Run run = Run.of(input.getBytes(UTF_8), "place --batch --policy vendor");

    List<JsonObject> answers = run.out().lines().map(BatchTest::object).toList();
    assertThat(run.status()).isZero();
    assertThat(answers).hasSize(60).hasSameSizeAs(cases);
    for (int i = 0; i < cases.size(); i++) {
      JsonObject expected = cases.get(i).getAsJsonObject();
      assertThat(answers.get(i).keySet())
          .containsExactly(expected.has("refused") ? "refused" : "chips");
      if (!expected.has("refused")) {
        assertThat(expected.getAsJsonArray("acceptable")).contains(answers.get(i).get("chips"));
      }
    }
  }

  static Stream<Arguments> badLines() {
    return Stream.of(
        Arguments.of("nonsense", "not valid JSON"),
        Arguments.of("[" + GOOD + "]", "one JSON object"),
        Arguments.of(GOOD + ",", "not valid JSON near column"),
        Arguments.of(GOOD + GOOD, "not valid JSON"),
        Arguments.of(GOOD.substring(0, 20), "not valid JSON"),
        Arguments.of("{}", "'machine' is missing"),
        Arguments.of(GOOD.replace("free", "idle"), "'free' is missing"),
        Arguments.of(GOOD.replace("request", "count"), "'request' is missing"),
        Arguments.of(GOOD.replace("}", ",\"Request\":1}"), "twice"),
        Arguments.of(GOOD.replace("910-8", "\\n\\\"911"), "A3-16"),
        Arguments.of(GOOD.replace("\"910-8\"", "null"), "must be a string"),
        Arguments.of(GOOD.replace("5]", "8]"), "8"),
        Arguments.of(GOOD.replace("5]", "-1]"), "0 to 255"),
        Arguments.of(GOOD.replace("5]", "[5]]"), "array of physical IDs"),
        Arguments.of(GOOD.replace(":2}", ":\"2\"}"), "whole number"),
        Arguments.of(GOOD.replace(":2}", ":2.5}"), "2.5"),
        Arguments.of(GOOD.replace(":2}", ":4294967298}"), "too large"),
        Arguments.of(GOOD.replace(":2}", ":1e999999999}"), "too large"),
        Arguments.of(GOOD.replace(":2}", ":1e-999999999}"), "fraction"),
        Arguments.of(GOOD.replace(":2}", ":0}"), "1 chip or more"),
        Arguments.of("{\"other\":" + "[".repeat(10_000), "deeper than 64"),
        Arguments.of("{\"other\":\"" + "x".repeat(Lines.LONGEST) + "\"}", "characters"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("badLines")
  void aBadLineIsNamedByItsNumberAndTheRestGoOn(String line, String cause) {
    Run run = Run.of((GOOD + "\r\n\r\n" + line + "\r\n" + GOOD).getBytes(UTF_8), "place --batch");

    List<String> answers = run.out().lines().toList();
    assertThat(answers).hasSize(3).startsWith(CHIPS).endsWith(CHIPS);
    assertThat(object(answers.get(1)).get("error").getAsString())
        .startsWith("line 3: ")
        .contains(cause);
    assertThat(run.status()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileAsPeopleSaveItReadsLikeACleanOne(String charset) throws IOException {
    String text =
        "\uFEFF"
            + GOOD
            + "\r\n \t\r\n\uFEFF"
            + GOOD.toUpperCase(Locale.ROOT)
            + " \r"
            + "{\"note\":{\"request\":\"é\"}, \"request\": 2.0, \"free\": [5, 2, 1, 0, 0], \"machine\": \" 910-8\"}\n\n";

    assertThat(Run.of(text.getBytes(charset), "place --batch"))
        .isEqualTo(new Run(0, (CHIPS + "\n").repeat(3), ""));
  }

  @Test
  void noInputGetsNoAnswer() {
    assertThat(Run.of("place --batch")).isEqualTo(new Run(0, "", ""));
  }

  @Test
  void eachLineIsAnsweredBeforeTheNextArrives() throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ExecutorService thread = Executors.newSingleThreadExecutor();
    PipedOutputStream questions = new PipedOutputStream();
    InputStream in = new PipedInputStream(questions);
    Future<Long> errors = thread.submit(() -> Batch.answer(in, out, Policy.compact()));
    try (questions) {
      questions.write((GOOD + "\n").getBytes(UTF_8));
      questions.flush();

      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> out.toString(UTF_8), (CHIPS + "\n")::equals);
    } finally {
      thread.shutdown();
    }
    assertThat(errors.get()).isZero();
  }

  @Test
  void everyMangledLineGetsExactlyOneWellFormedAnswer() {
    Random random = new Random(7);
    String alphabet = "{}[]\",:.-e0123456789\\ux \0";
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      StringBuilder line = new StringBuilder(GOOD);
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = 1 + random.nextInt(line.length() - 1);
        line.replace(
            at, at + random.nextInt(2), "" + alphabet.charAt(random.nextInt(alphabet.length())));
      }
      lines.add(line.toString());
    }

    Run run = Run.of(String.join("\n", lines).getBytes(UTF_8), "place --batch");

    assertThat(run.out().lines().flatMap(line -> object(line).keySet().stream()))
        .hasSize(5000)
        .containsOnly("chips", "refused", "error");
  }

  private static JsonObject object(String line) {
    return JsonParser.parseString(line).getAsJsonObject();
  }
}
