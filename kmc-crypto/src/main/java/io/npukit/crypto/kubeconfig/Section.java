package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.KubeConfigException.invalid;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A mapping of the KubeConfig, read by the right spelling of its keys. Empty means absent. */
final class Section {
  private final String title;
  private final int line;
  private final List<String> allowed;
  private final Map<String, Tree> values = new HashMap<>();
  private Optional<String> unknown = Optional.empty();
  private Optional<String> misplaced = Optional.empty();

  /** The title is a noun, such as "cluster". */
  Section(String title, Tree tree, List<String> allowed) throws KubeConfigException {
    this.title = title;
    this.line = tree.line;
    this.allowed = allowed;
    if (tree instanceof Tree.Mapping mapping) {
      for (Map.Entry<String, Tree> entry : mapping.entries.entrySet()) {
        add(entry.getKey(), entry.getValue());
      }
    } else if (!tree.isEmpty()) {
      throw invalid(
          "The " + this + " is not a mapping of keys to values. Check the file's content there.");
    }
  }

  private void add(String key, Tree value) throws KubeConfigException {
    Optional<String> known = Keys.known(key);
    if (known.isEmpty()) {
      unknown = unknown.or(() -> Optional.of("an unknown key at line " + value.line));
    } else if (!allowed.contains(known.get())) {
      misplaced = misplaced.or(() -> Optional.of(known.get() + " at line " + value.line));
    } else if (values.put(known.get(), value) != null) {
      throw TreeRules.repeated(key, value.line);
    }
  }

  /** For where a key that is skipped might have restricted the trust or the identity. */
  void refuseOtherKeys() throws KubeConfigException {
    refuseMisplacedKey();
    if (unknown.isPresent()) {
      throw invalid(
          "The "
              + title
              + " has "
              + unknown.get()
              + ". Correct or remove it. Known keys: "
              + String.join(", ", allowed)
              + ".");
    }
  }

  void warnOfOtherKeys(List<String> warnings) throws KubeConfigException {
    refuseMisplacedKey();
    unknown.ifPresent(key -> warnings.add("The " + title + " has " + key + ", which is ignored."));
  }

  private void refuseMisplacedKey() throws KubeConfigException {
    if (misplaced.isPresent()) {
      throw invalid(
          "The key "
              + misplaced.get()
              + " does not belong directly in the "
              + title
              + ". Check its indentation.");
    }
  }

  boolean has(String key) {
    return !tree(key).isEmpty();
  }

  /** Names a key and its position, as the subject of a sentence. */
  String at(String key) {
    return "The " + key + " at line " + tree(key).line;
  }

  Section section(String key, List<String> keys) throws KubeConfigException {
    return new Section(key, tree(key), keys);
  }

  /** Returns the text, or "" if there is none. */
  String text(String key) throws KubeConfigException {
    if (tree(key) instanceof Tree.Text text) {
      return text.value;
    }
    throw invalid(at(key) + " is a list or a mapping. Give one text value.");
  }

  boolean flag(String key) throws KubeConfigException {
    return switch (text(key).toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "y" -> true;
      case "false", "no", "off", "n", "" -> false;
      default -> throw invalid(at(key) + " is neither true nor false. Write one of them.");
    };
  }

  List<Tree> list(String key) throws KubeConfigException {
    if (tree(key) instanceof Tree.Sequence sequence) {
      return sequence.items;
    }
    if (has(key)) {
      throw invalid(at(key) + " is not a list. Start each entry with \"- name:\".");
    }
    return List.of();
  }

  private Tree tree(String key) {
    return values.getOrDefault(key, new Tree.Text(line, ""));
  }

  @Override
  public String toString() {
    return title + " at line " + line;
  }
}
