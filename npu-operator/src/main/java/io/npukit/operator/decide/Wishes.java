package io.npukit.operator.decide;

import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Operation.Reach;
import io.npukit.operator.api.Step;
import io.npukit.operator.api.Task;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a recorded state asks of the cluster. Doing it twice does no harm.
 *
 * @param labels each of the operator's node labels that must change; an empty value removes it
 * @param taint whether the node is to have {@link Names#TWO_OWNERS}, if that is a change
 * @param start the tasks that have no pod
 * @param remove pods of tasks
 */
public record Wishes(
    NpuNode.Spec spec,
    Map<String, String> labels,
    Cordon cordon,
    Optional<Boolean> taint,
    List<Task> start,
    List<PodFacts> remove,
    List<PodFacts> evict) {
  /** What to do about the node's {@code spec.unschedulable}. */
  public enum Cordon {
    LEAVE,
    SET,
    LIFT
  }

  /** Returns what is still to be done for a state. */
  public static Wishes of(Situation situation, Progress at) {
    List<Task> tasks = Tasks.wanted(situation, at);
    Map<String, String> labels = new TreeMap<>(labels(situation, at));
    labels
        .entrySet()
        .removeIf(label -> situation.node().label(label.getKey()).equals(label.getValue()));
    // A pod on a node that is away would neither start nor go.
    boolean reachable = situation.node().reachable();
    return new Wishes(
        spec(situation, at),
        labels,
        cordon(situation.node(), at),
        Optional.of(hasTwoOwners(situation, at)).filter(it -> it != situation.node().tainted()),
        tasks.stream().filter(task -> reachable && Tasks.podOf(situation, task).isEmpty()).toList(),
        reachable ? Tasks.spent(situation, at, tasks) : List.of(),
        Drains.evictions(situation, at));
  }

  /** Tells whether nothing is left to do but, perhaps, to write the spec. */
  public boolean areMet() {
    return labels.isEmpty()
        && cordon == Cordon.LEAVE
        && taint.isEmpty()
        && start.isEmpty()
        && remove.isEmpty()
        && evict.isEmpty();
  }

  /** Returns the pool whose plugin belongs on the node; empty if none does. */
  public static String pluginPool(Situation situation, Progress at) {
    if (!isDriverAvailable(situation, at) || !Rivals.pluginMayRun(situation)) {
      // Only our plugin can unprepare a claim, and the claim's pods cannot end before.
      boolean stays =
          at.reach() != Reach.CHANGED && situation.pods().stream().anyMatch(PodFacts::mayHoldClaim);
      return stays ? situation.node().label(Names.PLUGIN) : "";
    }
    // A node that has moved keeps the plugin that goes with its driver, until it has the new one.
    boolean oldDriver =
        situation.target().isManaged()
            && at.reach() != Reach.CHANGED
            && situation.record().status().host().filter(situation.target()::isOnDisk).isEmpty();
    return situation
        .policies()
        .pool(situation.node().label(Names.PLUGIN))
        .filter(pool -> oldDriver && pool.spec().devices().owner().runsPlugin())
        .map(NpuPool::name)
        .orElse(situation.assignment().poolName());
  }

  /** Neither owner knows what the other has handed out, so any new pod might get a chip in use. */
  static boolean hasTwoOwners(Situation situation, Progress at) {
    boolean forHami =
        situation
            .assignment()
            .pool()
            .filter(pool -> pool.spec().devices().owner() == NpuPool.Owner.HAMI)
            .isPresent();
    return (forHami || Rivals.otherOwner(situation).isPresent())
        && !pluginPool(situation, at).isEmpty();
  }

  private static NpuNode.Spec spec(Situation situation, Progress at) {
    NpuNode.Spec recorded = situation.record().spec();
    Optional<NpuPool.Spec> pool =
        situation
            .assignment()
            .pool()
            .filter(any -> situation.invalid().isEmpty())
            .map(NpuPool::spec);
    return new NpuNode.Spec(
        situation.assignment().poolName(),
        situation.invalid().isEmpty() ? situation.target().driver() : recorded.driver(),
        Runtimes.wanted(situation),
        pool.map(spec -> spec.hccn().observe()).orElse(recorded.observeHccn()),
        pool.map(spec -> spec.recovery().probeSeconds()).orElse(recorded.probeSeconds()),
        Orders.of(situation, at));
  }

  private static Map<String, String> labels(Situation situation, Progress at) {
    return Map.of(
        Names.POOL,
        situation.assignment().poolName(),
        Names.DRIVER,
        isDriverAvailable(situation, at) ? Names.DRIVER_AVAILABLE : "",
        Names.PLUGIN,
        pluginPool(situation, at));
  }

  private static boolean isDriverAvailable(Situation situation, Progress at) {
    boolean back = at.step() == Step.VALIDATING || at.step() == Step.UNCORDONING;
    if (situation.assignment().pool().isEmpty()
        || at.step() == Step.RELEASING
        || (at.reach() == Reach.CHANGED && !back)) {
      return false;
    }
    // The last report counts even if it is of an earlier boot: an outage removes nothing.
    Optional<HostReport> host = situation.record().status().host();
    return host.map(each -> each.installed().isPresent())
        .orElse(!situation.node().label(Names.DRIVER).isEmpty());
  }

  private static Cordon cordon(NodeFacts node, Progress at) {
    if (at.operation().isEmpty()) {
      // If the cordon is ours, its record was lost, and nothing vouches for the node.
      return Cordon.LEAVE;
    } else if (at.reach() == Reach.NONE || at.step() == Step.UNCORDONING) {
      return node.ourCordon() ? Cordon.LIFT : Cordon.LEAVE;
    }
    // An admin may open a failed node to other pods. It offers no chips.
    return node.unschedulable() || at.step() == Step.FAILED ? Cordon.LEAVE : Cordon.SET;
  }
}
