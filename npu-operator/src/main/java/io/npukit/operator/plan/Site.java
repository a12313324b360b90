package io.npukit.operator.plan;

import io.npukit.operator.api.Codec;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Metadata;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.decide.NodeFacts;
import io.npukit.operator.decide.PodFacts;
import io.npukit.operator.decide.Policies;
import io.npukit.operator.decide.Situation;
import io.npukit.operator.decide.Wishes;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One node, its NPUNode and its pods: as they are, or as they would be.
 *
 * @param followers the IDs of others' pods that leave and return with the label npukit.io/driver
 */
record Site(NodeFacts node, NpuNode record, List<PodFacts> pods, Set<String> followers) {
  static NpuNode blankRecord() {
    return Codec.defaults(NpuNode.class);
  }

  /**
   * A handshake counts until the operator has seen it go stale, and the operator makes the class.
   */
  Situation under(Policies policies, Instant now) {
    String handshake = node.hamiHandshake();
    return Situation.of(
        node,
        record,
        pods,
        policies,
        !handshake.isEmpty() && !handshake.equals(record.status().history().staleHamiHandshake()),
        policies.settings().runtime().integration() != NpuCluster.Integration.NONE,
        now);
  }

  Optional<HostReport> host() {
    return record.status().host();
  }

  Site withPods(List<PodFacts> next) {
    return new Site(node, record, next, followers);
  }

  /** Returns this site after the operator has patched its Node. */
  Site patched(Map<String, String> labels, Wishes wishes) {
    boolean leave = wishes.cordon() == Wishes.Cordon.LEAVE;
    boolean set = wishes.cordon() == Wishes.Cordon.SET;
    return with(
        new NodeFacts(
            node.name(),
            node.uid(),
            labels,
            node.bootId(),
            node.runtime(),
            node.reachable(),
            leave ? node.unschedulable() : set,
            leave ? node.ourCordon() : set,
            wishes.taint().orElse(node.tainted()),
            node.hamiHandshake()));
  }

  Site booted(String bootId) {
    return with(
        new NodeFacts(
            node.name(),
            node.uid(),
            node.labels(),
            bootId,
            node.runtime(),
            node.reachable(),
            node.unschedulable(),
            node.ourCordon(),
            node.tainted(),
            node.hamiHandshake()));
  }

  private Site with(NodeFacts next) {
    return new Site(next, record, pods, followers);
  }

  Site withRecord(NpuNode.Spec spec, NpuNode.Status status) {
    return new Site(node, new NpuNode(record.metadata(), spec, status), pods, followers);
  }

  Site withHost(HostReport host) {
    NpuNode.Status old = record.status();
    return withRecord(
        record.spec(),
        new NpuNode.Status(
            old.observedGeneration(),
            old.step(),
            old.deadline(),
            old.blockedBy(),
            old.operation(),
            old.history(),
            old.conditions(),
            Optional.of(host)));
  }

  Site annotated(String key, String value) {
    Metadata old = record.metadata();
    Map<String, String> annotations = new HashMap<>(old.annotations());
    annotations.put(key, value);
    Metadata metadata =
        new Metadata(
            old.name(),
            old.uid(),
            old.resourceVersion(),
            old.generation(),
            annotations,
            old.deletionTimestamp());
    return new Site(node, new NpuNode(metadata, record.spec(), record.status()), pods, followers);
  }
}
