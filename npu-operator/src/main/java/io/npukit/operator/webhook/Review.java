package io.npukit.operator.webhook;

import static io.npukit.operator.api.Json.object;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.npukit.operator.api.Names;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Base64;
import java.util.List;

/**
 * What matters of one AdmissionReview. It is read as a stream, since anyone in the cluster can send
 * one, and a tree would take many times its size.
 */
final class Review {
  private static final int MAX_UID_LENGTH = 128;
  private static final String PATCH =
      "["
          + object("op", "add", "path", "/spec/runtimeClassName", "value", Names.RUNTIME_CLASS)
          + "]";

  private final JsonReader json;
  private final List<String> extraResources;
  private String uid = "";
  private boolean creates;
  private boolean isPod;
  private boolean hasClass;
  private boolean wantsNpu;

  private interface Field {
    /** Reads the value, and returns true; or returns false to have it skipped. */
    boolean read(String name) throws IOException;
  }

  private Review(JsonReader json, List<String> extraResources) {
    this.json = json;
    this.extraResources = extraResources;
  }

  /**
   * Reads a request's body.
   *
   * @throws IOException if it is no AdmissionReview
   */
  static Review read(byte[] body, List<String> extraResources) throws IOException {
    JsonReader json = new JsonReader(new InputStreamReader(new ByteArrayInputStream(body), UTF_8));
    json.setStrictness(Strictness.STRICT);
    Review review = new Review(json, extraResources);
    try {
      review.within("request", review::request);
    } catch (IllegalStateException e) {
      throw new IOException("A field has a value of the wrong kind.", e);
    }
    if (review.uid.isEmpty() || review.uid.length() > MAX_UID_LENGTH) {
      throw new IOException("It has no usable request.uid.");
    }
    return review;
  }

  /** Returns the answer, which always admits. It changes a pod only while {@code active}. */
  JsonObject answer(boolean active) {
    JsonObject response = object("uid", uid, "allowed", true);
    if (active && creates && isPod && wantsNpu && !hasClass) {
      response.addProperty("patchType", "JSONPatch");
      response.addProperty("patch", Base64.getEncoder().encodeToString(PATCH.getBytes(UTF_8)));
    }
    return object(
        "apiVersion", "admission.k8s.io/v1", "kind", "AdmissionReview", "response", response);
  }

  private boolean request(String name) throws IOException {
    switch (name) {
      case "uid" -> uid = json.nextString();
      case "operation" -> creates = json.nextString().equals("CREATE");
      case "object" -> fields(this::pod);
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean pod(String name) throws IOException {
    switch (name) {
      case "kind" -> isPod = json.nextString().equals("Pod");
      case "spec" -> fields(this::spec);
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean spec(String name) throws IOException {
    switch (name) {
      case "runtimeClassName" -> hasClass = !json.nextString().isEmpty();
      case "containers", "initContainers" -> {
        json.beginArray();
        while (json.hasNext()) {
          within(
              "resources",
              kind -> (kind.equals("requests") || kind.equals("limits")) && fields(this::amount));
        }
        json.endArray();
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Charts write a zero for no NPU, and such a pod may land on a node without the handler. */
  private boolean amount(String resource) throws IOException {
    boolean some = !json.nextString().equals("0");
    wantsNpu |= some && Names.isNpuResource(resource, extraResources);
    return true;
  }

  private void within(String outer, Field inner) throws IOException {
    fields(name -> name.equals(outer) && fields(inner));
  }

  private boolean fields(Field field) throws IOException {
    json.beginObject();
    while (json.hasNext()) {
      String name = json.nextName();
      if (json.peek() == JsonToken.NULL || !field.read(name)) {
        json.skipValue();
      }
    }
    json.endObject();
    return true;
  }
}
