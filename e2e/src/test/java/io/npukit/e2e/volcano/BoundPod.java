package io.npukit.e2e.volcano;

import static io.npukit.e2e.volcano.Admin.text;
import static io.npukit.e2e.volcano.Recorded.PREDICATE_TIME;
import static io.npukit.e2e.volcano.Recorded.REAL;
import static io.npukit.e2e.volcano.Recorded.SERVED;
import static io.npukit.e2e.volcano.Waits.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.gson.JsonElement;
import io.npukit.testkit.kubelet.AdmissionException;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.PodId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A pod on a node. Its steps tell the stand-in and the API server, as a real kubelet's would. */
record BoundPod(VolcanoNode node, PodId id, List<ContainerRequest> containers) {
  /** Returns the chips that a container sees. */
  static List<Integer> visible(Allocation answer) {
    return Stream.of(answer.env().get(Recorded.VISIBLE).split(",")).map(Integer::valueOf).toList();
  }

  /** Admits and starts the pod, and returns the answers by container. */
  Map<String, Allocation> admit() {
    Map<String, Allocation> answers = node.kubelet().admit(id, containers);
    setPhase("Running");
    return answers;
  }

  /** Admits and starts the pod, and returns the answer for its container {@code main}. */
  Allocation run() {
    return admit().get("main");
  }

  /** Starts the pod as another plugin served it: under the kubelet's IDs, with other chips. */
  void runFromBefore(List<String> kubeletIds, int... chips) {
    String visible = IntStream.of(chips).mapToObj(Integer::toString).collect(joining(","));
    node.kubelet()
        .seed(id, containers, Map.of("main", Allocation.ofEnv(kubeletIds, Recorded.envs(visible))));
    setPhase("Running");
  }

  /** Asserts that the plugin fails the admission, and returns its reason. The pod stays Pending. */
  String assertRefused() {
    AdmissionException refusal =
        assertThatExceptionOfType(AdmissionException.class)
            .isThrownBy(() -> node.kubelet().admit(id, containers))
            .actual();
    assertThat(refusal.grpcCode())
        .as("the plugin's status for: %s", refusal.getMessage())
        .hasValueSatisfying(code -> assertThat(code).isNotEqualTo("DEADLINE_EXCEEDED"));
    return refusal.getMessage();
  }

  void reportRejected() {
    setStatus(Map.of("phase", "Failed", "reason", "UnexpectedAdmissionError"));
  }

  void finish() {
    node.kubelet().finish(id.key());
    setPhase("Succeeded");
  }

  /** Begins a graceful deletion. The pod runs on until {@link #remove}. */
  void terminate() {
    node.admin().delete(path() + "?gracePeriodSeconds=600");
  }

  /** Takes an admitted pod from the kubelet and the API server. */
  void remove() {
    node.kubelet().release(id.key());
    deleteAtOnce();
  }

  /** Takes the pod from the API server alone. */
  void deleteAtOnce() {
    node.admin().delete(path() + "?gracePeriodSeconds=0");
  }

  void annotate(Map<String, String> annotations) {
    node.admin().patch(path(), Map.of("metadata", Map.of("annotations", annotations)));
  }

  Map<String, String> annotations() {
    return Admin.strings(node.admin().get(path()), "metadata", "annotations");
  }

  /** Waits until the pod is marked as served with exactly these chips; returns its annotations. */
  Map<String, String> awaitServed(int... chips) {
    eventually(
        () ->
            assertThat(annotations())
                .containsEntry(REAL, Recorded.names(node.type(), chips))
                .containsEntry(PREDICATE_TIME, SERVED));
    if (node.type().equals("Ascend910")) {
      // It follows in a write of its own if the node's address is not known yet.
      eventually(() -> assertThat(annotations()).containsKey(Recorded.CONFIGURATION));
    }
    return annotations();
  }

  /** Returns {@code type reason: message} for each Event about this very pod. */
  List<String> events() {
    String events = "/api/v1/namespaces/" + id.namespace() + "/events";
    return node
        .admin()
        .get(events + "?fieldSelector=involvedObject.uid%3D" + id.uid())
        .getAsJsonArray("items")
        .asList()
        .stream()
        .map(JsonElement::getAsJsonObject)
        .map(each -> text(each, "type") + " " + text(each, "reason") + ": " + text(each, "message"))
        .toList();
  }

  void setPhase(String phase) {
    setStatus(Map.of("phase", phase));
  }

  void setStatus(Map<String, String> status) {
    node.admin().patch(path() + "/status", Map.of("status", status));
  }

  private String path() {
    return "/api/v1/namespaces/" + id.namespace() + "/pods/" + id.name();
  }
}
