package io.npukit.e2e.operator;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Condition;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What an admin does with the operator's resources, and what a test waits for. */
public abstract class ClusterAdmin {
  /** The node label by which a pool selects, unless its spec has a selector. */
  public static final String POOL_LABEL = "example.com/pool";

  public static final String NPU = "huawei.com/Ascend910";

  public abstract Api api();

  /** Returns each state that any NPUNode has had, in the API server's order. */
  public abstract List<NpuNode> history();

  abstract Recording npuNodes();

  /**
   * Waits until there is a value, and returns it. A failure shows the objects and the logs.
   *
   * @param nodes those to show; with none, all
   */
  public abstract <T> T awaitValue(String what, Supplier<Optional<T>> value, String... nodes);

  /** Returns a condition; one that is absent is unknown and has no reason. */
  public static Condition condition(List<Condition> conditions, String type) {
    return conditions.stream()
        .filter(each -> each.type().equals(type))
        .findAny()
        .orElse(new Condition(type, Condition.Truth.UNKNOWN, "", "", 0, Optional.empty()));
  }

  /** Creates a pool or replaces its spec, which is given in YAML. */
  public void applyPool(String name, String spec) {
    JsonObject fields = Api.yaml(spec);
    if (!fields.has("nodeSelector")) {
      fields.add("nodeSelector", Json.object(POOL_LABEL, name));
    }
    apply(Kind.POOL, name, fields);
  }

  /** Merges YAML into a pool's spec. */
  public void patchPool(String name, String spec) {
    api().patch(Kind.POOL.path(name), Json.object("spec", Api.yaml(spec)));
  }

  /** Creates the NPUCluster or replaces its spec, which is given in YAML. */
  public void applyCluster(String spec) {
    apply(Kind.CLUSTER, Names.CLUSTER, Api.yaml(spec));
  }

  public NpuNode node(String name) {
    return Codec.read(api().get(Kind.NODE.path(name)), NpuNode.class);
  }

  public NpuPool pool(String name) {
    return Codec.read(api().get(Kind.POOL.path(name)), NpuPool.class);
  }

  public NpuCluster cluster() {
    return Codec.read(api().get(Kind.CLUSTER.path(Names.CLUSTER)), NpuCluster.class);
  }

  /** Returns the steps that a node has been in, without repeats in a row. */
  public List<Step> steps(String node) {
    List<Step> steps = new ArrayList<>();
    for (NpuNode state : history()) {
      Step step = state.status().step();
      if (state.metadata().name().equals(node)
          && (steps.isEmpty() || steps.get(steps.size() - 1) != step)) {
        steps.add(step);
      }
    }
    return steps;
  }

  public void await(String what, BooleanSupplier condition, String... nodes) {
    awaitValue(what, () -> Optional.of(condition.getAsBoolean()).filter(holds -> holds), nodes);
  }

  public NpuNode awaitNode(String name, String what, Predicate<NpuNode> wanted) {
    return awaitValue(
        name + " to be " + what,
        () -> npuNodes().find(name).map(json -> Codec.read(json, NpuNode.class)).filter(wanted),
        name);
  }

  /** Waits for a step in which the node stays. For one that passes, see {@link #steps}. */
  public NpuNode awaitStep(String name, Step step) {
    return awaitNode(name, step.toString(), node -> node.status().step() == step);
  }

  /** Waits for the step Ready and the condition Ready, with this driver loaded. */
  public NpuNode awaitReady(String name, String version) {
    return awaitNode(
        name,
        "ready with " + version,
        node ->
            node.status().step() == Step.READY
                && condition(node.status().conditions(), "Ready").status() == Condition.Truth.TRUE
                && node.status()
                    .host()
                    .filter(host -> host.probe().version().equalsIgnoreCase(version))
                    .isPresent());
  }

  /** Waits until something blocks the node for this reason, and returns the message. */
  public String awaitBlocked(String name, String reason) {
    return awaitNode(
            name,
            "blocked by " + reason,
            node -> node.status().blockedBy().filter(by -> by.reason().equals(reason)).isPresent())
        .status()
        .blockedBy()
        .orElseThrow()
        .message();
  }

