package io.npukit.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;

/** A bearer token that is fit for a header. Its claims are read unverified, for messages only. */
record Token(String text) {
  static Token read(Path file) throws CredentialException {
    return of(new String(CredentialFiles.read(file), UTF_8), file.toString());
  }

  static Token of(String content, String where) throws CredentialException {
    String text = (content.startsWith("\uFEFF") ? content.substring(1) : content).strip();
    if (text.isEmpty() || !text.chars().allMatch(c -> c > ' ' && c <= '~')) {
      throw new CredentialException(
          "The token in %s is empty, or is not one word of ASCII. Replace it.".formatted(where));
    }
    return new Token(text);
  }

  Optional<String> subject() {
    return Json.text(claims(), "sub").map(Names::printable);
  }

  /** Returns empty unless this is a JWT that expires. */
  Optional<Validity> validity() {
    JsonObject claims = claims();
    Optional<Instant> start = time(claims, "iat").or(() -> time(claims, "nbf"));
    return time(claims, "exp").map(end -> new Validity("token", start, end));
  }

  /** Takes this token out of text that came from elsewhere. */
  String redact(String message) {
    return message.replace(text, "[token]");
  }

  @Override
  public String toString() {
    return "Token[redacted]";
  }

  private JsonObject claims() {
    String[] parts = text.split("\\.", -1);
    try {
      return parts.length == 3
          ? Json.parse(Base64.getUrlDecoder().decode(parts[1]))
          : new JsonObject();
    } catch (IOException | IllegalArgumentException e) {
      // A token need not be a JWT.
      return new JsonObject();
    }
  }

  private static Optional<Instant> time(JsonObject claims, String name) {
    return Json.text(claims, name)
        .filter(seconds -> seconds.matches("[0-9]{1,12}(\\.[0-9]+)?"))
        .map(seconds -> Instant.ofEpochSecond((long) Double.parseDouble(seconds)));
  }
}
