package io.npukit.node;

import static java.util.stream.Collectors.joining;

import io.npukit.dcmi.PhysicalId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What every container needs on this node, beside its own chips' device nodes.
 *
 * @param injection how it gets there; never {@link Injection#RUNTIME_WHERE_POSSIBLE}
 * @param sharedNodes the control nodes that the host has
 * @param missingNodes the control nodes that this injection needs and the host lacks
 * @param driverFiles the driver's libraries and tools that the host has
 * @param productEnvironment the variables that do not depend on the chips
 */
public record ContainerSetup(
    Injection injection,
    List<DeviceFile> sharedNodes,
    List<String> missingNodes,
    List<DriverFile> driverFiles,
    Map<String, String> productEnvironment) {

  /** Copies the collections. */
  public ContainerSetup {
    sharedNodes = List.copyOf(sharedNodes);
    missingNodes = List.copyOf(missingNodes);
    driverFiles = List.copyOf(driverFiles);
    productEnvironment = Map.copyOf(productEnvironment);
  }

  static ContainerSetup of(Product product, HostFacts host, NodeSettings settings) {
    Injection wanted = settings.injection();
    ContainerKit kit =
        settings.has(NodeSettings.Option.EDGE) ? product.kit().withEdgeNodes() : product.kit();
    Injection injection = wanted;
    if (wanted == Injection.RUNTIME_WHERE_POSSIBLE) {
      injection = product.runtimeWorks() ? Injection.RUNTIME : Injection.NODES;
    }
    List<DeviceFile> shared = new ArrayList<>();
    List<String> missing = new ArrayList<>();
    for (ContainerKit.SharedNode node : kit.nodes()) {
      Optional<String> hostName =
          node.hostNames().stream().filter(host.deviceNodes()::contains).findFirst();
      if (hostName.isPresent()) {
        shared.add(new DeviceFile("/dev/" + node.name(), "/dev/" + hostName.get()));
      } else if (node.required() && injection != Injection.RUNTIME) {
        missing.add("/dev/" + node.name());
      }
    }
    List<DriverFile> files =
        kit.driverFiles().stream()
            .flatMap(
                path ->
                    DriverFile.candidates(path, settings.driverRoot()).stream()
                        .filter(file -> host.driverFiles().contains(file.hostPath()))
                        .limit(1))
            .toList();
    return new ContainerSetup(injection, shared, missing, files, kit.environment());
  }

  /** Returns the environment of a container that gets these chips, in this order. */
  public Map<String, String> environment(List<PhysicalId> chips) {
    // With CDI the list is empty, so that an Ascend runtime on the node injects nothing a second
    // time, nor acts on a value from the image.
    String visible =
        injection == Injection.CDI
            ? ""
            : chips.stream().map(chip -> Integer.toString(chip.value())).collect(joining(","));
    Map<String, String> environment = new HashMap<>(productEnvironment);
    environment.put("ASCEND_VISIBLE_DEVICES", visible);
    environment.put("ASCEND_RUNTIME_OPTIONS", "");
    return Map.copyOf(environment);
  }

  /** Returns why no container can be set up, with the remedy. */
  public Optional<String> problem() {
    if (missingNodes.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "containers need "
            + String.join(", ", missingNodes)
            + ", which the plugin cannot see: check that the driver is loaded, and run the plugin"
            + " privileged or point -hostRoot at the host's root");
  }
}
