package io.npukit.cli.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.cli.Run;
import io.npukit.operator.api.Blocker;
import io.npukit.operator.plan.Plan;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "-o yaml, neither text nor json",
    "--images --json, --images prints lines",
    "-f - -f -, only once",
    "-n Ops, no namespace's name",
    "--operator-image=a;b, no image's reference",
    "-f absent.yaml, absent.yaml: There is no such file",
    "-f ., It is a folder"
  })
  void aBadOptionIsRefused(String options, String complaint) {
    Run run = plan("", options);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(complaint);
    assertThat(run.out()).isEmpty();
  }

  @Test
  void aBadFileIsReportedEvenWithoutAClusterAndAGoodOneFailsForTheCluster() {
    String pool = "{apiVersion: npukit.io/v1alpha1, kind: NPUPool, metadata: {name: a}, %s: {}}";

    Run bad = plan(pool.formatted("Spec"), "-f -");
    Run good = plan(pool.formatted("spec"), "-f -");

    assertThat(bad.status()).isEqualTo(2);
    assertThat(bad.err()).contains("Standard input: NPUPool a: Spec is not a known field.");
    assertThat(good.status()).isOne();
    assertThat(good.err()).contains("no-kubeconfig").doesNotContain("Standard input");
  }

  @Test
  void theTextNamesWhatHappensToEachNodeAndSumsItUp() {
    Plan.Transition none = new Plan.Transition("", "");
    Plan.Node upgraded =
        new Plan.Node(
            "n1",
            new Plan.Transition("old", "a"),
            Plan.Work.UPGRADE,
            false,
            1,
            new Plan.Transition("1.0", "2.0"),
            new Plan.Transition("", "7.8"),
            List.of("drivers:2.0"),
            List.of("team/daemon"),
            List.of("team/train", "team/serve"),
            Plan.Reboot.POSSIBLE,
            true,
            List.of("ops/plugin-n1"),
            List.of());
    Plan plan =
        new Plan(
            Plan.Change.UNCHANGED,
            List.of(new Plan.Pool("a", Plan.Change.CHANGED, 3, 1, List.of())),
            List.of(upgraded, idle("n2", none, new Blocker("Skipped", "Why.")), idle("n3", none)),
            List.of(new Plan.Workload("npukit-plugin-a", Plan.Change.CHANGED)),
            List.of("drivers:2.0", "npukit:1"),
            List.of(),
            "2030-01-05T14:30:00Z");

    assertThat(String.join("\n", PlanText.of(plan)))
        .isEqualTo(
            """
            Pool a: changed, 3 nodes, 1 out at a time
              n1 (turn 1): driver 1.0 -> 2.0, firmware none -> 7.8
                Moves from pool old
                Pulls drivers:2.0
                Waits for team/daemon
                Evicts team/train, team/serve
                Stops or restarts ops/plugin-n1
                Reboots if the installer asks for it, once you approve
              n2: no change of driver
                Blocked (Skipped): Why.
              No change on 1 node.

            DaemonSets
              npukit-plugin-a: changed, so its pods restart

            Images
              drivers:2.0
              npukit:1

            Nodes: 1 taken out, 1 blocked. Pods: 1 waited for, 2 evicted. Reboots: 0 expected, 1 possible, 1 to approve.
            No node is taken out before the next window opens, at 2030-01-05T14:30:00Z.\
            """);
  }

  private static Plan.Node idle(String name, Plan.Transition same, Blocker... blockers) {
    return new Plan.Node(
        name,
        new Plan.Transition("a", "a"),
        Plan.Work.NONE,
        false,
        0,
        same,
        same,
        List.of(),
        List.of(),
        List.of(),
        Plan.Reboot.NONE,
        false,
        List.of(),
        List.of(blockers));
  }

  private Run plan(String input, String options) {
    return Run.of(
        input.getBytes(UTF_8),
        "plan --kubeconfig=%s %s".formatted(folder.resolve("no-kubeconfig"), options));
  }
}
