package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.TestCluster.patiently;

import java.util.List;
import java.util.stream.Stream;

/** What a container of a {@link PodManifest} saw from the inside. */
record Container(TestCluster cluster, String pod, String name) {
  static final String REPORTS = "/var/reports/";
  private static final String DEVICE = " character special file";

  /**
   * Returns the device nodes beyond those that every container has, as lines such as {@code
   * /dev/davinci1 f0:1}, with the major and minor numbers in hexadecimal.
   */
  List<String> devices() {
    return report("files").stream()
        .filter(line -> line.endsWith(DEVICE))
        .map(line -> line.replace(DEVICE, ""))
        .filter(line -> !line.matches("/dev/(null|zero|full|random|urandom|tty) .*"))
        .toList();
  }

  List<String> mounts() {
    return report("mounts");
  }

  /** Returns the chips that {@code ASCEND_VISIBLE_DEVICES} names. */
  List<Integer> visibleChips() {
    String prefix = "ASCEND_VISIBLE_DEVICES=";
    return report("environment").stream()
        .filter(variable -> variable.startsWith(prefix))
        .flatMap(variable -> Stream.of(variable.substring(prefix.length()).split(",", -1)))
        .map(Integer::valueOf)
        .toList();
  }

  /** Returns once the container has written its report. */
  void awaitReport() {
    patiently(pod + "/" + name + " to show life")
        .until(() -> cluster.node().run("test -f " + file("heartbeat")).status() == 0);
  }

  /** Returns once the container has shown that it still runs. */
  void awaitHeartbeat() {
    cluster.inGuest("rm -f " + file("heartbeat"));
    awaitReport();
  }

  /** Has the container exit with 0, and removes its report, which only a new start writes again. */
  void end() {
    cluster.inGuest("cd " + file("") + "; rm files mounts environment; touch stop");
  }

  private List<String> report(String file) {
    return cluster.inGuest("cat " + file(file)).lines().toList();
  }

  private String file(String file) {
    return REPORTS + pod + "/" + name + "/" + file;
  }
}
