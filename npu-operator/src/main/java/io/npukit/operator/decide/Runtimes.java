package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuCluster.Integration;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.Task;
import java.util.List;
import java.util.Optional;

/** The container runtime that a node should have, and whether it has. */
final class Runtimes {
  private Runtimes() {}

  /** A node without a pool, or under settings that break a rule, is asked for nothing new. */
  static NpuNode.WantedRuntime wanted(Situation situation) {
    if (situation.assignment().pool().isEmpty() || situation.invalid().isPresent()) {
      return situation.record().spec().runtime();
    }
    NpuCluster.ContainerRuntime runtime = settings(situation);
    return new NpuNode.WantedRuntime(
        situation.node().runtime(),
        runtime.integration(),
        // Another delivery may keep the same file, and each would undo the other's edit.
        runtime.editConfig() && Rivals.foreignInstallation(situation).isEmpty(),
        runtime.containerd(),
        choice(situation).flatMap(Packages.Choice::found));
  }

  static List<Task.Fetch> fetches(Situation situation) {
    return isReportedReady(situation)
        ? List.of()
        : Fetches.of(situation, "runtime", choice(situation).flatMap(Packages.Choice::found));
  }

  /** Returns the pod that has yet to show that the RuntimeClass works here. */
  static Optional<Task.Check> check(Situation situation, Progress at) {
    return fingerprint(situation)
        .filter(fingerprint -> !fingerprint.equals(at.history().checkedRuntime()))
        .map(fingerprint -> checkOf(situation, fingerprint));
  }

  /** Returns the fingerprint under which a pod has last run with the class. */
  static String checkedFingerprint(Situation situation) {
    return fingerprint(situation)
        .filter(
            fingerprint ->
                Tasks.podOf(situation, checkOf(situation, fingerprint))
                    .filter(PodFacts::succeeded)
                    .isPresent())
        .orElse(situation.record().status().history().checkedRuntime());
  }

  /** Tells whether a pod that names the class should run here. */
  static boolean hasHandler(Situation situation) {
    return fingerprint(situation).isPresent();
  }

  /** Says why containers cannot get chips in the way that the cluster asks for. */
  static Optional<Blocker> problem(Situation situation, Progress at, HostReport host) {
    Integration integration = settings(situation).integration();
    if (integration == Integration.NONE) {
      return Optional.empty();
    } else if (!isReportedReady(situation)) {
      return choice(situation)
          .flatMap(Packages.Choice::missing)
          // A host that has the program needs no package.
          .filter(any -> host.runtime().reason().equals("BinaryMissing"))
          .or(() -> Fetches.problem(situation, fetches(situation)))
          .or(() -> Optional.of(reported(host.runtime(), integration)));
    } else if (!situation.runtimeClassExists()) {
      return Optional.of(
          new Blocker(
              "NoRuntimeClass",
              "The RuntimeClass %s is missing. See the NPUCluster's components."
                  .formatted(Names.RUNTIME_CLASS)));
    }
    return check(situation, at)
        .map(
            check ->
                new Blocker(
                    "NoPodAdmitted",
                    "No pod has run with the RuntimeClass %s yet. See the pod %s."
                        .formatted(Names.RUNTIME_CLASS, check.name())));
  }

  private static Blocker reported(HostReport.RuntimeReport report, Integration integration) {
    return report.integration() == integration && report.state() != HostReport.Finding.OFF
        ? new Blocker(
            Texts.reason(report.reason(), "RuntimeNotReady"), Texts.quoted(report.message()))
        : new Blocker("NotObserved", "The agent has yet to look at the runtime.");
  }

  private static Optional<Packages.Choice> choice(Situation situation) {
    NpuCluster.ContainerRuntime runtime = settings(situation);
    boolean installs =
        runtime.editConfig()
            && runtime.integration() == Integration.RUNTIME_CLASS
            && !runtime.packages().isEmpty()
            && situation.node().runtime().equals("containerd");
    return situation
        .packages()
        .filter(any -> installs)
        .map(
            packages ->
                packages.choose(
                    "spec.runtime.packages",
                    runtime.packages(),
                    "",
                    situation.target().driver().version()));
  }

  private static Optional<String> fingerprint(Situation situation) {
    boolean usable =
        settings(situation).integration() == Integration.RUNTIME_CLASS
            && situation.runtimeClassExists()
            && isReportedReady(situation);
    return situation.host().filter(any -> usable).map(host -> host.runtime().fingerprint());
  }

  private static boolean isReportedReady(Situation situation) {
    return situation
        .record()
        .status()
        .host()
        .map(HostReport::runtime)
        .filter(report -> report.integration() == settings(situation).integration())
        .filter(report -> report.state() == HostReport.Finding.READY)
        .isPresent();
  }

  private static Task.Check checkOf(Situation situation, String fingerprint) {
    return new Task.Check(Tasks.name(situation, "runtime", fingerprint), true, false);
  }

  private static NpuCluster.ContainerRuntime settings(Situation situation) {
    return situation.policies().settings().runtime();
  }
}
