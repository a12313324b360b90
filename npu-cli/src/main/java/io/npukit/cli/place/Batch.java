package io.npukit.cli.place;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.npukit.allocator.Placement;
import io.npukit.allocator.Policy;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Answers each question as it arrives, so that another program can hold a conversation. */
final class Batch {
  private Batch() {}

  /** Writes one line for each line that is not blank, and returns how many were errors. */
  static long answer(InputStream in, OutputStream out, Policy policy) throws IOException {
    Lines lines = Lines.of(in);
    long errors = 0;
    for (Lines.Line line = lines.next(); line != null; line = lines.next()) {
      JsonObject answer = new JsonObject();
      try {
        add(answer, JsonQuestion.parse(line.text()).ask(policy));
      } catch (BadQuestionException e) {
        answer.addProperty("error", "line " + line.number() + ": " + e.getMessage());
        errors++;
      }
      out.write((answer + "\n").getBytes(UTF_8));
      out.flush();
    }
    return errors;
  }

  private static void add(JsonObject answer, Placement placement) {
    if (placement instanceof Placement.Placed placed) {
      JsonArray chips = new JsonArray();
      placed.chips().forEach(chips::add);
      answer.add("chips", chips);
    } else {
      answer.addProperty("refused", ((Placement.Refused) placement).message());
    }
  }
}
