package io.npukit.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Checked;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Metadata;
import io.npukit.operator.api.Mode;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A machine with its kubelet and agent, as fields that a test sets. It fails the test when it is
 * told to do harm.
 */
final class ModelNode {
  static final int CHIPS = 8;

  final String name;
  final Map<String, String> labels = new HashMap<>();
  final Map<String, String> annotations = new HashMap<>();
  final List<String> journal = new ArrayList<>();
  final Map<String, PodFacts> pods = new TreeMap<>();
  NpuNode.Spec spec = Codec.defaults(NpuNode.Spec.class);
  NpuNode.Status status = Codec.defaults(NpuNode.Status.class);
  boolean reachable = true;
  boolean unschedulable;
  boolean ourCordon;
  boolean tainted;
  String onDisk;
  String loaded;
  int silent;
  boolean needsReboot;
  boolean installFails;
  boolean agentHangs;
  Optional<HostReport.Result> rebootRefusal = Optional.empty();

  private final Set<String> obeyed = new HashSet<>();
  private Optional<HostReport.Outcome> outcome = Optional.empty();
  private Instant bootTime = Instant.EPOCH;
  private boolean passedThisBoot;
  private int boots;
  private int records;

  ModelNode(String name, String pool, String version) {
    this.name = name;
    onDisk = version;
    loaded = version;
    labels.putAll(Map.of(Names.PRESENT, "true", "pool", pool));
  }

  Situation situation(Policies policies, Instant now) {
    NodeFacts node =
        new NodeFacts(
            name,
            name,
            Map.copyOf(labels),
            bootId(),
            "containerd",
            reachable,
            unschedulable,
            ourCordon,
            tainted,
            "");
    Metadata metadata =
        new Metadata(name, name + records, "1", 1, Map.copyOf(annotations), Optional.empty());
    return Situation.of(
        node,
        new NpuNode(metadata, spec, status),
        List.copyOf(pods.values()),
        policies,
        false,
        false,
        now);
  }

  Progress progress() {
    return Progress.of(status);
  }

  String blocker() {
    return status.blockedBy().map(Blocker::reason).orElse("");
  }

  void startJob(String job) {
    pods.put(job, pod(job, Optional.empty(), "", "Running", "", Instant.EPOCH));
  }

  /** Starts a job that asks for no resource, and has one ResourceClaim. */
  void startClaimant(String job, PodClaims.Use use) {
    String pod =
        """
        {metadata: {namespace: default, name: %s, creationTimestamp: '2029-01-01T00:00:00Z'},
         spec: {nodeName: %s, resourceClaims: [{resourceClaimName: c}]}, status: {phase: Running}}
        """;
    JsonObject object = JsonParser.parseString(pod.formatted(job, name)).getAsJsonObject();
    pods.put(job, PodFacts.of(object, "npukit").orElseThrow().using(use));
  }

  void endJobs() {
    pods.values().removeIf(pod -> pod.part().isEmpty());
  }

  void approve() {
    status.operation().ifPresent(it -> annotations.put(Names.APPROVE_REBOOT, it.rebootRequest()));
  }

  void retry() {
    annotations.merge(Names.RETRY, "1", String::concat);
  }

  void deleteRecord() {
    records++;
    annotations.clear();
    spec = Codec.defaults(NpuNode.Spec.class);
    status = Codec.defaults(NpuNode.Status.class);
  }

  void reboot(Instant now) {
    boots++;
    bootTime = now;
    loaded = onDisk;
    silent = 0;
    passedThisBoot = false;
  }

  /** Does what the API server would with the operator's writes. */
  void grant(Wishes wishes, Instant now) {
    wishes
        .labels()
        .forEach((key, value) -> labels.compute(key, (k, v) -> value.isEmpty() ? null : value));
    if (wishes.cordon() != Wishes.Cordon.LEAVE) {
      assertThat(wishes.cordon() == Wishes.Cordon.SET ? !unschedulable : ourCordon)
          .as("no cordon but the operator's is taken over or lifted")
          .isTrue();
      ourCordon = wishes.cordon() == Wishes.Cordon.SET;
      unschedulable = ourCordon;
    }
    tainted = wishes.taint().orElse(tainted);
    wishes.remove().forEach(pod -> pods.remove(pod.name()));
    for (PodFacts pod : wishes.evict()) {
      journal.add("evict " + pods.remove(pod.name()).name());
    }
    String seen = Codec.write(new Checked(loaded, answering(), "")).toString();
    for (Task task : wishes.start()) {
      pods.put(task.name(), pod(task.name(), Optional.of(Part.CHECK), "", "Succeeded", seen, now));
    }
  }

