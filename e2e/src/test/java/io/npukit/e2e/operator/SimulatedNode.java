package io.npukit.e2e.operator;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Part;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** A stand-in for a kubelet: it keeps a Node, and runs the pods that are bound to it. */
public abstract class SimulatedNode {
  private static final String LEASES =
      "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases";
  private static final Duration HEARTBEAT = Duration.ofMinutes(2);

  final OperatorRig rig;
  private final String name;
  private final Map<String, PodWorker> pods = new HashMap<>();
  private final Set<String> heldDeletions = new HashSet<>();
  private final List<String> troubles = new CopyOnWriteArrayList<>();
  private final AtomicBoolean due = new AtomicBoolean(true);
  private JsonObject reported = new JsonObject();
  private final Map<String, Integer> devices = new HashMap<>();
  private Instant heartbeat = Instant.now();
  private String runtime = "containerd://1.7.27";
  private boolean ready = true;
  private boolean bootHeld;
  private boolean down;
  private boolean closed;
  private int reboots;

  SimulatedNode(OperatorRig rig, String name) {
    this.rig = rig;
    this.name = name;
  }

  public final String name() {
    return name;
  }

  /** Returns the path of the Node. */
  public final String path() {
    return "/api/v1/nodes/" + name;
  }

  public abstract String bootId();

  public abstract Optional<String> loadedVersion();

  /** Returns the lines of the host's journal that begin so, as with {@code driver-installed}. */
  public abstract List<String> journal(String start);

  public final synchronized int reboots() {
    return reboots;
  }

  /** Sets a label of the Node; an empty value removes it. */
  public final void label(String key, String value) {
    JsonObject labels = Json.object(key, value.isEmpty() ? JsonNull.INSTANCE : value);
    rig.api().patch(path(), Json.object("metadata", Json.object("labels", labels)));
  }

  public final boolean isCordoned() {
    return KubeJson.text(rig.api().get(path()), "spec", "unschedulable").equals("true");
  }

  public final void setCordoned(boolean cordoned) {
    rig.api().patch(path(), Json.object("spec", Json.object("unschedulable", cordoned)));
  }

  /** Sets what the kubelet reports, such as {@code docker://24.0.7}. */
  public final void setRuntime(String version) {
    change(() -> runtime = version);
  }

  /** While it is not ready, its programs run on, but no pod starts, ends or changes its status. */
  public final void setReady(boolean isReady) {
    change(() -> ready = isReady);
  }

  /** While this holds, a node that goes down for a reboot stays down, and is not ready. */
  public final void setBootHeld(boolean held) {
    change(() -> bootHeld = held);
  }

  /** While this holds, deleted pods whose names begin so run on and stay. */
  public final void setDeletionHeld(String podName, boolean held) {
    change(() -> heldDeletions.remove(podName));
    if (held) {
      change(() -> heldDeletions.add(podName));
    }
  }

  /** Reboots unasked, as after a power cut. */
  public final void reboot() {
    change(this::goDown);
  }

  /** Returns the node's pods of one kind, as the API server has them. */
  public final List<JsonObject> pods(Part part) {
    return rig
        .api()
        .list("/api/v1/pods" + KubeClient.query(Map.of("fieldSelector", "spec.nodeName=" + name)))
        .stream()
        .filter(pod -> ContainerSpec.partOf(pod).equals(Optional.of(part)))
        .toList();
  }

  /** Switches the machine off for good, and deletes its Node. */
  public final void remove() {
    close();
    rig.api().delete(path());
  }

  /** Returns the Node's {@code architecture} and {@code kernelVersion}. */
  abstract JsonObject nodeInfo();

  abstract Container start(ContainerSpec container);

  abstract boolean hasHandler(String handler);

  /** Prepares the pod's volumes, and returns one that cannot be mounted. */
  abstract Optional<String> missingVolume(JsonObject pod);

  /** Returns the healthy devices of each resource, while the plugin runs. */
  abstract Map<String, Integer> devices();

  abstract boolean rebootRequested();

  /** Ends whatever runs outside the pods. */
  abstract void powerOff();

  abstract void boot();

  /** Does the machine's own work, and tells whether it must be looked at again soon. */
  abstract boolean work();

  /** Returns the ends of the machine's logs. */
  abstract String logs();

  final void register(Map<String, String> labels) {
    Map<String, String> all = new HashMap<>(labels);
    all.put("kubernetes.io/os", "linux");
    all.put("kubernetes.io/hostname", name);
    all.put("kubernetes.io/arch", KubeJson.text(nodeInfo(), "architecture"));
    reported = status();
    JsonObject metadata = Json.object("name", name, "labels", all);
    rig.api().create("/api/v1/nodes", Json.object("metadata", metadata, "status", reported));
    rig.api().patch(path(), Json.object("spec", Json.object("taints", JsonNull.INSTANCE)));
  }

