package io.npukit.testkit.host;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.testkit.cluster.QemuNode;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.util.List;

/**
 * A guest as a server with NPUs and no driver, on whose {@code /} a {@link SimulatedPackage} works.
 * Its systemd, containerd and reboots are real. The PCI bus, which its containers see too, and the
 * driver are simulated.
 *
 * <p>Thread-safe. A failure in the guest is a {@link io.npukit.testkit.cluster.ClusterException}.
 */
public final class GuestHost {
  private static final String STATE = "/var/lib/simulated-npu";
  private static final String BUS =
      """
      {"destination": "/sys/bus/pci/devices", "source": "%s/sys/bus/pci/devices",
       "type": "bind", "options": ["bind", "ro"]}
      """
          .formatted(STATE);

  private final QemuNode node;

  private GuestHost(QemuNode node) {
    this.node = node;
  }

  /**
   * Prepares a node from {@link QemuNode#bootWithSystemd}, once.
   *
   * @param machine one of {@link io.npukit.testkit.dcmi.SimulatedMachine#names()}
   */
  public static GuestHost prepare(QemuNode node, String machine) {
    try (SimulatedLibrary library = Tree.unchecked(() -> SimulatedLibrary.create(machine))) {
      Tree files = new Tree(library.directory());
      new HostLayout(files, files).hardware(library.machine());
      JsonObject container =
          JsonParser.parseString(node.run("ctr oci spec").outputOrThrow()).getAsJsonObject();
      container.getAsJsonArray("mounts").add(JsonParser.parseString(BUS));
      files.write("container.json", container.toString());
      files.write("prepare-guest", Tree.resource("prepare-guest"));
      node.copyIn(files.top(), STATE);
    }
    node.run("bash " + STATE + "/prepare-guest").outputOrThrow();
    return new GuestHost(node);
  }

  /** As {@link HostFolder#journal(String)}; it has the packages' runs, and those of the runtime. */
  public List<String> journal(String start) {
    return node.run("cat " + STATE + "/journal")
        .outputOrThrow()
        .lines()
        .filter(line -> line.startsWith(start))
        .toList();
  }

  /** As {@link HostFolder#setGateClosed}. */
  public void setGateClosed(boolean closed) {
    node.run((closed ? "touch " : "rm -f ") + STATE + "/gate").outputOrThrow();
  }
}