  /** Waits for a condition of any of the three kinds, about the object's present generation. */
  public Condition awaitCondition(Kind kind, String name, String type, boolean holds) {
    return awaitValue(
        "%s of %s %s to be %s".formatted(type, kind.title(), name, holds),
        () ->
            api().find(kind.path(name)).stream()
                .flatMap(
                    object ->
                        KubeJson.items(object, "status", "conditions").stream()
                            .filter(
                                each ->
                                    KubeJson.text(each, "observedGeneration")
                                        .equals(KubeJson.text(object, "metadata", "generation"))))
                .map(each -> Codec.read(each.getAsJsonObject(), Condition.class))
                .filter(each -> each.type().equals(type))
                .filter(
                    each -> each.status() == (holds ? Condition.Truth.TRUE : Condition.Truth.FALSE))
                .findAny(),
        kind == Kind.NODE ? new String[] {name} : new String[0]);
  }

  public NpuPool awaitPool(String name, String what, Predicate<NpuPool> wanted) {
    return awaitValue(
        "pool " + name + " to be " + what, () -> Optional.of(pool(name)).filter(wanted));
  }

  /** Waits for the node's request to reboot, approves it, and returns it. */
  public String approveReboot(String name) {
    String request =
        awaitNode(name, "asking for a reboot", node -> !openRequest(node).isEmpty())
            .status()
            .operation()
            .orElseThrow()
            .rebootRequest();
    annotate(name, Names.APPROVE_REBOOT, request);
    return request;
  }

  /** Gives a failed node one more attempt. */
  public void retry(String name) {
    annotate(name, Names.RETRY, UUID.randomUUID().toString());
  }

  /** Annotates an NPUNode. */
  public void annotate(String name, String key, String value) {
    JsonObject metadata = Json.object("annotations", Json.object(key, value));
    api().patch(Kind.NODE.path(name), Json.object("metadata", metadata));
  }

  /** Returns the Events about objects of that name, each as {@code reason: message}. */
  public List<String> events(String name) {
    String query = KubeClient.query(Map.of("fieldSelector", "involvedObject.name=" + name));
    return api().list("/api/v1/events" + query).stream()
        .map(event -> KubeJson.text(event, "reason") + ": " + KubeJson.text(event, "message"))
        .toList();
  }

  /**
   * Starts a pod in {@code default} that has one NPU of the node and the label {@code job=NAME},
   * and returns its path once it runs.
   */
  public String startJob(String name, String node) {
    String pod =
        Api.podPath(
            api()
                .apply(
                    """
                    apiVersion: v1
                    kind: Pod
                    metadata: {name: %s, labels: {job: %s}}
                    spec:
                      nodeName: %s
                      restartPolicy: Never
                      containers: [{name: main, image: localhost/job:1, resources: {limits: {%s: "1"}}}]
                    """
                        .formatted(name, name, node, NPU))
                .get(0));
    await(
        name + " to run",
        () -> KubeJson.text(api().get(pod), "status", "phase").equals("Running"),
        node);
    return pod;
  }

  /** Lets a job of {@link #startJob} succeed. Its pod stays. */
  public void finishJob(String path) {
    api().patch(path + "/status", Api.yaml("status: {phase: Succeeded}"));
  }

  private static String openRequest(NpuNode node) {
    return node.status()
        .operation()
        .filter(operation -> node.status().step() == Step.AWAITING_REBOOT)
        .map(Operation::rebootRequest)
        .filter(request -> !request.equals(node.metadata().annotations().get(Names.APPROVE_REBOOT)))
        .orElse("");
  }

  private void apply(Kind kind, String name, JsonObject spec) {
    api()
        .apply(
            Json.object(
                "apiVersion",
                Kind.API_VERSION,
                "kind",
                kind.title(),
                "metadata",
                Json.object("name", name),
                "spec",
                spec));
  }
}
