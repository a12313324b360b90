package io.npukit.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.PhysicalId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the host's {@code /dev}, {@code /sys} and driver files. What is unreadable is absent. */
final class Host {
  private static final Pattern CHIP_NODE = Pattern.compile("davinci([0-9]{1,3})");
  private static final Pattern NUMA_NODE = Pattern.compile("[0-9]{1,4}");
  private static final int HIGHEST_PHYSICAL_ID = 255;
  private static final String HUAWEI = "0x19e5";

  /** The PCI devices of 310, 310B, 310P, 910, A2 and A3. Huawei makes other devices too. */
  private static final Set<String> NPU_DEVICES =
      Set.of("0xd100", "0xd105", "0xd500", "0xd801", "0xd802", "0xd803");

  private static final Set<String> SIMULATED_NODES =
      Set.of("davinci_manager", "hisi_hdc", "devmm_svm");

  private final Path root;
  private final Path driverRoot;
  private final Path pciDevices;
  private final boolean simulated;

  Host(NodeSettings settings) {
    root = settings.hostRoot();
    driverRoot = settings.driverRoot();
    pciDevices = root.resolve("sys/bus/pci/devices");
    simulated = settings.has(NodeSettings.Option.SIMULATED);
  }

  HostFacts read(List<Chip> chips) {
    Set<String> nodes = new HashSet<>(names(root.resolve("dev")));
    if (simulated) {
      nodes.addAll(SIMULATED_NODES);
    }
    Set<String> driverFiles = new HashSet<>();
    for (String file :
        Product.of(chips).map(found -> found.kit().driverFiles()).orElse(List.of())) {
      DriverFile.candidates(file, driverRoot).stream()
          .map(DriverFile::hostPath)
          .filter(path -> root.resolve(path.substring(1)).toFile().exists())
          .forEach(driverFiles::add);
    }
    Map<PhysicalId, Integer> numaNodes = new HashMap<>();
    for (Chip chip : chips) {
      chip.pciAddress()
          .flatMap(address -> pciAttribute(address, "numa_node"))
          .filter(text -> NUMA_NODE.matcher(text).matches())
          .ifPresent(text -> numaNodes.put(chip.physicalId(), Integer.valueOf(text)));
    }
    return new HostFacts(nodes, driverFiles, numaNodes);
  }

  /** Returns a sign that the node has an NPU, whatever the driver's library says. */
  Optional<String> signOfNpus() {
    Set<PhysicalId> chips = chipNodes(names(root.resolve("dev")));
    if (!chips.isEmpty()) {
      return Optional.of("the device node /dev/davinci" + chips.iterator().next().value());
    }
    return names(pciDevices).stream()
        .sorted()
        .filter(address -> pciAttribute(address, "vendor").filter(HUAWEI::equals).isPresent())
        .filter(
            address -> pciAttribute(address, "device").filter(NPU_DEVICES::contains).isPresent())
        .map(address -> "an Ascend PCI device at " + address)
        .findFirst();
  }

  /** Returns the chips that these names in {@code /dev} stand for, in ascending order. */
  static Set<PhysicalId> chipNodes(Iterable<String> deviceNodes) {
    Set<PhysicalId> chips = new TreeSet<>();
    for (String name : deviceNodes) {
      Matcher matcher = CHIP_NODE.matcher(name);
      if (matcher.matches() && Integer.parseInt(matcher.group(1)) <= HIGHEST_PHYSICAL_ID) {
        chips.add(new PhysicalId(Integer.parseInt(matcher.group(1))));
      }
    }
    return chips;
  }

  private Optional<String> pciAttribute(String address, String name) {
    try {
      return Optional.of(
          Files.readString(pciDevices.resolve(address).resolve(name), ISO_8859_1).strip());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static List<String> names(Path folder) {
    String[] names = folder.toFile().list();
    return names == null ? List.of() : List.of(names);
  }
}
