package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.TestCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A running pod that has written down what it sees from inside its container. */
record Pod(TestCluster cluster, String name) {
  private static final String MANIFEST =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: %1$s}
      spec:
        hostNetwork: true
        restartPolicy: Never
        automountServiceAccountToken: false
        terminationGracePeriodSeconds: 1
        containers:
        - name: main
          image: %2$s
          resources: {limits: {%3$s}}
          volumeMounts: [{name: report, mountPath: /report}]
          command:
          - sh
          - -ec
          - |
            find /dev -maxdepth 1 -type c -exec stat -c '%%n %%t:%%T' {} + > /report/devices
            cat /proc/mounts > /report/mounts
            env > /report/environment
            while touch /report/heartbeat; do sleep 2; done
        volumes:
        - name: report
          hostPath: {path: /var/reports/%1$s, type: DirectoryOrCreate}
      """;

  /** Has the scheduler place a pod that asks for so many chips, and waits for its report. */
  static Pod start(TestCluster cluster, String name, int chips) {
    String limits = chips == 0 ? "" : "huawei.com/Ascend910: " + chips;
    cluster.plane().apply(MANIFEST.formatted(name, cluster.node().image(), limits));
    Pod pod = new Pod(cluster, name);
    patiently(name + " to start").until(() -> !pod.field(".status.phase").equals("Pending"));
    assertThat(pod.field(".status.phase")).as(pod.field(".status")).isEqualTo("Running");
    pod.awaitHeartbeat();
    return pod;
  }

  /**
   * Returns the device nodes beyond those that every container has, as lines such as {@code
   * /dev/davinci1 f0:1}, with the major and minor numbers in hexadecimal.
   */
  List<String> devices() {
    return report("devices").stream()
        .filter(line -> !line.matches("/dev/(null|zero|full|random|urandom|tty) .*"))
        .toList();
  }

  List<String> mounts() {
    return report("mounts");
  }

  List<String> environment() {
    return report("environment");
  }

  /** Returns once the container has shown that it still runs. */
  void awaitHeartbeat() {
    String file = "/var/reports/" + name + "/heartbeat";
    cluster.inGuest("rm -f " + file);
    patiently(name + " to show life")
        .until(() -> cluster.node().run("test -f " + file).status() == 0);
  }

  String field(String jsonPath) {
    return cluster.plane().kubectl("get", "pod", name, "-o=jsonpath={" + jsonPath + "}");
  }

  private List<String> report(String file) {
    return cluster.inGuest("cat /var/reports/" + name + "/" + file).lines().toList();
  }
}
