package io.npukit.metrics;

import java.util.List;

/**
 * One value of a chip, before it is labelled with the chip and its pod.
 *
 * @param labels names and values in turn, beyond those of the style
 */
record Point(String name, String help, double value, Style style, List<String> labels) {
  static final String VNPU_ID = "v_dev_id";

  /** The vendor's sets of labels. */
  enum Style {
    CHIP,
    /** With {@code name} for {@code model_name}. */
    NAME,
    /** With the container's long name. */
    PROCESS,
    /** One series for each container that has the chip or a vNPU of it to itself. */
    CONTAINER_INFO,
    /** Only while one container has the whole chip. */
    CONTAINER,
    /** Only while one container has the vNPU that {@link #VNPU_ID} names. */
    VNPU
  }

  String label(String labelName) {
    return labels.get(labels.indexOf(labelName) + 1);
  }
}
