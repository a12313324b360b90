package io.npukit.e2e.operator;

import static io.npukit.e2e.operator.ScriptedPool.NEW;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Step;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A rolling upgrade in which no operator process lives to take two steps. */
class KilledOperatorIT {
  @RegisterExtension static final OperatorRig rig = OperatorRig.running();

  private final Set<Step> killedIn = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean hasActed = new AtomicBoolean();

  @Test
  void anUpgradeEndsRightThoughTheOperatorIsKilledAfterEveryStepAndEveryEffect() throws Exception {
    ScriptedPool pool =
        ScriptedPool.ready(rig, "a", 2, "upgrade: {reboot: Automatic, jobs: Evict}");
    pool.nodes().forEach(node -> node.setNeedsReboot(true));
    String job = rig.startJob("job", "a-2");

    WriteGate gate = new WriteGate(rig, this::admitOneActPerProcess);
    try (gate) {
      pool.want(NEW);
      for (Step step : EnumSet.range(Step.PREPARING, Step.UNCORDONING)) {
        for (int reached = 1; reached <= 2; reached++) {
          // Many short waits, since the whole may outlast one on a slow machine.
          int nodes = reached;
          rig.await(nodes + " in " + step, () -> restartIfKilled() && count(pool, step) >= nodes);
        }
      }
      rig.await("the end", () -> restartIfKilled() && rig.pool("a").status().updatedNodes() == 2);
    }

    rig.operator().start();
    pool.awaitAll(NEW);
    assertThat(killedIn).containsAll(EnumSet.range(Step.PREPARING, Step.UNCORDONING));
    assertThat(pool.mostOut()).isEqualTo(1);
    assertThat(pool.mostCordoned()).isEqualTo(1);
    assertThat(pool.nodes())
        .allSatisfy(
            node -> {
              assertThat(node.journal(""))
                  .containsExactly("driver-installed 25.5.0", "systemctl reboot");
              assertThat(node.isCordoned()).isFalse();
            });
    assertThat(rig.api().find(job)).isEmpty();
    assertThat(rig.requests(OperatorRig.OPERATOR_USER))
        .noneMatch(request -> request.status() == 403);
  }

  private static long count(ScriptedPool pool, Step step) {
    return pool.nodes().stream().filter(node -> rig.steps(node.name()).contains(step)).count();
  }

  private boolean restartIfKilled() {
    synchronized (hasActed) {
      if (!rig.operator().isRunning()) {
        hasActed.set(false);
        rig.operator().start();
      }
    }
    return true;
  }

  /** Conditions and deadlines pass freely. An act is a new step, or a write to anything else. */
  private boolean admitOneActPerProcess(JsonObject request) {
    String step = KubeJson.text(request, "object", "status", "step");
    if (KubeJson.text(request, "subResource").equals("status")
        && step.equals(KubeJson.text(request, "oldObject", "status", "step"))) {
      return true;
    }
    synchronized (hasActed) {
      if (!hasActed.getAndSet(true)) {
        return true;
      }
      rig.operator().kill();
      Stream.of("a-1", "a-2").forEach(name -> killedIn.add(rig.node(name).status().step()));
      return false;
    }
  }
}
