package io.npukit.bridge.kubelet;

import io.npukit.dcmi.PhysicalId;
import io.npukit.kubelet.CdiSpec;
import io.npukit.kubelet.ContainerGrant;
import io.npukit.kubelet.Device;
import io.npukit.kubelet.DeviceNode;
import io.npukit.kubelet.Mount;
import io.npukit.node.ChipStatus;
import io.npukit.node.ContainerSetup;
import io.npukit.node.DeviceFile;
import io.npukit.node.Injection;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/** A snapshot in the kubelet's and the container runtime's terms. Pure. */
final class KubeletViews {
  static final String CDI_KIND = "npukit.io/npu";

  private KubeletViews() {}

  /** Returns the tokens that the kubelet is told of, in order, each with the chip it stands for. */
  static Map<Token, ChipStatus> listed(NodeSnapshot node) {
    Map<PhysicalId, ChipStatus> chips = new HashMap<>();
    node.whole().forEach(chip -> chips.put(chip.id(), chip));
    Map<Token, ChipStatus> listed = new TreeMap<>();
    node.occupancy()
        .aliases()
        .pairs()
        .forEach(
            (token, id) -> {
              ChipStatus chip = chips.get(id);
              if (chip != null) {
                listed.put(token, chip);
              }
            });
    return listed;
  }

  static List<Device> devices(NodeSnapshot node, DeviceNames names, boolean numaHints) {
    Map<Token, ChipStatus> listed = listed(node);
    // The Topology Manager counts a device without a NUMA node for no node, so all or none have
    // one.
    boolean hints =
        numaHints && listed.values().stream().allMatch(chip -> chip.numaNode().isPresent());
    List<Device> devices = new ArrayList<>();
    listed.forEach(
        (token, chip) ->
            devices.add(
                new Device(
                    names.deviceId(token.namesake()),
                    chip.availability().listedHealthy(),
                    hints ? chip.numaNode() : OptionalInt.empty())));
    return devices;
  }

  static ContainerGrant grant(ContainerSetup setup, List<PhysicalId> chips) {
    Map<String, String> environment = setup.environment(chips);
    if (setup.injection() == Injection.CDI) {
      List<String> names = chips.stream().map(chip -> CDI_KIND + "=" + chip.value()).toList();
      // Kubelets before 1.29 drop the CDI field in silence; the annotation gets through them.
      return new ContainerGrant(
          environment, List.of(), List.of(), CdiSpec.annotation("npukit", names), names);
    }
    List<DeviceFile> files = new ArrayList<>();
    if (setup.injection() == Injection.NODES) {
      files.addAll(setup.sharedNodes());
      chips.forEach(chip -> files.add(DeviceFile.of(chip)));
    }
    return new ContainerGrant(environment, nodes(files), List.of(), Map.of(), List.of());
  }

  /** Names every chip, healthy or not: a container that restarts asks for its own again. */
  static CdiSpec cdiSpec(NodeSnapshot node, ContainerSetup setup) {
    List<CdiSpec.Device> devices =
        node.chips().stream()
            .map(
                chip ->
                    new CdiSpec.Device(
                        Integer.toString(chip.id().value()),
                        new CdiSpec.Edits(
                            Map.of(), nodes(List.of(DeviceFile.of(chip.id()))), List.of())))
            .toList();
    List<Mount> mounts =
        setup.driverFiles().stream().map(path -> new Mount(path, path, true)).toList();
    return new CdiSpec(
        CDI_KIND, devices, new CdiSpec.Edits(Map.of(), nodes(setup.sharedNodes()), mounts));
  }

  private static List<DeviceNode> nodes(List<DeviceFile> files) {
    return files.stream()
        .map(file -> new DeviceNode(file.containerPath(), file.hostPath(), "rw"))
        .toList();
  }
}
