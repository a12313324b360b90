package io.npukit.kubelet;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Checks of public arguments. Each throws {@link IllegalArgumentException}. */
final class Checks {
  private static final Pattern PLAIN_NAME =
      Pattern.compile("[A-Za-z0-9]([-\\w.]{0,251}[A-Za-z0-9])?");
  private static final Pattern POOL = Pattern.compile("[A-Za-z0-9][-\\w./]{0,252}");
  private static final String LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  private static final String DOMAIN = LABEL + "(\\." + LABEL + ")*";

  private Checks() {}

  static void absolutePath(String what, String path) {
    if (!path.startsWith("/") || path.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          what + " must start with / and hold no NUL, but is " + Text.quote(path));
    }
  }

  static void permissions(String permissions) {
    boolean valid = !permissions.isEmpty();
    for (int i = 0; i < permissions.length(); i++) {
      valid &= "rwm".indexOf(permissions.charAt(i)) >= 0;
    }
    if (!valid) {
      throw new IllegalArgumentException(
          "A device node's permissions must combine r, w and m, but are "
              + Text.quote(permissions));
    }
  }

  /** Returns an immutable copy in the same order. Errors omit values, which may be secret. */
  static Map<String, String> environment(Map<String, String> variables) {
    Map<String, String> copy = orderedCopy(variables);
    for (Map.Entry<String, String> variable : copy.entrySet()) {
      String name = variable.getKey();
      if (name.isEmpty() || name.indexOf('=') >= 0 || name.indexOf('\0') >= 0) {
        throw new IllegalArgumentException(
            "An environment variable's name must not be empty or hold = or NUL, but is "
                + Text.quote(name.split("=", 2)[0] + (name.contains("=") ? "=..." : "")));
      }
      if (variable.getValue().indexOf('\0') >= 0) {
        throw new IllegalArgumentException(
            "The value of the environment variable " + Text.quote(name) + " must hold no NUL");
      }
    }
    return copy;
  }

  static Map<String, String> orderedCopy(Map<String, String> map) {
    Map<String, String> copy = new LinkedHashMap<>();
    for (Map.Entry<String, String> entry : map.entrySet()) {
      copy.put(requireNonNull(entry.getKey()), requireNonNull(entry.getValue(), entry.getKey()));
    }
    return Collections.unmodifiableMap(copy);
  }

  /** Applies the kubelet's rule for extended resources, so that a bad name fails at once. */
  static void resourceName(String name) {
    String form = DOMAIN + "/[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?";
    // The name must stay valid behind the quota prefix "requests.".
    int longestDomain = 253 - "requests.".length();
    int slash = name.indexOf('/');
    if (slash < 0
        || slash > longestDomain
        || !Pattern.matches(form, name)
        || name.contains("kubernetes.io/")
        || name.startsWith("requests.")) {
      throw new IllegalArgumentException(
          Text.quote(name)
              + " is not an extended resource name. Write it like example.com/widget: a lower-case"
              + " domain outside kubernetes.io, a slash, and up to 63 letters, digits, - _ or .");
    }
  }

  static void driverName(String name) {
    if (name.length() < 3 || name.length() > 63 || !Pattern.matches(DOMAIN, name)) {
      throw new IllegalArgumentException(
          Text.quote(name)
              + " cannot name a DRA driver. Write it like widget.example.com: a lower-case domain"
              + " of 3 to 63 characters.");
    }
  }

  static void plainName(String what, String name) {
    if (!PLAIN_NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "%s must have 1 to 253 letters and digits, with - _ or . only inside, but is %s"
              .formatted(what, Text.quote(name)));
    }
  }

  static void poolAndDevice(String pool, String device) {
    if (!POOL.matcher(pool).matches()) {
      throw new IllegalArgumentException(
          "A pool's name must have 1 to 253 letters and digits, with - _ . or / after the first,"
              + " but is "
              + Text.quote(pool));
    }
    plainName("A device's name", device);
  }

  static Duration deadline(Duration deadline) {
    if (deadline.isNegative() || deadline.isZero() || deadline.toDays() > 0) {
      throw new IllegalArgumentException(
          "A deadline must be longer than zero and shorter than a day, but is " + deadline);
    }
    return deadline;
  }

  static void socketName(String name) {
    if (name.isBlank()
        || name.startsWith(".")
        || name.indexOf('/') >= 0
        || !Text.oneLine(name).equals(name)
        || name.equals(KubeletPaths.REGISTRATION_SOCKET)
        || name.equals(KubeletPaths.CHECKPOINT)) {
      throw new IllegalArgumentException(
          Text.quote(name)
              + " cannot name a plugin's socket. Give a plain file name like widget.sock, which"
              + " does not start with a dot and is not one of the kubelet's own.");
    }
  }
}
