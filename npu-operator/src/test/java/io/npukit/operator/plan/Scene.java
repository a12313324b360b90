package io.npukit.operator.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.Part;
import io.npukit.operator.decide.NodeFacts;
import io.npukit.operator.decide.PodClaims;
import io.npukit.operator.decide.PodFacts;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A cluster to plan for. Its nodes are ready in the pool a, with driver 1.0. */
final class Scene {
  /** A Tuesday. */
  static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");

  private static final String NODE =
      """
      {metadata: {name: %s, labels: {'npukit.io/npu.present': true, 'npukit.io/pool': a,
         'npukit.io/plugin': a, 'npukit.io/driver': available, team: a %s}},
       status: {nodeInfo: {bootID: boot, containerRuntimeVersion: 'containerd://2'},
         conditions: [{type: Ready, status: 'True'}]}}
      """;
  private static final String RECORD =
      """
      {metadata: {name: %1$s}, spec: {pool: a}, status: {step: Ready, host: {bootId: boot,
         bootTime: '2029-01-01T00:00:00Z',
         machine: {chip: '910b', arch: arm64, kernel: 'k%1$s', os: os, chips: 8},
         installed: {mode: %2$s, version: '1.0', kernel: 'k%1$s'},
         probe: {passed: true, version: '1.0', chips: 8, passedThisBoot: true}}}}
      """;
  private static final String OWN_POD =
      """
      {metadata: {namespace: ops, name: '%1$s-%2$s', creationTimestamp: '2029-01-01T00:00:00Z',
         labels: {'app.kubernetes.io/managed-by': 'npu-operator', 'npukit.io/pool': a,
           'app.kubernetes.io/component': '%1$s'}},
       spec: {nodeName: %2$s}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
      """;
  private static final String JOB =
      """
      {metadata: {namespace: team, name: %s, creationTimestamp: '2029-01-01T00:00:00Z',
         ownerReferences: [{kind: %s, name: owner}]}, status: {phase: Running},
       spec: {nodeName: %s, containers: [{resources: {limits: {'huawei.com/Ascend910': 1}}}]}}
      """;
  private static final String CLAIMANT =
      """
      {metadata: {namespace: team, name: %s, creationTimestamp: '2029-01-01T00:00:00Z'},
       spec: {nodeName: %s, resourceClaims: [{resourceClaimName: c}]}, status: {phase: Running}}
      """;

  private final String mode;
  private final List<Site> sites = new ArrayList<>();

  private boolean lacksDra;

  Scene(String mode) {
    this.mode = mode;
  }

  Scene withoutDra() {
    lacksDra = true;
    return this;
  }

  Scene node(String name) {
    return node(name, "");
  }

  Scene node(String name, String label) {
    sites.add(
        new Site(
            NodeFacts.of(json(NODE.formatted(name, label.isEmpty() ? "" : ", " + label))),
            Codec.read(json(RECORD.formatted(name, mode)), NpuNode.class),
            List.of(
                pod(OWN_POD.formatted(Part.AGENT.word(), name)),
                pod(OWN_POD.formatted(Part.PLUGIN.word(), name))),
            Set.of()));
    return this;
  }

  /** Puts an NPU pod on the last node. */
  Scene job(String name, String ownerKind) {
    return add(node -> pod(JOB.formatted(name, ownerKind, node)));
  }

  /** Puts a pod with a ResourceClaim on the last node. */
  Scene claimant(String name, PodClaims.Use use) {
    return add(node -> pod(CLAIMANT.formatted(name, node)).using(use));
  }

  private Scene add(Function<String, PodFacts> onNode) {
    Site site = sites.remove(sites.size() - 1);
    List<PodFacts> pods = new ArrayList<>(site.pods());
    pods.add(onNode.apply(site.node().name()));
    sites.add(site.withPods(pods));
    return this;
  }

  /** Returns the pool a with this driver, and more fields of its spec. */
  String pool(String version, String more) {
    return """
    ---
    apiVersion: npukit.io/v1alpha1
    kind: NPUPool
    metadata: {name: a}
    spec:
      nodeSelector: {team: a}
      driver: {mode: %s, version: "%s", image: drivers, packages: [{sha256: %s}]}
      %s
    """
        .formatted(mode, version, "a".repeat(64), more);
  }

  static String cluster(String spec) {
    return "---\n{apiVersion: npukit.io/v1alpha1, kind: NPUCluster, metadata: {name: cluster}, spec: %s}\n"
        .formatted(spec);
  }

  Plan plan(String file) throws Exception {
    return plan(proposal(file));
  }

  Plan plan(Proposal proposal) throws Exception {
    Resources live = proposal(pool("1.0", "")).over(new Resources(Map.of(), Map.of()));
    Snapshot snapshot =
        new Snapshot(new Installation("ops", "npukit:1", ""), live, sites, List.of());
    return Forecast.of(snapshot, proposal.over(live), lacksDra, NOW);
  }

  private static Proposal proposal(String file) throws Exception {
    Proposal proposal = new Proposal();
    proposal.add("file", new ByteArrayInputStream(file.getBytes(UTF_8)));
    return proposal;
  }

  private static PodFacts pod(String text) {
    return PodFacts.of(json(text), "ops").orElseThrow();
  }

  private static JsonObject json(String text) {
    return JsonParser.parseString(text).getAsJsonObject();
  }
}