  /** Has the DaemonSets' pods follow the node's labels. */
  void placePods() {
    place(Part.AGENT, labels.get(Names.POOL));
    place(Part.PLUGIN, labels.get(Names.PLUGIN));
  }

  /** Has the agent obey a new order, and report. */
  void runAgent(Instant now) {
    if (!reachable || agentHangs || !pods.containsKey(Part.AGENT.word())) {
      return;
    }
    spec.order().filter(order -> obeyed.add(order.id())).ifPresent(order -> obey(order, now));
    boolean passed = answering() == CHIPS;
    passedThisBoot |= passed;
    int failures = passed || onDisk.isEmpty() ? 0 : HostReport.FAILURES_TO_ACT;
    HostReport blank = Codec.defaults(HostReport.class);
    HostReport report =
        new HostReport(
            bootId(),
            Optional.of(bootTime),
            new HostReport.Machine("910b", "amd64", "5.15", "ubuntu22.04", CHIPS),
            Optional.of(new HostReport.Installed(Mode.HOST_INSTALL, onDisk, "", "", "/driver"))
                .filter(any -> !onDisk.isEmpty()),
            new HostReport.Probe(passed, loaded, answering(), failures, passedThisBoot, ""),
            blank.runtime(),
            blank.hccn(),
            List.of(),
            outcome);
    status =
        new NpuNode.Status(
            1,
            status.step(),
            status.deadline(),
            status.blockedBy(),
            status.operation(),
            status.history(),
            status.conditions(),
            Optional.of(report));
  }

  private void obey(NpuNode.Order order, Instant now) {
    boolean install = order.action() == NpuNode.Action.INSTALL;
    if (order.action() != NpuNode.Action.PREPARE) {
      assertThat(pods.values())
          .as("jobs at a %s", order.action())
          .noneMatch(pod -> pod.part().isEmpty());
    }
    if (install && onDisk.equals(order.driver().version()) && !order.reinstall()) {
      boolean reboot = answering() < CHIPS || !loaded.equals(onDisk);
      outcome =
          Optional.of(
              new HostReport.Outcome(
                  order.id(),
                  HostReport.Result.SUCCEEDED,
                  reboot,
                  HostReport.ALREADY_INSTALLED,
                  ""));
      return;
    } else if (order.action() == NpuNode.Action.REBOOT && rebootRefusal.isPresent()) {
      outcome =
          Optional.of(
              new HostReport.Outcome(
                  order.id(), rebootRefusal.get(), false, "CannotReboot", "No systemctl."));
      return;
    } else if (install) {
      assertThat(pods).as("pods at an install").doesNotContainKey(Part.PLUGIN.word());
      journal.add("install " + order.driver().version());
      onDisk = installFails ? "" : order.driver().version();
      loaded = needsReboot ? loaded : onDisk;
      passedThisBoot = false;
    } else if (order.action() == NpuNode.Action.REBOOT && order.bootId().equals(bootId())) {
      journal.add("reboot");
      reboot(now);
    }
    HostReport.Result result =
        install && installFails ? HostReport.Result.FAILED : HostReport.Result.SUCCEEDED;
    outcome =
        Optional.of(new HostReport.Outcome(order.id(), result, install && needsReboot, "", ""));
  }

  private void place(Part part, String pool) {
    if (reachable) {
      pods.compute(
          part.word(),
          (word, old) ->
              pool == null
                  ? null
                  : pod(word, Optional.of(part), pool, "Running", "", Instant.EPOCH));
    }
  }

  private PodFacts pod(
      String pod, Optional<Part> part, String pool, String phase, String result, Instant created) {
    List<String> resources = part.isEmpty() ? List.of("huawei.com/Ascend910") : List.of();
    return new PodFacts(
        "default",
        pod,
        pod,
        name,
        part,
        pool,
        Optional.empty(),
        resources,
        PodClaims.NONE,
        "",
        false,
        phase,
        false,
        true,
        created,
        result,
        "");
  }

  private String bootId() {
    return "boot-" + boots;
  }

  private int answering() {
    return loaded.isEmpty() ? 0 : CHIPS - silent;
  }
}
