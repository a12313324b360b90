package io.npukit.e2e.cluster;

import static java.util.stream.Collectors.joining;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The simulated driver of an 8-chip 910 server, installed in the guest as the real one would be.
 */
record GuestDriver(TestCluster cluster) {
  static final String LIBRARIES = "/usr/local/Ascend/driver/lib64";
  static final String LIBRARY_FOLDER = LIBRARIES + "/driver";

  // Linux leaves this major number, 240, to local use. No kernel driver stands behind it.
  private static final String MAJOR = "f0";
  private static final List<String> SHARED_NODES =
      List.of(node("davinci_manager", 100), node("hisi_hdc", 101), node("devmm_svm", 102));

  /** Returns the nodes that these chips need, in the form of {@link Container#devices}. */
  static List<String> nodesFor(IntStream chips) {
    return Stream.concat(chips.mapToObj(id -> node("davinci" + id, id)), SHARED_NODES.stream())
        .toList();
  }

  void install() throws IOException {
    try (SimulatedLibrary library = SimulatedLibrary.create("910-8")) {
      cluster.node().copyIn(library.directory(), LIBRARY_FOLDER);
    }
    cluster.inGuest(
        nodesFor(IntStream.range(0, 8)).stream()
            .map(node -> node.replaceAll("(.+) (.+):(.+)", "mknod $1 c \\$((0x$2)) \\$((0x$3))"))
            .collect(joining("\n")));
  }

  void raiseFault(int chip) {
    send("raise " + chip + " 80e18402 2");
  }

  void endFault(int chip) {
    send("recover " + chip + " 80e18402");
  }

  /** Returns each misuse of its API that the library noticed. */
  List<String> violations() {
    String report = cluster.inGuest("cat " + LIBRARY_FOLDER + "/libdcmi.report");
    return report.lines().filter(line -> line.startsWith("violation")).toList();
  }

  private void send(String command) {
    cluster.inGuest("echo " + command + " >> " + LIBRARY_FOLDER + "/libdcmi.control");
  }

  private static String node(String name, int minor) {
    return "/dev/%s %s:%x".formatted(name, MAJOR, minor);
  }
}
