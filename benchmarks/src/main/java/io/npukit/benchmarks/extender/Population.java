package io.npukit.benchmarks.extender;

import com.google.gson.Gson;
import io.npukit.allocator.ChipSet;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.NodeMetadata;
import io.npukit.volcano.PodAnnotations;
import io.npukit.volcano.SuperPodSlot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Writes what 910 servers and their plugins would: each has a random set of chips in one pod. */
record Population(KubeClient client) {
  private static final DeviceType TYPE = new DeviceType("Ascend910");
  private static final ChipSet ALL = ChipSet.range(0, 8);

  static String nameOf(int node) {
    return "npu-worker-%05d.cluster.example".formatted(node);
  }

  /** Adds a node, and returns whether one of its rings is free. */
  boolean add(int number) throws KubeException {
    Random random = new Random(new SplittableRandom(number).nextLong());
    ChipSet held =
        ChipSet.copyOf(ALL.toList().stream().filter(chip -> random.nextInt(4) == 0).toList());
    ChipSet free = ALL.minus(held);
    addNode(nameOf(number));
    addConfigMap(nameOf(number), free);
    if (!held.isEmpty()) {
      addPod(nameOf(number), held);
    }
    return free.containsAll(ChipSet.range(0, 4)) || free.containsAll(ChipSet.range(4, 8));
  }

  /** Returns a container that asks for so many chips. */
  static Map<String, ?> container(String name, int chips) {
    Map<String, ?> limits = Map.of(TYPE.resource(), Integer.toString(chips));
    return Map.of("name", name, "image", "localhost/job", "resources", Map.of("limits", limits));
  }

  private void addNode(String name) throws KubeException {
    Map<Integer, NodeMetadata.Address> chips = new TreeMap<>();
    ALL.forEach(chip -> chips.put(chip, new NodeMetadata.Address("192.0.2." + (chip + 1), 0)));
    Map<String, String> annotations =
        new NodeMetadata(TYPE, chips, SuperPodSlot.UNKNOWN, false).toAnnotations();
    Map<String, String> labels = Map.of("accelerator-type", "module");
    create(
        "/api/v1/nodes",
        Map.of("metadata", Map.of("name", name, "labels", labels, "annotations", annotations)));
  }

  private void addConfigMap(String node, ChipSet free) throws KubeException {
    ChipSet none = ChipSet.of();
    Map<String, String> lists =
        new ChipLists(TYPE, free, none, none, none, List.of()).toDeviceList();
    create(
        "/api/v1/namespaces/kube-system/configmaps",
        Map.of(
            "metadata",
            Map.of(
                "name", DeviceInfoConfigMap.name(node),
                "labels", Map.of(DeviceInfoConfigMap.LABEL, "true")),
            "data",
            Map.of(
                DeviceInfoConfigMap.DEVICE_INFO,
                new DeviceInfo(lists, 1, Optional.empty()).toJson())));
  }

  private void addPod(String node, ChipSet chips) throws KubeException {
    Map<String, String> annotations =
        Map.of(
            PodAnnotations.REAL,
            TYPE.join(chips),
            PodAnnotations.PREDICATE_TIME,
            PodAnnotations.SERVED);
    create(
        "/api/v1/namespaces/default/pods",
        Map.of(
            "metadata", Map.of("name", node, "annotations", annotations),
            "spec",
                Map.of("nodeName", node, "containers", List.of(container("job", chips.size())))));
  }

  private void create(String path, Map<String, ?> object) throws KubeException {
    client.create(path, new Gson().toJsonTree(object).getAsJsonObject());
  }
}
