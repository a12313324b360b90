package io.npukit.operator.plan;

import io.npukit.kube.KubeClient;
import io.npukit.operator.api.Installation;
import io.npukit.operator.workloads.Calls;
import io.npukit.operator.workloads.Resource;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads a cluster, and says what a proposal would do to it. */
public final class Planner {
  /**
   * Where and as what the operator runs. What is empty is taken from its Deployment.
   *
   * @param usual what holds if there is none
   */
  public record Hints(Optional<String> namespace, Optional<String> image, Installation usual) {}

  private Planner() {}

  /**
   * Makes the plan. It only lists objects.
   *
   * @param notes gets what was assumed or left out
   * @throws IOException if the cluster cannot be read
   */
  public static Plan plan(
      KubeClient client, Hints hints, Proposal proposal, Instant now, Consumer<String> notes)
      throws IOException, BadInputException {
    Snapshot snapshot = new SnapshotReader(client).read(hints);
    Resources proposed = proposal.over(snapshot.resources());
    proposal.notes().forEach(notes);
    snapshot.notes().forEach(notes);
    boolean lacksDra =
        proposed.policies().pools().stream().anyMatch(Forecast::usesDra)
            && Calls.find(client, Resource.DRA).isEmpty();
    return Forecast.of(snapshot, proposed, lacksDra, now);
  }
}
