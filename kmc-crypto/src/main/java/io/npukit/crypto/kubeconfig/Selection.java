package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.KubeConfigException.invalid;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The cluster and the user of one context. What the other contexts hold does not matter. */
record Selection(Section cluster, Section user) {
  private static final int MAX_LISTED = 20;

  /** A name with a space in it may have swallowed the next line, and a long one may be a token. */
  private static final Pattern SHOWABLE = Pattern.compile("[\\p{L}\\p{N}_@:/.+-]{1,100}");

  static Selection of(Tree document, Optional<String> wanted, List<String> warnings)
      throws KubeConfigException {
    if (document.isEmpty()) {
      throw invalid("The KubeConfig is empty. Check the command or the copy that made it.");
    }
    Section top = new Section("KubeConfig", document, Keys.TOP);
    expect(top, "kind", "Config");
    expect(top, "apiVersion", "v1");
    top.warnOfOtherKeys(warnings);
    Section entry = choose(top, wanted);
    entry.warnOfOtherKeys(warnings);
    Section context = entry.section("context", Keys.CONTEXT);
    context.warnOfOtherKeys(warnings);
    return new Selection(
        follow(top, context, "cluster", Keys.CLUSTER), follow(top, context, "user", Keys.USER));
  }

  private static void expect(Section top, String key, String value) throws KubeConfigException {
    if (top.has(key) && !top.text(key).equalsIgnoreCase(value)) {
      throw invalid(top.at(key) + " is not " + value + ". Check that the file is a KubeConfig.");
    }
  }

  private static Section choose(Section top, Optional<String> wanted) throws KubeConfigException {
    Map<String, Section> contexts = byName(top, "context");
    if (contexts.isEmpty()) {
      throw invalid("The KubeConfig has no contexts. Add one: kubectl config set-context.");
    }
    String name = wanted.isPresent() ? wanted.get().strip() : top.text("current-context");
    Section chosen = contexts.get(name);
    if (chosen != null) {
      return chosen;
    }
    String problem;
    if (wanted.isPresent()) {
      problem = "The KubeConfig has no context of the name asked for.";
    } else if (!name.isEmpty()) {
      problem = top.at("current-context") + " names no context of the file.";
    } else if (contexts.size() > 1) {
      problem = "The KubeConfig has several contexts and no current-context.";
    } else {
      return contexts.values().iterator().next();
    }
    throw invalid(problem + " Choose one of: " + listed(contexts) + ".");
  }

  private static Section follow(Section top, Section context, String kind, List<String> keys)
      throws KubeConfigException {
    if (!context.has(kind)) {
      throw invalid(
          "The " + context + " names no " + kind + ". Add one: kubectl config set-context.");
    }
    Section entry = byName(top, kind).get(context.text(kind));
    if (entry == null) {
      throw invalid(
          context.at(kind) + " is not among the " + kind + "s. Correct the name, or add it there.");
    }
    entry.refuseOtherKeys();
    Section section = entry.section(kind, keys);
    section.refuseOtherKeys();
    return section;
  }

  private static Map<String, Section> byName(Section top, String kind) throws KubeConfigException {
    Map<String, Section> entries = new LinkedHashMap<>();
    for (Tree item : top.list(kind + "s")) {
      if (item.isEmpty()) {
        continue;
      }
      Section entry = new Section("entry of " + kind + "s", item, List.of("name", kind));
      if (!entry.has("name")) {
        throw invalid("The " + entry + " has no name. Add one.");
      }
      if (entries.put(entry.text("name"), entry) != null) {
        throw invalid(
            entry.at("name")
                + " appears twice among the "
                + kind
                + "s, which is ambiguous. Rename or remove one.");
      }
    }
    return entries;
  }

  private static String listed(Map<String, Section> entries) {
    String names =
        entries.entrySet().stream()
            .limit(MAX_LISTED)
            .map(
                entry ->
                    SHOWABLE.matcher(entry.getKey()).matches()
                        ? entry.getKey()
                        : "the " + entry.getValue())
            .collect(Collectors.joining(", "));
    int more = entries.size() - MAX_LISTED;
    return more > 0 ? names + " and " + more + " more" : names;
  }
}
