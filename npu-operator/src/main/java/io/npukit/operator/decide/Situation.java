package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Part;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * All that is recorded and seen of one node at one moment.
 *
 * @param hamiShakesHands whether HAMi's annotations have changed lately, or may yet
 * @param runtimeClassExists whether the cluster has {@link Names#RUNTIME_CLASS}
 */
public record Situation(
    NodeFacts node,
    NpuNode record,
    List<PodFacts> pods,
    Policies policies,
    Assignment assignment,
    Target target,
    boolean hamiShakesHands,
    boolean runtimeClassExists,
    Instant now) {
  /** Works out the node's pool and driver. A node without an NPUNode has a blank record. */
  public static Situation of(
      NodeFacts node,
      NpuNode record,
      List<PodFacts> pods,
      Policies policies,
      boolean hamiShakesHands,
      boolean runtimeClassExists,
      Instant now) {
    Assignment assignment = Assignment.of(node, record, policies);
    Optional<Packages> packages = packages(node, record, policies);
    return new Situation(
        node,
        record,
        pods.stream().sorted(Comparator.comparing(PodFacts::id)).toList(),
        policies,
        assignment,
        assignment
            .pool()
            .map(pool -> Target.of(pool.spec().driver(), packages))
            .orElseGet(Target::none),
        hamiShakesHands,
        runtimeClassExists,
        now);
  }

  /** Returns the agent's report, if it is about the boot that the kubelet reports. */
  public Optional<HostReport> host() {
    return record.status().host().filter(host -> host.bootId().equals(node.bootId()));
  }

  /** Returns the pods that hold NPUs, will, or have claims that leave it in doubt. */
  public List<PodFacts> holders() {
    return pods.stream()
        .filter(PodFacts::mayHoldDevices)
        .filter(pod -> isNpuPod(pod) || pod.mayHoldClaim())
        .toList();
  }

  /** Tells whether a pod is known to ask for NPUs. */
  boolean isNpuPod(PodFacts pod) {
    List<String> extra = policies.settings().extraResources();
    return pod.claims().use() == PodClaims.Use.NPUS
        || pod.resources().stream().anyMatch(name -> Names.isNpuResource(name, extra));
  }

  /** Says why the operator may neither change the driver nor reboot. */
  public Optional<Blocker> frozen() {
    return assignment.problem().or(this::invalid).or(() -> Rivals.foreignInstallation(this));
  }

  /** Says why an upgrade to the target may not begin. */
  public Optional<Blocker> hindrance() {
    return frozen()
        .or(() -> host().flatMap(target::conflictWith))
        .or(target::missing)
        .or(
            () ->
                isSkipped()
                    ? Optional.of(
                        new Blocker(
                            "Skipped",
                            "The node is left out of upgrades. Remove its label %s."
                                .formatted(Names.SKIP_UPGRADE)))
                    : Optional.empty());
  }

  /** Tells whether an admin has left the node out of upgrades. */
  public boolean isSkipped() {
    return node.label(Names.SKIP_UPGRADE).equalsIgnoreCase("true");
  }

  boolean hasMoved() {
    return !record.spec().pool().equals(assignment.poolName());
  }

  /** Tells whether the node lacks its driver, and an upgrade may begin. */
  boolean isUpgradable(HostReport host) {
    return target.isManaged() && !target.isOnDisk(host) && hindrance().isEmpty();
  }

  Optional<Blocker> invalid() {
    if (!policies.clusterProblems().isEmpty()) {
      return Optional.of(
          new Blocker("InvalidCluster", "The NPUCluster breaks a rule. Its conditions say which."));
    }
    String pool = assignment.poolName();
    return policies.problemsOf(pool).isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Blocker(
                "InvalidPool",
                "The NPUPool %s breaks a rule. Its conditions say which.".formatted(pool)));
  }

  /** Says why nothing that needs the node can go on. */
  Optional<Blocker> silence() {
    if (!node.reachable()) {
      return Optional.of(
          new Blocker("NodeNotReady", "The node is not Ready. Work goes on when it is back."));
    } else if (host().isEmpty()) {
      return Optional.of(
          new Blocker(
              "NoReport", "The agent has not reported since the node booted. See its pod's log."));
    }
    return Optional.empty();
  }

  /** Only for a node that has a pool. */
  NpuPool.Spec pool() {
    return assignment.pool().orElseThrow().spec();
  }

  Optional<Packages> packages() {
    return packages(node, record, policies);
  }

  boolean hasReady(Part part, String pool) {
    return pods.stream()
        .anyMatch(
            pod -> pod.is(part) && pod.pool().equals(pool) && pod.ready() && !pod.terminating());
  }

  boolean hasAgent() {
    return hasReady(Part.AGENT, assignment.poolName());
  }

  String annotation(String key) {
    return record.metadata().annotations().getOrDefault(key, "").strip();
  }

  private static Optional<Packages> packages(NodeFacts node, NpuNode record, Policies policies) {
    return record
        .status()
        .host()
        .map(host -> Packages.of(node, host.machine(), policies.settings().registry()));
  }
}
