package io.npukit.benchmarks.soak;

import static io.npukit.benchmarks.support.VolcanoCluster.TYPE;

import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.testkit.kubelet.AdmissionException;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.volcano.PodAnnotations;
import java.io.IOException;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Starts and ends pods as a kubelet does, and shows the judge each step. Not thread-safe. */
final class Lifecycle {
  private final Stage stage;
  private final PodWriter pods;
  private final PrintStream progress;
  private final Set<String> reasons = new HashSet<>();

  Lifecycle(Stage stage, PodWriter pods, PrintStream progress) {
    this.stage = stage;
    this.pods = pods;
    this.progress = progress;
  }

  /** Returns whether the pod got chips, and is now in this phase. If not, it is gone. */
  boolean admit(Job job, String phase) throws Exception {
    Plugin.Life life = stage.plugin().life();
    List<Allocation> answers;
    try {
      answers =
          List.copyOf(stage.site().kubelet().admit(job.id(), job.shape().containers()).values());
    } catch (AdmissionException e) {
      count(job, e);
      stage.site().kubelet().release(job.id().key());
      pods.setPhase(job, "Failed");
      pods.delete(job);
      return false;
    }
    life.hasServed().set(true);
    ChipSet given = answers.stream().map(Lifecycle::chipsIn).reduce(ChipSet.of(), ChipSet::union);
    stage.judge().served(job.id(), job.shape().size(), job.claim(), given);
    stage.tally().add(Count.SERVED);
    stage.tally().add(Count.UNCLAIMED, job.claim().isEmpty() ? 1 : 0);
    if (answers.stream().anyMatch(Lifecycle::isAliased)) {
      stage.tally().add(Count.ALIASED);
    }
    if (isAliased(answers.get(answers.size() - 1))) {
      checkLedger(life);
    }
    stage.judge().servedBefore(job.id(), PodWriter.revision(pods.setPhase(job, phase)));
    return true;
  }

  /** Returns whether the plugin has annotated the pod yet, and has the judge check it if so. */
  boolean checkAnnotation(Job job) throws Exception {
    JsonObject annotations =
        pods.read(job).getAsJsonObject("metadata").getAsJsonObject("annotations");
    if (annotations == null || !annotations.has(PodAnnotations.REAL)) {
      return false;
    }
    ChipSet real = TYPE.parse(annotations.get(PodAnnotations.REAL).getAsString());
    stage.judge().annotated(job.id(), real);
    return true;
  }

  void end(Job job) throws Exception {
    checkAnnotation(job);
    stage.judge().ended(job.id());
    stage.site().kubelet().release(job.id().key());
    pods.setPhase(job, "Succeeded");
    pods.delete(job);
  }

  /**
   * An alias is answered only once the whole ledger is on disk. It is damaged only after a kill.
   */
  private void checkLedger(Plugin.Life life) throws IOException {
    byte[] content = new LedgerFile(stage.site().ledger()).read();
    if (!life.killed().get()) {
      stage.judge().stored(LedgerFile.parse(content));
      stage.tally().add(Count.LEDGERS);
    }
  }

  private void count(Job job, AdmissionException failure) {
    boolean theft = !stage.judge().inUse().intersect(job.claim().orElse(ChipSet.of())).isEmpty();
    // A connection that breaks can have the same status as a refusal, but has a cause behind it.
    boolean broken = failure.getCause() != null && failure.getCause().getCause() != null;
    if (String.valueOf(failure.getMessage()).contains("The device plugin for")) {
      // Its server's words for an exception, or for a call that outlasts the deadline.
      stage.judge().violation(job.id().key() + " met a defect. " + failure.getMessage());
    } else if (broken || !failure.grpcCode().orElse("").equals("UNKNOWN")) {
      stage.tally().add(Count.CUT_OFF);
    } else if (theft) {
      stage.tally().add(Count.THEFTS_REFUSED);
    } else {
      stage.tally().add(Count.REFUSED);
      String reason = String.valueOf(failure.getMessage());
      if (reasons.add(reason.replaceAll("\\d+", ""))) {
        progress.println("A new kind of refusal: " + reason);
      }
    }
  }

  /** A container can reach a chip by its variable or by its device node. */
  private static ChipSet chipsIn(Allocation answer) {
    Stream<String> named =
        Stream.of(answer.env().getOrDefault("ASCEND_VISIBLE_DEVICES", "").split(","));
    Stream<String> nodes =
        answer.deviceNodes().stream().map(node -> node.hostPath().replace("/dev/davinci", ""));
    return numbers(Stream.concat(named, nodes));
  }

  private static boolean isAliased(Allocation answer) {
    Stream<String> ids = answer.deviceIds().stream().map(id -> id.substring(id.indexOf('-') + 1));
    return !numbers(ids).equals(chipsIn(answer));
  }

  private static ChipSet numbers(Stream<String> words) {
    return ChipSet.of(words.filter(it -> it.matches("\\d+")).mapToInt(Integer::parseInt).toArray());
  }
}
