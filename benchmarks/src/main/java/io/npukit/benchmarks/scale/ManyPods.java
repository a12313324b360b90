package io.npukit.benchmarks.scale;

import static io.npukit.benchmarks.support.Table.format;

import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.plugin.PluginProcess;
import java.util.List;

/** Pods without chips, which the kubelet's pod resources list all the same. */
record ManyPods(int factor) implements LoadOn910 {
  /** The most that a kubelet takes by default. */
  private static final int USUAL_PODS = 110;

  @Override
  public String size() {
    return format("%,d pods", USUAL_PODS * factor);
  }

  @Override
  public String operation() {
    return "admission";
  }

  @Override
  public List<String> prepare(Surroundings node) {
    List<ContainerRequest> containers =
        List.of(ContainerRequest.plain("main"), ContainerRequest.plain("proxy"));
    for (int pod = 0; pod < USUAL_PODS * factor; pod++) {
      node.kubelet().admit("web-frontend-7c9d8b6f54-" + pod, containers);
    }
    return List.of();
  }

  @Override
  public void operate(Surroundings node, PluginProcess plugin, int turn) {
    node.kubelet().admit("job-" + turn, RESOURCE, 1);
    node.kubelet().release("job-" + turn);
  }
}
