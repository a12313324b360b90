package io.npukit.examples;

import io.npukit.kubelet.ContainerGrant;
import io.npukit.kubelet.Device;
import io.npukit.kubelet.DeviceNode;
import io.npukit.kubelet.DevicePlugin;
import io.npukit.kubelet.DevicePluginServer;
import io.npukit.kubelet.KubeletPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A device plugin for another kind of device, USB serial ports, on {@code kubelet-api}. */
public final class SerialPortPlugin {
  private SerialPortPlugin() {}

  /** Runs until it is ended. Takes one argument: where the host's root is, usually {@code /}. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length != 1) {
      System.err.println("Usage: SerialPortPlugin HOST_ROOT");
      System.exit(2);
    }
    Path hostRoot = Path.of(args[0]);

    DevicePlugin plugin =
        ids -> {
          List<DeviceNode> nodes =
              ids.stream().map(id -> new DeviceNode("/dev/" + id, "/dev/" + id, "rw")).toList();
          Map<String, String> env = Map.of("SERIAL_PORTS", String.join(",", ids));
          return new ContainerGrant(env, nodes, List.of(), Map.of(), List.of());
        };
    try (DevicePluginServer server =
        DevicePluginServer.builder("example.com/serial", "serial.sock", plugin)
            .paths(KubeletPaths.under(hostRoot))
            .start(ports(hostRoot))) {
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      while (true) {
        Thread.sleep(1000);
        server.publish(ports(hostRoot)); // The kubelet hears only of changes.
      }
    }
  }

  private static List<Device> ports(Path hostRoot) throws IOException {
    try (Stream<Path> nodes = Files.list(hostRoot.resolve("dev"))) {
      return nodes
          .map(node -> node.getFileName().toString())
          .filter(name -> name.matches("ttyUSB[0-9]+"))
          .map(name -> new Device(name, true))
          .toList();
    }
  }
}
