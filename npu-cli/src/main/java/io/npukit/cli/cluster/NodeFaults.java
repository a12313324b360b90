package io.npukit.cli.cluster;

import io.npukit.allocator.ChipSet;
import io.npukit.cli.cluster.ClusterStatus.Fault;
import io.npukit.cli.cluster.ClusterStatus.FaultyChip;
import io.npukit.cli.cluster.ClusterStatus.Problem;
import io.npukit.volcano.ChipFault;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.PodAnnotations;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What one node's device-info ConfigMap says is wrong. Pure. */
record NodeFaults(
    String node, Optional<DeviceType> type, List<FaultyChip> chips, List<Problem> problems) {
  private static final String UNHEALTHY = "-Unhealthy";

  /** A chip's name at the start of a list, or in the JSON of the faults. */
  private static final Pattern FIRST_NAME =
      Pattern.compile("(?:^|\"npu_name\":\")([A-Za-z][A-Za-z0-9.-]{0,40}?)[0-9]{1,3}(?:[,\"]|$)");

  static NodeFaults of(String node, Map<String, String> data) {
    List<Problem> problems = new ArrayList<>();
    try {
      String text = data.getOrDefault(DeviceInfoConfigMap.DEVICE_INFO, "");
      DeviceInfo info = DeviceInfo.parseUnverified(text);
      ChipLists lists = lists(info.deviceList());
      ChipSet separated = ChipSet.of();
      try {
        separated = lists.type().parse(data.getOrDefault(DeviceInfoConfigMap.SEPARATED, ""));
      } catch (FormatException e) {
        problems.add(new Problem(node, DeviceInfoConfigMap.SEPARATED + ": " + e.getMessage()));
      }
      return new NodeFaults(
          node,
          Optional.of(lists.type()),
          chips(node, lists, separated, info.updateTime()),
          problems);
    } catch (FormatException e) {
      return new NodeFaults(
          node,
          Optional.empty(),
          List.of(),
          List.of(new Problem(node, String.valueOf(e.getMessage()))));
    }
  }

  /** Returns the chips with their pods, given each pod's annotations and its claims' chips. */
  List<FaultyChip> chipsWith(Map<String, Map<String, String>> pods, Map<String, ChipSet> claimed) {
    Map<String, ChipSet> held = new TreeMap<>(claimed);
    type.ifPresent(
        known ->
            pods.forEach(
                (name, annotations) ->
                    held.merge(name, PodAnnotations.named(known, annotations), ChipSet::union)));
    return chips.stream()
        .map(
            chip ->
                chip.withPods(
                    held.entrySet().stream()
                        .filter(pod -> pod.getValue().contains(chip.id()))
                        .map(Map.Entry::getKey)
                        .toList()))
        .toList();
  }

  private static ChipLists lists(Map<String, String> deviceList) throws FormatException {
    try {
      return ChipLists.from(deviceList);
    } catch (FormatException e) {
      return ChipLists.from(renamed(deviceList).orElseThrow(() -> e), deviceList);
    }
  }

  /** A node does not publish its custom names as such, but its lists show them. */
  private static Optional<DeviceType> renamed(Map<String, String> deviceList) {
    for (String key : deviceList.keySet()) {
      if (key.endsWith(UNHEALTHY)) {
        String resource = key.substring(0, key.length() - UNHEALTHY.length());
        DeviceType standard =
            new DeviceType(
                deviceList.containsKey(resource + "-NetworkUnhealthy")
                    ? "Ascend910"
                    : "Ascend310P");
        try {
          String prefix = prefix(deviceList.values()).orElse(standard.prefix());
          return Optional.of(standard.renamed(resource, prefix, Optional.empty()));
        } catch (IllegalArgumentException noName) {
          return Optional.empty();
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<String> prefix(Collection<String> lists) {
    return lists.stream()
        .map(FIRST_NAME::matcher)
        .filter(Matcher::find)
        .map(name -> name.group(1))
        .findFirst();
  }

  private static List<FaultyChip> chips(
      String node, ChipLists lists, ChipSet separated, long time) {
    ChipSet withFaults =
        ChipSet.copyOf(lists.faults().stream().map(ChipFault::chip).distinct().toList());
    ChipSet all =
        Stream.of(lists.unhealthy(), lists.networkUnhealthy(), lists.recovering(), separated)
            .reduce(withFaults, ChipSet::union);
    return all.toList().stream()
        .map(
            id ->
                new FaultyChip(
                    node,
                    id,
                    lists.type().chipName(id),
                    !lists.unhealthy().contains(id),
                    !lists.networkUnhealthy().contains(id),
                    separated.contains(id),
                    lists.recovering().contains(id),
                    lists.faults().stream()
                        .filter(fault -> fault.chip() == id)
                        .flatMap(NodeFaults::faults)
                        .toList(),
                    List.of(),
                    time))
        .toList();
  }

  private static Stream<Fault> faults(ChipFault fault) {
    String kind = fault.kind() == ChipFault.Kind.NETWORK ? "network" : "chip";
    return fault.codes().isEmpty()
        ? Stream.of(new Fault(kind, "", fault.level()))
        : fault.codes().stream().map(code -> new Fault(kind, code.code(), code.level()));
  }
}
