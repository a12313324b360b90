package io.npukit.benchmarks.operator;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes what admins, kubelets and agents would, on an API server that has no controllers. */
record Population(KubeClient client) {
  static final int POOLS = 10;
  static final String NAMESPACE = "npukit";
  static final String GROUP = "/apis/npukit.io/v1alpha1/";

  private static final String VERSION = "25.5.0";
  private static final int LISTED_IMAGES = 50;

  void addPool(int number) throws KubeException {
    client.create(
        GROUP + "npupools",
        json(
            """
            {apiVersion: 'npukit.io/v1alpha1', kind: NPUPool, metadata: {name: '%1$s'},
             spec: {nodeSelector: {pool: '%1$s'},
                    driver: {mode: HostInstall, version: '%2$s',
                             packages: [{hostPath: '/opt/driver.run', sha256: '%3$s'}]}}}
            """
                .formatted(poolOf(number), VERSION, "0".repeat(64))));
  }

  /** Adds a Node as large as a real one, with the pods of an agent, a plugin and a job. */
  void addNode(int number) throws KubeException {
    String images =
        IntStream.range(0, LISTED_IMAGES)
            .mapToObj(
                image ->
                    "{names: ['localhost/team/image@sha256:%064d', 'localhost/team/image:%1$d'], sizeBytes: 1}"
                        .formatted(image))
            .collect(Collectors.joining(","));
    client.create(
        "/api/v1/nodes",
        json(
            """
            {metadata: {name: '%s', labels: {pool: '%s', 'npukit.io/npu.present': 'true'}},
             status: {conditions: [{type: Ready, status: 'True'}], images: [%s],
                      nodeInfo: {bootID: boot, containerRuntimeVersion: 'containerd://1.7.27'}}}
            """
                .formatted(nameOf(number), poolOf(number), images)));
    addPod(number, "agent", "npu-operator", "{}");
    addPod(number, "device-plugin", "npu-operator", "{}");
    addPod(number, "job", "user", "{'huawei.com/Ascend910': '8'}");
  }

  /** Reports as the node's agent, with so many of its eight chips answering. */
  void report(String node, int chips) throws KubeException {
    client.mergePatch(
        GROUP + "npunodes/" + node + "/status",
        json(
            """
            {status: {host: {bootId: boot,
              machine: {chip: '910b', arch: arm64, kernel: '5.10.0', os: 'openeuler22.03', chips: 8},
              installed: {mode: HostInstall, version: '%1$s', root: '/usr/local/Ascend/driver'},
              probe: {passed: %2$s, version: '%1$s', chips: %3$d, passedThisBoot: true}}}}
            """
                .formatted(VERSION, chips == 8, chips)));
  }

  void setNotReady(String node) throws KubeException {
    client.mergePatch(
        "/api/v1/nodes/" + node + "/status",
        json("{status: {conditions: [{type: Ready, status: 'False'}]}}"));
  }

  static String nameOf(int node) {
    return "node-" + node;
  }

  private static String poolOf(int node) {
    return "pool-" + node % POOLS;
  }

  private void addPod(int node, String component, String manager, String limits)
      throws KubeException {
    String pods = "/api/v1/namespaces/" + NAMESPACE + "/pods";
    String name = component + "-" + node;
    client.create(
        pods,
        json(
            """
            {metadata: {name: '%s', labels: {'npukit.io/pool': '%s',
               'app.kubernetes.io/component': '%s', 'app.kubernetes.io/managed-by': '%s'}},
             spec: {nodeName: '%s',
                    containers: [{name: main, image: 'localhost/main', resources: {limits: %s}}]}}
            """
                .formatted(name, poolOf(node), component, manager, nameOf(node), limits)));
    client.mergePatch(
        pods + "/" + name + "/status",
        json("{status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}"));
  }

  private static JsonObject json(String text) {
    return JsonParser.parseString(text).getAsJsonObject();
  }
}
