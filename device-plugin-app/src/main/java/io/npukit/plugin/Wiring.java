package io.npukit.plugin;

import static java.util.stream.Collectors.toSet;

import io.npukit.allocator.Policy;
import io.npukit.bridge.kubelet.BridgeSettings;
import io.npukit.bridge.kubelet.PublicNames;
import io.npukit.bridge.volcano.PublishSettings;
import io.npukit.bridge.volcano.PublishSettings.ServerId;
import io.npukit.bridge.volcano.Reporter;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.DriverFile;
import io.npukit.node.Injection;
import io.npukit.node.NodeSettings;
import io.npukit.node.NodeSettings.Option;
import io.npukit.node.Placer;
import io.npukit.plugin.flags.Features;
import io.npukit.plugin.flags.Settings;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.NameCustomization;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns the command line and the environment into the libraries' settings. Pure. */
final class Wiring {
  private Wiring() {}

  static NodeSettings node(Settings flags, Map<String, String> environment) {
    NodeSettings node =
        NodeSettings.defaults()
            .withHostRoot(flags.hostRoot())
            .withDriverRoot(flags.driverRoot().orElse(Path.of(DriverFile.USUAL_ROOT)))
            .withPollPeriod(flags.listWatchPeriod())
            .withExcluded(flags.excludeDevices().stream().map(PhysicalId::new).collect(toSet()))
            .withInjection(injection(flags, environment))
            .with(Option.SIMULATED, flags.simulate().isPresent())
            .with(Option.EDGE, flags.features().edge());
    return flags.observeOnly()
        ? node
        : node.withStateDir(flags.stateDir())
            .with(Option.HOT_RESET, flags.features().hotReset())
            .with(Option.DYNAMIC_VNPUS, flags.features().dynamicVnpus())
            .with(Option.DRA, flags.dra())
            .with(Option.FOLLOWS_PODS, flags.volcano() || flags.dra())
            .with(Option.HOLDS_RECOVERED, flags.holdsRecovered());
  }

  static Placer placer(Settings flags) {
    Policy policy =
        switch (flags.placement()) {
          case COMPACT -> Policy.compact();
          case VENDOR -> Policy.vendor();
        };
    return new Placer(policy, flags.rejectIllegalPlacement());
  }

  static BridgeSettings bridge(Settings flags, NameCustomization names) {
    Map<String, PublicNames> renamed = new HashMap<>();
    for (String name : List.of("Ascend310", "Ascend310P", "Ascend910")) {
      DeviceType type = names.apply(new DeviceType(name));
      renamed.put(name, new PublicNames(type.resource(), type.prefix()));
    }
    Features features = flags.features();
    return new BridgeSettings(
        flags.hostRoot(), flags.numaHints(), features.replicas(), features.byModel(), renamed);
  }

  static PublishSettings publishing(Settings flags, Reporter reporter) {
    return new PublishSettings(
        reporter,
        flags.listWatchPeriod(),
        flags.holdsRecovered(),
        flags.podUidAsServerId() ? ServerId.POD_UID : ServerId.NODE_IP);
  }

  /** Gives the published type the names under which pods ask the kubelet for it. */
  static PublishSettings named(PublishSettings plain, Settings flags, NameCustomization names) {
    return new PublishSettings(
        plain.reporter(),
        plain.pollPeriod(),
        plain.holdsRecovered(),
        plain.serverId(),
        type -> publicType(type, flags, names));
  }

  private static DeviceType publicType(DeviceType type, Settings flags, NameCustomization names) {
    DeviceType edge = new DeviceType("davinci-mini");
    return flags.features().edge() && type.name().equals("Ascend310")
        ? type.renamed(edge.resource(), edge.prefix(), Optional.empty())
        : names.apply(type);
  }

  private static Injection injection(Settings flags, Map<String, String> environment) {
    if (flags.dra()) {
      return Injection.CDI;
    }
    // The Ascend runtime sets this variable in every container that it starts, ours included.
    boolean runtime =
        flags.useAscendDocker()
            && !flags.features().byModel()
            && "True".equals(environment.get("ASCEND_DOCKER_RUNTIME"));
    return switch (flags.deviceInjection()) {
      case AUTO -> runtime ? Injection.RUNTIME_WHERE_POSSIBLE : Injection.NODES;
      case RUNTIME -> Injection.RUNTIME;
      case NODES -> Injection.NODES;
      case CDI -> Injection.CDI;
    };
  }
}
