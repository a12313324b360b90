package io.npukit.e2e.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.npukit.operator.api.Condition;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Step;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A pool in HostInstall mode whose scripted nodes, {@code NAME-1} and so on, began with {@link
 * #OLD}.
 */
record ScriptedPool(OperatorRig rig, String name, List<ScriptedNode> nodes) {
  static final String OLD = "25.3.RC1";
  static final String NEW = "25.5.0";

  /** Returns once all its nodes are ready. The policies are more lines of its spec. */
  static ScriptedPool ready(OperatorRig rig, String name, int size, String policies) {
    List<ScriptedNode> nodes =
        IntStream.rangeClosed(1, size)
            .mapToObj(number -> rig.addScriptedNode(name + "-" + number, name, OLD))
            .toList();
    rig.applyPool(name, driver(OLD) + policies);
    ScriptedPool pool = new ScriptedPool(rig, name, nodes);
    pool.awaitAll(OLD);
    return pool;
  }

  static String driver(String version) {
    return """
        driver:
          mode: HostInstall
          version: "%s"
          packages: [{hostPath: "/opt/{version}.run", sha256: "%s"}]
        """
        .formatted(version, Hashing.sha256().hashString(version, UTF_8));
  }

  ScriptedNode node(int number) {
    return nodes.get(number - 1);
  }

  void want(String version) {
    rig.patchPool(name, driver(version));
  }

  void awaitAll(String version) {
    nodes.forEach(node -> rig.awaitReady(node.name(), version));
  }

  /** Waits until the pool's condition Progressing has this reason, and returns its message. */
  String awaitProgress(String reason) {
    return progressing(
            rig.awaitPool(name, reason, pool -> progressing(pool).reason().equals(reason)))
        .message();
  }

  /** Returns how many installs have ended well on each node. */
  List<Integer> installs() {
    return nodes.stream().map(node -> node.journal("driver-installed").size()).toList();
  }

  int mostCordoned() {
    return rig.mostCordoned(nodes.stream().map(ScriptedNode::name).toList());
  }

  /** Returns the most nodes that were ever between the cordon and its lifting, by their records. */
  int mostOut() {
    return mostAtOnce(rig, nodes, EnumSet.range(Step.DRAINING, Step.UNCORDONING));
  }

  static int mostAtOnce(OperatorRig rig, List<ScriptedNode> nodes, Set<Step> steps) {
    List<String> names = nodes.stream().map(ScriptedNode::name).toList();
    Set<String> now = new HashSet<>();
    int most = 0;
    for (NpuNode state : rig.history()) {
      String name = state.metadata().name();
      now.remove(name);
      if (names.contains(name) && steps.contains(state.status().step())) {
        now.add(name);
      }
      most = Math.max(most, now.size());
    }
    return most;
  }

  private static Condition progressing(NpuPool pool) {
    return ClusterAdmin.condition(pool.status().conditions(), "Progressing");
  }
}
