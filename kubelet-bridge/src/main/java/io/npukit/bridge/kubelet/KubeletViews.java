package io.npukit.bridge.kubelet;

import static java.util.stream.Collectors.joining;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.kubelet.CdiSpec;
import io.npukit.kubelet.ContainerGrant;
import io.npukit.kubelet.Device;
import io.npukit.kubelet.DeviceNode;
import io.npukit.kubelet.Mount;
import io.npukit.node.Allocation;
import io.npukit.node.ChipStatus;
import io.npukit.node.ContainerSetup;
import io.npukit.node.DeviceFile;
import io.npukit.node.Injection;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A snapshot in the kubelet's and the container runtime's terms. Pure. */
final class KubeletViews {
  static final String CDI_KIND = "npukit.io/npu";
  static final String CDI_VNPU = "v";
  static final String VNPU_NODE = "/dev/vdavinci";
  static final String VISIBLE_DEVICES = "ASCEND_VISIBLE_DEVICES";
  static final String RUNTIME_OPTIONS = "ASCEND_RUNTIME_OPTIONS";
  static final String VIRTUAL = "VIRTUAL";

  /** In dynamic mode the vendor tells PyTorch, MindSpore and TensorFlow their number of devices. */
  private static final List<String> DEVICE_COUNTS =
      List.of(
          "WORLD_SIZE",
          "LOCAL_WORLD_SIZE",
          "MS_WORKER_NUM",
          "MS_LOCAL_WORKER",
          "CM_WORKER_SIZE",
          "CM_LOCAL_WORKER");

  /** A chip or a vNPU, as a container runtime knows it. */
  private record Unit(String cdiName, DeviceFile file) {
    static Unit of(PhysicalId chip) {
      return new Unit(Integer.toString(chip.value()), DeviceFile.of(chip));
    }

    static Unit of(VnpuId vnpu) {
      int id = vnpu.value();
      return new Unit(CDI_VNPU + id, new DeviceFile("/dev/davinci" + id, VNPU_NODE + id));
    }

    CdiSpec.Device cdiDevice() {
      return new CdiSpec.Device(
          cdiName, new CdiSpec.Edits(Map.of(), nodes(List.of(file)), List.of()));
    }
  }

  private KubeletViews() {}

  static List<Device> devices(DeviceNames names, Map<Token, ChipStatus> listed, boolean numaHints) {
    // The Topology Manager counts a device without a NUMA node for no node, so all or none have
    // one.
    boolean hints =
        numaHints && listed.values().stream().allMatch(chip -> chip.numaNode().isPresent());
    List<Device> devices = new ArrayList<>();
    listed.forEach(
        (token, chip) ->
            devices.add(
                new Device(
                    names.deviceId(token),
                    chip.availability().listedHealthy(),
                    hints ? chip.numaNode() : OptionalInt.empty())));
    return devices;
  }

  static ContainerGrant grant(ContainerSetup setup, Allocation given, boolean dynamic) {
    List<Unit> units =
        given
            .vnpu()
            .map(vnpu -> List.of(Unit.of(vnpu)))
            .orElseGet(() -> given.chips().stream().distinct().map(Unit::of).toList());
    Map<String, String> environment = environment(setup, given);
    if (dynamic) {
      DEVICE_COUNTS.forEach(name -> environment.put(name, Integer.toString(units.size())));
      environment.put(
          "LOCAL_RANK",
          IntStream.range(0, units.size()).mapToObj(Integer::toString).collect(joining(",")));
    }
    if (setup.injection() == Injection.CDI) {
      List<String> names = units.stream().map(unit -> CDI_KIND + "=" + unit.cdiName()).toList();
      // Kubelets before 1.29 drop the CDI field in silence; the annotation gets through them.
      return new ContainerGrant(
          environment, List.of(), List.of(), CdiSpec.annotation("npukit", names), names);
    }
    List<DeviceFile> files = new ArrayList<>();
    if (setup.injection() == Injection.NODES) {
      files.addAll(setup.sharedNodes());
      units.forEach(unit -> files.add(unit.file()));
    }
    return new ContainerGrant(environment, nodes(files), List.of(), Map.of(), List.of());
  }

  /**
   * Names every chip and vNPU, healthy or not, and the vNPUs that have yet to be made again: a
   * container that restarts asks for its own.
   */
  static CdiSpec cdiSpec(NodeSnapshot node, ContainerSetup setup) {
    List<CdiSpec.Device> devices = new ArrayList<>();
    Set<VnpuId> vnpus = new TreeSet<>();
    for (ChipStatus chip : node.chips()) {
      devices.add(Unit.of(chip.id()).cdiDevice());
      chip.vnpus().forEach(vnpu -> vnpus.add(vnpu.id()));
    }
    node.slices().forEach(slice -> vnpus.add(slice.id()));
    vnpus.forEach(vnpu -> devices.add(Unit.of(vnpu).cdiDevice()));
    return new CdiSpec(CDI_KIND, devices, commonEdits(setup));
  }

  /**
   * Names every chip and vNPU, and whatever else a claim has. A claim brings no variables but
   * through its devices, and is served by CDI whatever the flags of the day.
   */
  static CdiSpec claimSpec(NodeSnapshot node, ContainerSetup setup) {
    ContainerSetup byCdi =
        new ContainerSetup(
            Injection.CDI,
            setup.sharedNodes(),
            setup.missingNodes(),
            setup.driverFiles(),
            setup.productEnvironment());
    Map<String, Token> tokens = new TreeMap<>();
    for (ChipStatus chip : node.chips()) {
      Stream.concat(
              Stream.of(new Token(chip.id())),
              chip.vnpus().stream().map(vnpu -> Token.vnpu(chip.id(), vnpu.id())))
          .forEach(token -> tokens.put(ClaimNames.cdiDevice(token, false), token));
    }
    for (Claim claim : node.occupancy().ledger().claims()) {
      claim
          .uses()
          .forEach(
              use -> tokens.put(ClaimNames.cdiDevice(use.token(), use.adminAccess()), use.token()));
    }
    List<CdiSpec.Device> devices = new ArrayList<>();
    tokens.forEach(
        (name, token) -> {
          Unit unit = token.vnpu().map(Unit::of).orElseGet(() -> Unit.of(token.namesake()));
          Allocation given = new Allocation(List.of(token.namesake()), token.vnpu());
          devices.add(
              new CdiSpec.Device(
                  name,
                  new CdiSpec.Edits(
                      environment(byCdi, given), nodes(List.of(unit.file())), List.of())));
        });
    return new CdiSpec(ClaimNames.CDI_KIND, devices, commonEdits(setup));
  }

  private static CdiSpec.Edits commonEdits(ContainerSetup setup) {
    List<Mount> mounts =
        setup.driverFiles().stream()
            .map(file -> new Mount(file.containerPath(), file.hostPath(), true))
            .toList();
    return new CdiSpec.Edits(Map.of(), nodes(setup.sharedNodes()), mounts);
  }

  private static Map<String, String> environment(ContainerSetup setup, Allocation given) {
    Map<String, String> environment = new HashMap<>(setup.environment(given.chips()));
    if (given.vnpu().isPresent()) {
      environment.put(RUNTIME_OPTIONS, VIRTUAL);
      if (setup.injection() != Injection.CDI) {
        environment.put(VISIBLE_DEVICES, Integer.toString(given.vnpu().get().value()));
      }
    }
    return environment;
  }

  private static List<DeviceNode> nodes(List<DeviceFile> files) {
    return files.stream()
        .map(file -> new DeviceNode(file.containerPath(), file.hostPath(), "rw"))
        .toList();
  }
}
