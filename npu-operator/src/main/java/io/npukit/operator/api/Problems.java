package io.npukit.operator.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Collects what is wrong with the fields of one resource. */
final class Problems {
  private static final int MAX_ITEMS = 64;
  private static final int MAX_LABELS = 32;
  private static final Pattern PLACEHOLDER = Pattern.compile("[{](version|chip|arch|kernel|os)[}]");

  private final List<String> found = new ArrayList<>();

  List<String> all() {
    return List.copyOf(found);
  }

  void require(boolean holds, String field, String complaint) {
    if (!holds) {
      found.add(field + " " + complaint);
    }
  }

  void text(String field, String value, Form form) {
    if (!form.fits(value)) {
      found.add(field + " " + form.complaint(value));
    }
  }

  void positive(String field, int value) {
    require(value >= 1, field, "is %d. Use 1 or more.".formatted(value));
  }

  void between(String field, int value, int least, int most) {
    require(
        value >= least && value <= most,
        field,
        "is %d. Use a number from %d to %d.".formatted(value, least, most));
  }

  /** Checks the length of a list, and each item under its own field name. */
  <T> void each(String field, List<T> items, BiConsumer<String, T> check) {
    if (hasAtMost(field, items.size(), MAX_ITEMS)) {
      for (int i = 0; i < items.size(); i++) {
        check.accept(field + "[" + i + "]", items.get(i));
      }
    }
  }

  boolean hasAtMost(String field, int size, int most) {
    require(size <= most, field, "has %d entries. Use %d at most.".formatted(size, most));
    return size <= most;
  }

  void labels(String field, Map<String, String> labels) {
    if (hasAtMost(field, labels.size(), MAX_LABELS)) {
      new TreeMap<>(labels)
          .forEach(
              (key, value) -> {
                String shown = "%.80s".formatted(key).replaceAll("[^ -~]", "?");
                text("%s has the key \"%s\", which".formatted(field, shown), key, Form.LABEL_KEY);
                text("%s[%s]".formatted(field, shown), value, Form.LABEL_VALUE);
              });
    }
  }

  void template(String field, String value, Form form) {
    text(field, value, form);
    String rest = PLACEHOLDER.matcher(value).replaceAll("");
    require(
        !rest.contains("{") && !rest.contains("}"),
        field,
        "has an unknown placeholder. Use {version}, {chip}, {arch}, {kernel} or {os}.");
  }

  /**
   * Checks a list of packages.
   *
   * @param hasFallback whether an entry may name no source
   */
  void packages(String field, List<PackageChoice> packages, boolean hasFallback) {
    each(field, packages, (entry, choice) -> choice(entry, choice, hasFallback));
  }

  private void choice(String field, PackageChoice choice, boolean hasFallback) {
    text(field + ".chip", choice.chip(), Form.WORD);
    text(field + ".arch", choice.arch(), Form.ARCH);
    text(field + ".kernel", choice.kernel(), Form.KERNEL);
    text(field + ".os", choice.os(), Form.WORD);
    if (!choice.hostPath().isEmpty()) {
      template(field + ".hostPath", choice.hostPath(), Form.PATH);
    }
    template(field + ".url", choice.url(), Form.URL);
    template(field + ".image", choice.image(), Form.IMAGE_TEMPLATE);
    text(field + ".sha256", choice.sha256(), Form.SHA256);
    long sources =
        Stream.of(choice.hostPath(), choice.url(), choice.image())
            .filter(source -> !source.isEmpty())
            .count();
    require(sources <= 1, field, "has several sources. Keep one of hostPath, url and image.");
    require(sources > 0 || hasFallback, field, "has no source. Give it a hostPath, url or image.");
  }
}
