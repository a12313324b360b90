package io.npukit.crypto.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.npukit.crypto.Secret;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a JWT says of itself, unverified: good for warnings and display alone. */
record Claims(Optional<String> subject, Optional<Instant> expiry) {
  private static final Claims NONE = new Claims(Optional.empty(), Optional.empty());
  private static final Pattern SECONDS =
      Pattern.compile("-?\\d{1,12}(\\.\\d{1,20})?([eE]\\+?0?\\d)?");
  private static final double YEAR_10000 = 253_402_300_800.0;

  static Claims of(Secret token) {
    String[] parts = token.revealUtf8().strip().split("\\.", 4);
    if (parts.length != 3) {
      return NONE;
    }
    try {
      String payload = new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8);
      if (!(JsonParsing.parse(payload) instanceof Tree.Mapping claims)) {
        return NONE;
      }
      return new Claims(
          text(claims.entries, "sub"),
          text(claims.entries, "exp")
              .filter(SECONDS.asMatchPredicate())
              .map(Double::valueOf)
              .filter(seconds -> Math.abs(seconds) < YEAR_10000)
              .map(seconds -> Instant.ofEpochSecond(seconds.longValue())));
    } catch (IllegalArgumentException | KubeConfigException | JsonParsing.Malformed e) {
      return NONE;
    }
  }

  private static Optional<String> text(Map<String, Tree> claims, String name) {
    return claims.get(name) instanceof Tree.Text text && !text.isEmpty()
        ? Optional.of(text.value)
        : Optional.empty();
  }
}
