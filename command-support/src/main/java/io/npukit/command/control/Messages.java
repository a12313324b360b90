package io.npukit.command.control;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;

/** Turns messages into single lines of ASCII JSON that carry their version, and back. Pure. */
public final class Messages {
  /** Rises when a field goes or changes its meaning; a new field does not raise it. */
  public static final int VERSION = 1;

  private static final Gson GSON =
      new GsonBuilder().disableHtmlEscaping().setStrictness(Strictness.STRICT).create();

  private record Refusal(String refused) {}

  private Messages() {}

  /** Returns the line for an {@link Order}, an {@link Answer} or a {@link Status}. */
  public static String write(Record message) {
    JsonObject line = new JsonObject();
    line.addProperty("version", VERSION);
    GSON.toJsonTree(message).getAsJsonObject().asMap().forEach(line::add);
    StringBuilder ascii = new StringBuilder();
    GSON.toJson(line)
        .chars()
        .forEach(c -> ascii.append(c <= '~' ? Character.toString(c) : "\\u%04x".formatted(c)));
    return ascii.toString();
  }

  /** Returns the line that makes {@link #read} throw this reason. */
  public static String refusal(String reason) {
    return write(new Refusal(reason));
  }

  /**
   * Reads a line.
   *
   * @throws RefusedException if it is a refusal, of another version, or no such message
   */
  public static <T extends Record> T read(String line, Class<T> type) throws RefusedException {
    try {
      JsonObject message = GSON.fromJson(line, JsonObject.class);
      if (message == null) {
        throw new JsonParseException("The line is empty");
      }
      if (!new JsonPrimitive(VERSION).equals(message.get("version"))) {
        throw new RefusedException(
            "The command and the plugin speak different versions of the control protocol. Use the"
                + " npukit that came with the plugin.");
      }
      JsonElement refused = message.get("refused");
      if (refused != null) {
        throw new RefusedException(refused.getAsString());
      }
      return GSON.fromJson(message, type);
    } catch (RuntimeException e) {
      // Gson wraps the complaint of a record's constructor in a bare RuntimeException.
      throw new RefusedException(
          "The line is no message of the control protocol. Use the npukit that came with the"
              + " plugin.",
          e);
    }
  }
}
