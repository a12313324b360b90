package io.npukit.operator.decide;

import static org.assertj.core.api.Assertions.fail;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Model nodes under the real decisions, with a clock that a test moves. */
final class ModelCluster {
  static final String OLD = "25.3.RC1";
  static final String NEW = "25.5.0";

  final List<ModelNode> nodes = new ArrayList<>();
  Instant now = Instant.parse("2030-01-01T00:00:00Z");

  private final Map<String, NpuPool> pools = new TreeMap<>();
  private List<NpuCluster> clusters = List.of();
  private Policies policies = new Policies(List.of(), List.of());
  private int generation;

  ModelNode add(String pool, String version) {
    nodes.add(new ModelNode("n" + (nodes.size() + 1), pool, version));
    return nodes.get(nodes.size() - 1);
  }

  /** An empty version stands for a preinstalled driver. The rest is of the spec, in loose JSON. */
  void setPool(String name, String version, String rest) {
    String driver =
        version.isEmpty()
            ? "{}"
            : "{mode: HostInstall, version: '%s', packages: [{hostPath: '/d.run', sha256: '%s'}]}"
                .formatted(version, "a".repeat(64));
    JsonObject spec = JsonParser.parseString("{" + rest + "}").getAsJsonObject();
    spec.add("driver", JsonParser.parseString(driver));
    spec.add("nodeSelector", Json.object("pool", name));
    pools.put(name, Codec.read(resource(name, spec), NpuPool.class));
    policies = new Policies(clusters, pools.values());
  }

  void deletePool(String name) {
    pools.remove(name);
    policies = new Policies(clusters, pools.values());
  }

  void setRebootBudget(String budget) {
    JsonObject spec = Json.object("rebootBudget", JsonParser.parseString("{" + budget + "}"));
    clusters = List.of(Codec.read(resource(Names.CLUSTER, spec), NpuCluster.class));
    policies = new Policies(clusters, pools.values());
  }

  Policies policies() {
    return policies;
  }

  List<Member> members() {
    return nodes.stream().map(this::member).toList();
  }

  /** Makes the one write that the controller would, and tells whether there was one to make. */
  boolean operate(ModelNode node) {
    Situation situation = node.situation(policies, now);
    Progress next = Steps.next(situation, Rollout.permits(member(node), policies, members()));
    NpuNode.Status status = NodeConditions.status(situation, next);
    Wishes wishes = Wishes.of(situation, next);
    if (!status.equals(node.status)) {
      node.status = status;
    } else if (!wishes.spec().equals(node.spec)) {
      node.spec = wishes.spec();
    } else {
      node.grant(wishes, now);
      return !wishes.areMet();
    }
    return true;
  }

  /** Runs all until the operator has nothing more to write. */
  void settle() {
    for (int round = 0; round < 1000; round++) {
      boolean wrote = false;
      for (ModelNode node : nodes) {
        node.placePods();
        node.runAgent(now);
        wrote |= operate(node);
      }
      if (!wrote) {
        return;
      }
    }
    fail("The operator never stops writing: %s", nodes.stream().map(ModelNode::progress).toList());
  }

  void settleAfter(Duration time) {
    now = now.plus(time);
    settle();
  }

  private Member member(ModelNode node) {
    return Member.of(node.situation(policies, now), node.progress());
  }

  private JsonObject resource(String name, JsonObject spec) {
    return Json.object(
        "metadata",
        Json.object("name", name, "uid", name, "generation", ++generation),
        "spec",
        spec);
  }
}
