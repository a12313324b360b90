package io.npukit.operator.workloads;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonObject;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Task;
import java.util.List;

/** The pods that run once on one node. */
public final class TaskPods {
  private static final String INCOMING = "/incoming";

  private TaskPods() {}

  /** Returns the pod of a task. It passes the scheduler by, so a cordon does not stop it. */
  public static JsonObject manifest(
      Task task, NpuNode owner, Installation installation, NpuCluster.Spec cluster) {
    Part part = task instanceof Task.Fetch ? Part.FETCH : Part.CHECK;
    JsonObject spec =
        task instanceof Task.Fetch fetch
            ? fetch(fetch, cluster)
            : check((Task.Check) task, installation, cluster);
    Pods.set(
        spec,
        "nodeName",
        owner.metadata().name(),
        "restartPolicy",
        "Never",
        "terminationGracePeriodSeconds",
        5);
    return object(
        "apiVersion",
        "v1",
        "kind",
        "Pod",
        "metadata",
        Ownership.metadata(
            installation.namespace(),
            task.name(),
            Ownership.labels(part.word()),
            Ownership.ownedBy(Kind.NODE, owner.metadata())),
        "spec",
        spec);
  }

  private static JsonObject fetch(Task.Fetch task, NpuCluster.Spec cluster) {
    List<String> files =
        List.of(Names.IMAGE_PACKAGES + "/" + task.file(), INCOMING + "/" + task.source().sha256());
    // The folder is root's, so the copy runs as root, but with no capability.
    return Pods.spec(
        sized(
            Pods.container(
                Part.FETCH.word(), task.source().image(), "cp", files, Pods.confined(0))),
        List.of(
            new Mount(
                "incoming", Names.INCOMING, "DirectoryOrCreate", INCOMING, Mount.Access.WRITE)),
        cluster);
  }

  /** A quota refuses pods without resources. A full node still admits one that requests none. */
  private static JsonObject sized(JsonObject container) {
    return Pods.set(container, "resources", Pods.resources("0", "0", "512Mi"));
  }

  private static JsonObject check(
      Task.Check task, Installation installation, NpuCluster.Spec cluster) {
    JsonObject container =
        Pods.container(
            Part.CHECK.word(),
            Pods.image("", installation, cluster),
            Pods.OPERATOR,
            List.of("check", "-driver=" + task.driver(), "-output=" + Pods.TERMINATION_LOG),
            task.driver() ? Pods.privileged() : Pods.confined(0));
    if (task.driver()) {
      Pods.set(container, "env", List.of(Pods.driverLibraries()));
    }
    JsonObject spec =
        Pods.spec(
            sized(container),
            task.driver() ? List.of(Mount.DEVICES, Mount.DRIVER) : List.of(),
            cluster);
    return task.withRuntimeClass() ? Pods.set(spec, "runtimeClassName", Names.RUNTIME_CLASS) : spec;
  }
}