  final void wake() {
    due.set(true);
  }

  final synchronized void change(Runnable change) {
    change.run();
    wake();
  }

  final synchronized void tick() {
    try {
      if (!closed && heartbeat.plus(HEARTBEAT).isBefore(Instant.now())) {
        renewLease();
      }
      if (!closed && due.getAndSet(false) && sync()) {
        wake();
      }
    } catch (RuntimeException e) {
      // As a kubelet would, it tries again: a test may have stopped the API server.
      if (troubles.size() < 10) {
        troubles.add(e.toString());
      }
      wake();
    }
  }

  final synchronized boolean runs(Predicate<ContainerSpec> wanted) {
    return pods.values().stream().anyMatch(pod -> pod.runs(wanted));
  }

  final boolean holdsDeletionOf(String pod) {
    return heldDeletions.stream().anyMatch(pod::startsWith);
  }

  /** Returns the {@code waiting} state of a container that cannot start. */
  final Optional<JsonObject> obstacle(ContainerSpec container) {
    JsonObject pod = container.pod();
    String runtimeClass = KubeJson.text(pod, "spec", "runtimeClassName");
    String handler =
        runtimeClass.isEmpty()
            ? "runc"
            : rig.api()
                .find("/apis/node.k8s.io/v1/runtimeclasses/" + runtimeClass)
                .map(found -> KubeJson.text(found, "handler"))
                .orElse("absent");
    // A real kubelet gives the cause of these two only in an Event.
    if (!(handler.equals("runc") || hasHandler(handler)) || missingVolume(pod).isPresent()) {
      return Optional.of(Json.object("reason", "ContainerCreating"));
    }
    List<String> secrets =
        KubeJson.items(pod, "spec", "imagePullSecrets").stream()
            .map(secret -> KubeJson.text(secret, "name"))
            .toList();
    FakeRegistry.Pull pull = new FakeRegistry.Pull(name, container.image(), secrets);
    String message = "failed to resolve reference \"%s\": not found".formatted(container.image());
    return rig.registry().pull(pull, container.is(Part.FETCH))
        ? Optional.empty()
        : Optional.of(Json.object("reason", "ErrImagePull", "message", message));
  }

  final String describe() {
    return "Kubelet's errors: " + troubles + "\n" + logs();
  }

  synchronized void close() {
    closed = true;
    goDown();
  }

  private boolean sync() {
    if (!down && rebootRequested()) {
      goDown();
    }
    if (down && !bootHeld) {
      boot();
      down = false;
      reboots++;
      pods.values().forEach(PodWorker::forgetContainers);
    }
    boolean busy = !down && ready && syncPods();
    busy |= !down && work();
    JsonObject status = status();
    JsonObject patch = Json.mergePatch(reported, status);
    if (!patch.isEmpty()) {
      rig.api().patch(path() + "/status", Json.object("status", patch));
      reported = status;
    }
    return busy;
  }

  private boolean syncPods() {
    Set<String> gone = new HashSet<>(pods.keySet());
    boolean busy = false;
    for (JsonObject pod : rig.podsOn(name)) {
      gone.remove(Api.uidOf(pod));
      busy |=
          pods.computeIfAbsent(Api.uidOf(pod), uid -> new PodWorker(this, rig.api(), pod))
              .sync(pod);
    }
    gone.forEach(uid -> pods.remove(uid).kill());
    return busy;
  }

  private void goDown() {
    down = true;
    pods.values().forEach(PodWorker::kill);
    powerOff();
  }

  private JsonObject status() {
    // A resource whose plugin has gone stays, with no devices.
    devices.replaceAll((resource, count) -> 0);
    if (runs(container -> container.is(Part.PLUGIN))) {
      devices.putAll(devices());
    }
    JsonObject resources = Json.object("cpu", "64", "memory", "256Gi", "pods", "110");
    devices.forEach((resource, count) -> resources.addProperty(resource, count.toString()));
    JsonObject info = nodeInfo();
    info.addProperty("bootID", bootId());
    info.addProperty("containerRuntimeVersion", runtime);
    info.addProperty("operatingSystem", "linux");
    JsonObject condition =
        Json.object("type", "Ready", "status", ready && !down ? "True" : "False");
    return Json.object(
        "capacity", resources,
        "allocatable", resources,
        "nodeInfo", info,
        "conditions", List.of(condition));
  }

  private void renewLease() {
    heartbeat = Instant.now();
    if (rig.hasControllers()) {
      JsonObject spec = Json.object("renewTime", PodWorker.now().replace("Z", ".000000Z"));
      JsonObject lease = Json.object("metadata", Json.object("name", name), "spec", spec);
      if (Api.unless(404, () -> rig.api().patch(LEASES + "/" + name, lease)).isEmpty()) {
        rig.api().create(LEASES, lease);
      }
    }
  }
}
