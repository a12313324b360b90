package io.npukit.node.policy;

import static io.npukit.node.store.StateFile.field;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The stored form of a {@link Track}. Times are milliseconds since 1970, and spans are seconds. */
final class TrackFormat {
  private TrackFormat() {}

  static JsonObject encode(Track track) {
    JsonObject json = new JsonObject();
    json.addProperty("code", track.code().toString());
    json.addProperty("began", track.episode().began().toEpochMilli());
    track.episode().ended().ifPresent(time -> json.addProperty("ended", time.toEpochMilli()));
    json.addProperty("heard", track.episode().heard().name());
    json.addProperty("awaitsEvent", track.episode().awaitsEvent());
    json.addProperty("held", track.echo().held());
    json.addProperty("dropped", track.echo().dropped());
    JsonArray counted = new JsonArray();
    track.counted().forEach(time -> counted.add(time.toEpochMilli()));
    json.add("counted", counted);
    track.frequent().ifPresent(penalty -> json.add("frequent", encode(penalty)));
    track.lasting().ifPresent(penalty -> json.add("lasting", encode(penalty)));
    return json;
  }

  private static JsonObject encode(Penalty penalty) {
    JsonObject json = new JsonObject();
    json.addProperty("level", penalty.level().name());
    json.addProperty("reason", penalty.reason());
    penalty.linger().ifPresent(span -> json.addProperty("linger", span.toSeconds()));
    return json;
  }

  static Track decode(JsonObject json) {
    List<JsonElement> counted = field(json, "counted").getAsJsonArray().asList();
    if (counted.size() >= CustomizationFile.MOST_TIMES) {
      throw new IllegalArgumentException("a fault has more counts than any rule allows");
    }
    return new Track(
        FaultCode.parse(field(json, "code").getAsString()),
        new Episode(
            time(field(json, "began")),
            optional(json, "ended").map(TrackFormat::time),
            Episode.Heard.valueOf(field(json, "heard").getAsString()),
            flag(json, "awaitsEvent")),
        new Echo(
            (int) upTo(CustomizationFile.MOST_TIMES, field(json, "held")), flag(json, "dropped")),
        counted.stream().map(TrackFormat::time).toList(),
        optional(json, "frequent").map(TrackFormat::penalty),
        optional(json, "lasting").map(TrackFormat::penalty));
  }

  static boolean flag(JsonObject json, String name) {
    if (field(json, name) instanceof JsonPrimitive value && value.isBoolean()) {
      return value.getAsBoolean();
    }
    throw new IllegalArgumentException("the field " + name + " is neither true nor false");
  }

  private static Penalty penalty(JsonElement element) {
    JsonObject json = element.getAsJsonObject();
    return new Penalty(
        FaultLevel.valueOf(field(json, "level").getAsString()),
        field(json, "reason").getAsString(),
        optional(json, "linger")
            .map(span -> Duration.ofSeconds(upTo(CustomizationFile.NEVER_SECONDS, span))));
  }

  private static long upTo(long most, JsonElement number) {
    long value = number.getAsLong();
    if (value < 0 || value > most) {
      throw new IllegalArgumentException(value + " is not between 0 and " + most);
    }
    return value;
  }

  private static Instant time(JsonElement millis) {
    return Instant.ofEpochMilli(millis.getAsLong());
  }

  private static Optional<JsonElement> optional(JsonObject json, String name) {
    return Optional.ofNullable(json.get(name));
  }
}
