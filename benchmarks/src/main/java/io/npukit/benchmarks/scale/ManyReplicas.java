package io.npukit.benchmarks.scale;

import static io.npukit.benchmarks.support.Table.format;

import io.npukit.benchmarks.support.OwnLauncher;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.PodId;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.metrics.Scrape;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeoutException;

/** Shared chips, with a pod on nine in ten of their replicas, and metrics that name each pod. */
record ManyReplicas(int factor) implements Load {
  private static final int USUAL_REPLICAS = 10;
  private static final int USUALLY_HELD = 9;
  private static final String RESOURCE = "huawei.com/Ascend310P";
  private static final int CHIPS = 8;

  @Override
  public String size() {
    return format("%,d replicas", CHIPS * USUAL_REPLICAS * factor);
  }

  @Override
  public String operation() {
    return "admission and scrape";
  }

  @Override
  public String machine() {
    return "300I-Duo-8";
  }

  @Override
  public List<String> prepare(Surroundings node) {
    for (int chip = 0; chip < CHIPS; chip++) {
      for (int replica = 0; replica < USUALLY_HELD * factor; replica++) {
        String suffix = chip + "-" + replica;
        Allocation answer =
            Allocation.ofEnv(
                List.of("Ascend310P-" + suffix),
                Map.of("ASCEND_VISIBLE_DEVICES", Integer.toString(chip)));
        node.kubelet()
            .seed(
                new PodId("default", "inference-" + suffix, new UUID(chip, replica).toString()),
                List.of(ContainerRequest.app("main", RESOURCE, 1)),
                Map.of("main", answer));
      }
    }
    return List.of("-shareDevCount=" + USUAL_REPLICAS * factor, "-metricsAddress=127.0.0.1:0");
  }

  @Override
  public void awaitServed(StandInKubelet kubelet) {
    kubelet.awaitAllocatable(RESOURCE, CHIPS * USUAL_REPLICAS * factor);
  }

  @Override
  public void operate(Surroundings node, PluginProcess plugin, int turn)
      throws IOException, InterruptedException, TimeoutException {
    node.kubelet().admit("job-" + turn, RESOURCE, 1);
    Scrape.fetch(OwnLauncher.metricsPort(plugin), true);
    node.kubelet().release("job-" + turn);
  }
}
