package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.KubeConfigException.invalid;

import java.util.Map;

/** What holds for one document, be it YAML or JSON: bounded size and depth, and unique keys. */
final class TreeRules {
  static final String TRIM = "Keep one context: kubectl config view --minify --flatten.";

  private static final int MAX_DEPTH = 32;
  private static final int MAX_NODES = 50_000;
  private static final int MAX_KEY_LENGTH = 1024;

  private int nodes;

  int nodes() {
    return nodes;
  }

  void count(int more, int depth, int line) throws KubeConfigException {
    if (depth > MAX_DEPTH) {
      throw invalid(
          "The KubeConfig is nested more than 32 levels deep at line " + line + ". " + TRIM);
    }
    nodes += more;
    if (nodes > MAX_NODES) {
      throw invalid(
          "The KubeConfig has more than 50,000 keys and values, with its aliases expanded. "
              + TRIM);
    }
  }

  static void checkKey(Map<String, Tree> earlier, String key, int line) throws KubeConfigException {
    if (key.length() > MAX_KEY_LENGTH) {
      throw invalid("The key at line " + line + " has more than 1,024 characters. Remove it.");
    }
    if (earlier.containsKey(key)) {
      throw repeated(key, line);
    }
  }

  static KubeConfigException repeated(String key, int line) {
    return invalid(
        "The key"
            + Keys.known(key).map(name -> " " + name).orElse("")
            + " at line "
            + line
            + " appears twice, which is ambiguous. Keep one.");
  }
}
