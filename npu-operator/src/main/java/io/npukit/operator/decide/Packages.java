package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.PackageChoice;
import io.npukit.operator.api.Source;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses packages for one node, by that node's own facts and no other's. */
public record Packages(
    String chip, String arch, String kernel, String os, NpuCluster.Registry registry) {
  private static final String DEFAULT_TAG = ":{version}-{chip}-{kernel}-{os}";

  /** A source, or why there is none. */
  public sealed interface Choice {
    /** The node's package. */
    record Found(Source source) implements Choice {}

    /** No package fits, or what would decide it is not known. */
    record Missing(Blocker why) implements Choice {}

    /** Returns the source, if there is one. */
    default Optional<Source> found() {
      return this instanceof Found found ? Optional.of(found.source()) : Optional.empty();
    }

    /** Returns why there is none. */
    default Optional<Blocker> missing() {
      return this instanceof Missing missing ? Optional.of(missing.why()) : Optional.empty();
    }
  }

  /** An admin's labels win over what the agent has found. */
  public static Packages of(
      NodeFacts node, HostReport.Machine machine, NpuCluster.Registry registry) {
    return new Packages(
        node.labels().getOrDefault(Names.CHIP, machine.chip()),
        machine.arch(),
        machine.kernel(),
        node.labels().getOrDefault(Names.OS, machine.os()),
        registry);
  }

  /**
   * Takes the first entry that fits.
   *
   * @param field where the list is, for a message
   * @param image the source of entries that name none; may be empty
   */
  public Choice choose(String field, List<PackageChoice> entries, String image, String version) {
    String template = tagged(image);
    for (PackageChoice entry : entries) {
      if (!mayFit(entry.chip(), chip)
          || !mayFit(entry.arch(), arch)
          || !mayFit(entry.kernel(), kernel)
          || !mayFit(entry.os(), os)) {
        continue;
      }
      boolean ownSource = !(entry.hostPath() + entry.url() + entry.image()).isEmpty();
      String reference = ownSource ? entry.image() : template;
      Optional<Choice> unknown = unknown(entry.hostPath() + entry.url() + reference + asked(entry));
      return unknown.orElseGet(
          () ->
              new Choice.Found(
                  new Source(
                      filled(entry.hostPath(), version),
                      filled(entry.url(), version),
                      pulled(reference, version),
                      entry.sha256().toLowerCase(Locale.ROOT))));
    }
    return unknown(template).orElseGet(() -> noneFits(field, pulled(template, version)));
  }

  static String tagged(String image) {
    return image.isEmpty() || image.matches(".*[:@][^/]*") ? image : image + DEFAULT_TAG;
  }

  private Choice noneFits(String field, String image) {
    return new Choice.Missing(
        new Blocker(
            "NoPackage",
            "No entry of %s fits chip %s, arch %s, kernel %s and os %s. Add one with the SHA-256"
                    .formatted(field, shown(chip), shown(arch), shown(kernel), shown(os))
                + (image.isEmpty() ? " of its package." : " of the package in " + image + ".")));
  }

  private Optional<Choice> unknown(String text) {
    return facts()
        .filter(fact -> fact.getValue().isEmpty() && text.contains(fact.getKey()))
        .findFirst()
        .map(Map.Entry::getKey)
        .map(
            placeholder -> {
              String label = Map.of("{chip}", Names.CHIP, "{os}", Names.OS).get(placeholder);
              String remedy =
                  label == null ? "See the agent's log." : "Set the node's label " + label + ".";
              return new Choice.Missing(
                  new Blocker(
                      "MissingLabel",
                      "The package depends on %s, which the agent cannot tell on this node. %s"
                          .formatted(placeholder, remedy)));
            });
  }

  private String pulled(String reference, String version) {
    return reference.isEmpty() ? "" : registry.map(filled(reference, version));
  }

  private String filled(String template, String version) {
    String text = template.replace("{version}", version);
    for (Map.Entry<String, String> fact : facts().toList()) {
      // What a tag may hold is harmless in a path and a URL too.
      text = text.replace(fact.getKey(), fact.getValue().replaceAll("[^A-Za-z0-9_.-]", "_"));
    }
    return text;
  }

  private Stream<Map.Entry<String, String>> facts() {
    return Stream.of(
        Map.entry("{chip}", chip),
        Map.entry("{arch}", arch),
        Map.entry("{kernel}", kernel),
        Map.entry("{os}", os));
  }

  /** Returns a placeholder for each fact that the entry selects by. */
  private static String asked(PackageChoice entry) {
    return (entry.chip().isEmpty() ? "" : "{chip}")
        + (entry.arch().isEmpty() ? "" : "{arch}")
        + (entry.kernel().isEmpty() ? "" : "{kernel}")
        + (entry.os().isEmpty() ? "" : "{os}");
  }

  private static boolean mayFit(String asked, String fact) {
    return asked.isEmpty() || fact.isEmpty() || asked.equalsIgnoreCase(fact);
  }

  private static String shown(String fact) {
    return fact.isEmpty() ? "(unknown)" : fact;
  }
}
