package io.npukit.cli.place;

import static io.npukit.cli.place.BadQuestionException.quote;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.npukit.allocator.ChipSet;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a question from one JSON object. Keys may be in any letter case; others are ignored. */
final class JsonQuestion {
  private static final String FORM = "{\"machine\":\"910-8\",\"free\":[0,1,2,5],\"request\":2}";
  private static final int DEEPEST_NESTING = 64;
  private static final int LONGEST_NUMBER = 20;

  private @Nullable String machine;
  private @Nullable ChipSet free;
  private @Nullable Integer request;

  private JsonQuestion() {}

  static Question parse(String line) throws BadQuestionException {
    JsonQuestion parts = new JsonQuestion();
    try (JsonReader json = new JsonReader(new StringReader(line))) {
      json.setStrictness(Strictness.STRICT);
      json.setNestingLimit(DEEPEST_NESTING);
      expect(json, JsonToken.BEGIN_OBJECT, "The line must be one JSON object");
      json.beginObject();
      while (json.hasNext()) {
        parts.read(json.nextName().toLowerCase(Locale.ROOT), json);
      }
      json.endObject();
      expect(json, JsonToken.END_DOCUMENT, "The line must end after its object");
    } catch (IOException e) {
      throw new BadQuestionException(malformed(String.valueOf(e.getMessage())), e);
    }
    return Question.of(
        required("machine", parts.machine),
        Optional.of(required("free", parts.free)),
        required("request", parts.request));
  }

  private void read(String key, JsonReader json) throws IOException, BadQuestionException {
    switch (key) {
      case "machine" -> {
        once(key, machine);
        expect(json, JsonToken.STRING, "'machine' must be a string");
        machine = json.nextString();
      }
      case "free" -> {
        once(key, free);
        free = chips(json);
      }
      case "request" -> {
        once(key, request);
        request = wholeNumber(json, "'request' must be a whole number");
      }
      default -> json.skipValue();
    }
  }

  private static ChipSet chips(JsonReader json) throws IOException, BadQuestionException {
    String rule = "'free' must be an array of physical IDs";
    expect(json, JsonToken.BEGIN_ARRAY, rule);
    json.beginArray();
    ChipSet chips = ChipSet.of();
    while (json.hasNext()) {
      try {
        chips = chips.union(ChipSet.of(wholeNumber(json, rule)));
      } catch (IllegalArgumentException e) {
        throw new BadQuestionException("In 'free': " + e.getMessage() + ".", e);
      }
    }
    json.endArray();
    return chips;
  }

  /** Takes 2.0 too, which is how some languages write every number. */
  private static int wholeNumber(JsonReader json, String rule)
      throws IOException, BadQuestionException {
    expect(json, JsonToken.NUMBER, rule);
    String text = json.nextString();
    try {
      if (text.length() > LONGEST_NUMBER) {
        throw new ArithmeticException("too long");
      }
      return new BigDecimal(text).intValueExact();
    } catch (ArithmeticException | NumberFormatException e) {
      throw new BadQuestionException(
          rule + ", and " + quote(text) + " has a fraction or is too large.", e);
    }
  }

  private static void expect(JsonReader json, JsonToken token, String rule)
      throws IOException, BadQuestionException {
    if (json.peek() != token) {
      throw new BadQuestionException(rule + ", as in " + FORM + ".");
    }
  }

  private static void once(String key, @Nullable Object earlier) throws BadQuestionException {
    if (earlier != null) {
      throw new BadQuestionException("'" + key + "' is given twice. Keep one.");
    }
  }

  private static <T> T required(String key, @Nullable T value) throws BadQuestionException {
    if (value == null) {
      throw new BadQuestionException("'" + key + "' is missing. Write lines like " + FORM + ".");
    }
    return value;
  }

  /** Gson's own words are advice to programmers, and its line is always 1. */
  private static String malformed(String complaint) {
    if (complaint.startsWith("Nesting limit")) {
      return "It nests deeper than " + DEEPEST_NESTING + " levels. Leave out the other keys.";
    }
    Matcher column = Pattern.compile(" column ([0-9]+)").matcher(complaint);
    return "It is not valid JSON"
        + (column.find() ? " near column " + column.group(1) : "")
        + ". Write one whole object a line, like "
        + FORM
        + ".";
  }
}
