package io.npukit.operator.decide;

import io.npukit.operator.api.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A program of another delivery, known by its pod. */
public enum Rival {
  HAMI,
  /** The vendor's device plugin or DRA driver, or our plugin from the chart or a manifest. */
  PLUGIN,
  /** Something that installs drivers. */
  DRIVER;

  private static final Pattern HAMI_IMAGE = Pattern.compile("hami[-/]ascend-device-plugin");
  private static final Pattern PLUGIN_NAME =
      Pattern.compile("(^|-)(ascend|npu)[-a-z0-9]*(device-?plugin|-dra-(driver|kubelet-?plugin))");
  private static final Pattern DRIVER_NAME = Pattern.compile("(^|-)(ascend|npu)-driver");

  static Optional<Rival> of(Map<String, String> labels, String daemonSet, List<String> images) {
    if ("hami-ascend-device-plugin".equals(labels.get(Names.COMPONENT))
        || daemonSet.contains("hami-ascend")) {
      return Optional.of(HAMI);
    } else if (daemonSet.isEmpty()) {
      return Optional.empty();
    } else if (images.stream().anyMatch(HAMI_IMAGE.asPredicate())) {
      return Optional.of(HAMI);
    } else if ("ascend-device-plugin-ds".equals(labels.get("name"))
        || ("npukit".equals(labels.get("app.kubernetes.io/name"))
            && "device-plugin".equals(labels.get(Names.COMPONENT)))
        || isNamed(PLUGIN_NAME, daemonSet, images)) {
      return Optional.of(PLUGIN);
    }
    return isNamed(DRIVER_NAME, daemonSet, images) ? Optional.of(DRIVER) : Optional.empty();
  }

  /** A registry or a folder in it says nothing of what an image does. */
  private static boolean isNamed(Pattern name, String daemonSet, List<String> images) {
    return name.matcher(daemonSet).find()
        || images.stream()
            .map(image -> image.substring(image.lastIndexOf('/') + 1))
            .anyMatch(name.asPredicate());
  }
}
