package io.npukit.crypto.kubeconfig;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The keys of a KubeConfig. Messages name only these, because a slip of the hand can turn a secret
 * into a key.
 */
final class Keys {
  static final List<String> TOP =
      words("apiVersion kind preferences clusters users contexts current-context extensions");
  static final List<String> CONTEXT = words("cluster user namespace extensions");
  static final List<String> CLUSTER =
      words(
          "server tls-server-name insecure-skip-tls-verify certificate-authority"
              + " certificate-authority-data proxy-url disable-compression extensions");
  static final List<String> USER =
      words(
          "client-certificate client-certificate-data client-key client-key-data token tokenFile"
              + " as as-uid as-groups as-user-extra username password auth-provider exec"
              + " extensions");

  private static final Pattern SEPARATORS = Pattern.compile("[-_\\h]");
  private static final Map<String, String> BY_FOLDED =
      Stream.of(TOP, CONTEXT, CLUSTER, USER, words("name context"))
          .flatMap(List::stream)
          .distinct()
          .collect(Collectors.toUnmodifiableMap(Keys::fold, key -> key));

  private Keys() {}

  /** Returns the right spelling of a key that differs at most in letter case and separators. */
  static Optional<String> known(String key) {
    return Optional.ofNullable(BY_FOLDED.get(fold(key)));
  }

  private static String fold(String key) {
    return SEPARATORS.matcher(key).replaceAll("").toLowerCase(Locale.ROOT);
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }
}
