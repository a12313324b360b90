package io.npukit.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.e2e.Checkout;
import io.npukit.testkit.cluster.ClusterPrograms;
import io.npukit.testkit.cluster.ControlPlane;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of docs/cert-importer.md against a real API server. */
class LeastRightsIT {
  private static final String AS_NODE = "kubectl --kubeconfig=node-1.conf ";

  @TempDir Path folder;

  @Test
  void theManualsKubeConfigCanDoWhatThePluginNeedsAndNoMoreUntilItIsRevoked() throws Exception {
    String page = Files.readString(Checkout.ROOT.resolve("docs/cert-importer.md"));
    List<String> blocks =
        Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL)
            .matcher(page.substring(page.indexOf("## A KubeConfig with the least rights")))
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(blocks).hasSize(2);

    try (ControlPlane plane = ControlPlane.start()) {
      plane.apply("apiVersion: v1\nkind: Node\nmetadata: {name: node-1}\n");
      // The second time is a renewal.
      shell(plane, blocks.get(0));
      shell(plane, blocks.get(0));
      assertThat(Files.getPosixFilePermissions(folder.resolve("node-1.conf")))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));

      for (String right :
          List.of(
              "get nodes/node-1",
              "patch nodes/node-1 --subresource=status",
              "watch pods -A",
              "patch pods -n default",
              "watch configmaps/mindx-dl-deviceinfo-node-1 -n kube-system",
              "update configmaps/mindx-dl-deviceinfo-node-1 -n kube-system",
              "create events -n default")) {
        await()
            .atMost(Duration.ofMinutes(1))
            .untilAsserted(() -> assertThat(canI(plane, right)).as(right).isEqualTo("yes"));
      }
      for (String right :
          List.of(
              "get nodes/node-2",
              "list nodes",
              "patch nodes/node-1",
              "patch nodes/node-2 --subresource=status",
              "update configmaps/mindx-dl-deviceinfo-node-2 -n kube-system",
              "list configmaps -n kube-system",
              "delete pods -n default",
              "get secrets -n kube-system")) {
        assertThat(canI(plane, right)).as(right).isEqualTo("no");
      }
      // Unlike kubectl patch, this does not get nodes/status first.
      Files.writeString(
          folder.resolve("label.yaml"),
          "apiVersion: v1\nkind: Node\nmetadata: {name: node-1, labels: {chip: '910'}}\n");
      shell(plane, AS_NODE + "apply --server-side --subresource=status -f label.yaml");
      assertThat(plane.kubectl("get", "node", "node-1", "-o=jsonpath={.metadata.labels.chip}"))
          .isEqualTo("910");

      shell(plane, "mkdir host; cert-importer -hostRoot=host -kubeConfig=- < node-1.conf");
      assertThat(shell(plane, "cert-importer -hostRoot=host -show"))
          .contains("system:serviceaccount:kube-system:npukit-node-1");

      shell(plane, blocks.get(1));
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofSeconds(1))
          .untilAsserted(
              () ->
                  assertThat(shell(plane, AS_NODE + "get --raw /api/v1/nodes/node-1 2>&1 || true"))
                      .contains("Unauthorized"));
    }
  }

  private String canI(ControlPlane plane, String right) throws Exception {
    return shell(plane, AS_NODE + "auth can-i " + right + " || true");
  }

  /** Runs a script that must succeed, with an administrator's kubectl, and returns its output. */
  private String shell(ControlPlane plane, String script) throws Exception {
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-euc", script)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    Map<String, String> environment = builder.environment();
    environment.keySet().retainAll(List.of("PATH", "JAVA_HOME"));
    Path programs = ClusterPrograms.fromEnvironment().find("kubectl").getParent();
    environment.put(
        "PATH",
        Checkout.DISTRIBUTION.resolve("bin") + ":" + programs + ":" + System.getenv("PATH"));
    environment.put("HOME", folder.toString());
    environment.put("KUBECONFIG", plane.kubeconfig().toString());
    environment.put("NODE", "node-1");
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as(script).isTrue();
      assertThat(process.exitValue()).as("%s%n%s", script, Files.readString(err)).isZero();
      return Files.readString(out).strip();
    } finally {
      process.destroyForcibly();
    }
  }
}
