package io.npukit.kubelet;

/**
 * Names a ResourceClaim. Each part has 1 to 253 letters, digits, {@code -}, {@code _} or {@code .},
 * and starts and ends with a letter or digit, so it is safe in a path, a URL and a log line.
 *
 * @param uid tells the claim from an earlier one of its name
 */
public record ClaimRef(String namespace, String name, String uid) {
  public ClaimRef {
    Checks.plainName("A claim's namespace", namespace);
    Checks.plainName("A claim's name", name);
    Checks.plainName("A claim's UID", uid);
  }
}
