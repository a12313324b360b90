package io.npukit.bridge.volcano;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.Reading;
import io.npukit.node.Capacity;
import io.npukit.node.ChipStatus;
import io.npukit.node.NodeSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The labels that the vendor's plugin v7.3 gives a Node. Pure. */
final class NodeLabels {
  /** Admins set this one too, to {@code soc}, and the vendor's manifests select by it. */
  static final String SERVER_TYPE = "servertype";

  static final String CHIP_NAME = "node.kubernetes.io/npu.chip.name";

  private static final int LONGEST_VALUE = 63;
  private static final int MEGABYTES_PER_GIGABYTE = 1024;
  private static final Set<Integer> ATLAS_300I_A2_BOARDS = Set.of(0x28, 0x29);

  /** The vendor writes the driver's code for "unsupported" in place of a core count. */
  private static final int CORES_UNSUPPORTED = 8255;

  private NodeLabels() {}

  /** Returns the labels that can be told so far. None is guessed: a wrong one would stay. */
  static Map<String, String> of(NodeSnapshot node) {
    List<ChipStatus> served =
        node.chips().stream()
            .filter(chip -> chip.capacity().isPresent() && chip.chip().family().isPresent())
            .toList();
    if (served.isEmpty()) {
      return Map.of();
    }
    Chip first = served.get(0).chip();
    Family family = first.family().orElseThrow();
    List<Capacity> sizes = served.stream().flatMap(chip -> chip.capacity().stream()).toList();
    Map<String, String> labels = new TreeMap<>();
    labels.put(CHIP_NAME, validValue(first.name()));
    cores(sizes).ifPresent(cores -> labels.put(SERVER_TYPE, family.vendorName() + "-" + cores));
    sizes.stream()
        .flatMap(size -> size.hbmMegabytes().toOptional().stream())
        .findFirst()
        .filter(megabytes -> family.vendorName().startsWith("Ascend910"))
        .ifPresent(
            megabytes ->
                labels.put(
                    "mind-cluster/npu-chip-memory", megabytes / MEGABYTES_PER_GIGABYTE + "G"));
    if (family == Family.ASCEND_A2 && ATLAS_300I_A2_BOARDS.contains(first.boardId().orElse(-1))) {
      labels.put("accelerator-type", "card-910b-infer");
    }
    if (hasOnlyDuoCards(node)) {
      labels.put("infer-card-type", "card-300i-duo");
    }
    return labels;
  }

  static boolean hasOnlyDuoCards(NodeSnapshot node) {
    return node.gaps().isEmpty()
        && node.chips().stream().allMatch(chip -> chip.chip().product().orElse("").contains("Duo"));
  }

  /** Returns those of the wanted labels that have to be written. */
  static Map<String, String> changes(Map<String, String> wanted, Map<String, String> present) {
    Map<String, String> changes = new TreeMap<>(wanted);
    changes.entrySet().removeIf(label -> label.getValue().equals(present.get(label.getKey())));
    if (present.containsKey(SERVER_TYPE)) {
      changes.remove(SERVER_TYPE);
    }
    return changes;
  }

  /** Turns any text into a label's value, and leaves one that is valid as it is. */
  static String validValue(String text) {
    String value = text.replaceAll("[^A-Za-z0-9_.-]+", "-").replaceFirst("^[_.-]+", "");
    return value.substring(0, Math.min(value.length(), LONGEST_VALUE)).replaceFirst("[_.-]+$", "");
  }

  private static Optional<Integer> cores(List<Capacity> sizes) {
    return sizes.stream().allMatch(size -> size.aiCores() instanceof Reading.Unsupported)
        ? Optional.of(CORES_UNSUPPORTED)
        : sizes.stream().flatMap(size -> size.aiCores().toOptional().stream()).findFirst();
  }
}
