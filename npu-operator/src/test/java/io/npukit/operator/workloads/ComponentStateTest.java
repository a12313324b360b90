package io.npukit.operator.workloads;

import static io.npukit.operator.workloads.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Component;
import io.npukit.operator.api.Component.State;
import io.npukit.operator.api.Part;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a DaemonSet's counts and its pods' troubles become a component's state. */
class ComponentStateTest {
  private static final String CRASHING = "{state: {waiting: {reason: CrashLoopBackOff}}}";

  private final AtomicInteger changes = new AtomicInteger();
  private final PodTroubles troubles = new PodTroubles(changes::incrementAndGet);

  @ParameterizedTest
  @CsvSource({
    "2, 3, 3, READY, 3",
    "1, 3, 3, PROGRESSING, 0",
    "2, 1, 3, PROGRESSING, 1",
    "2, 3, 2, PROGRESSING, 2"
  })
  void onlyPodsOfThePresentSpecCountAsReady(
      int observed, int updated, int ready, State state, int counted) {
    Rollout rollout =
        Rollout.of(
            json(
                """
                {metadata: {name: d, generation: 2},
                 status: {observedGeneration: %d, desiredNumberScheduled: 3,
                   currentNumberScheduled: 3, updatedNumberScheduled: %d, numberReady: %d}}
                """
                    .formatted(observed, updated, ready)));

    assertThat(rollout.judge(Part.AGENT, "i", Optional.empty(), false))
        .extracting(Component::state, Component::ready)
        .containsExactly(state, counted);
  }

  @Test
  void podsThatAreNeverCreatedPointToPodSecurity() {
    Component stuck =
        new Rollout("d", true, 3, 0, 0).judge(Part.AGENT, "i", Optional.empty(), true);

    assertThat(stuck.state()).isEqualTo(State.FAILED);
    assertThat(stuck.message()).contains("Pod Security");
  }

  @ParameterizedTest
  @CsvSource({
    "ImagePullBackOff, FAILED, cannot pull i:1",
    "CreateContainerConfigError, FAILED, cannot start",
    "CrashLoopBackOff, FAILED, keeps crashing",
    "ContainerCreating, PROGRESSING, Waiting for the pods"
  })
  void aContainerThatWaitsIsJudgedByItsReason(String reason, State state, String message) {
    troubles.changed(pod("p", "{image: 'i:1', state: {waiting: {reason: " + reason + "}}}"));

    assertThat(component().state()).isEqualTo(state);
    assertThat(component().message()).contains(message);
  }

  @Test
  void aCrashingPodStaysFailedBetweenItsCrashesUntilItIsReady() {
    troubles.changed(pod("p", CRASHING));
    troubles.changed(pod("p", "{ready: false, state: {running: {}}}"));
    assertThat(component().state()).isEqualTo(State.FAILED);
    assertThat(changes).hasValue(1);

    troubles.changed(pod("p", "{ready: true, state: {running: {}}}"));
    assertThat(troubles.of("d")).isEmpty();
  }

  @Test
  void aPodThatIsBeingDeletedIsNoTrouble() {
    JsonObject pod = pod("p", CRASHING);
    troubles.changed(pod);

    KubeJson.child(pod, "metadata").addProperty("deletionTimestamp", "2030-01-01T00:00:00Z");
    troubles.changed(pod);

    assertThat(troubles.of("d")).isEmpty();
  }

  @Test
  void aWaitForAHostPortIsProgressButHidesNoOtherPodsFailure() {
    JsonObject pending = pod("a", "");
    KubeJson.child(pending, "status")
        .add(
            "conditions",
            JsonParser.parseString(
                "[{type: PodScheduled, status: 'False', message: 'no free ports'}]"));
    troubles.listed(List.of(pending));
    assertThat(component().state()).isEqualTo(State.PROGRESSING);

    troubles.changed(pod("b", CRASHING));
    assertThat(component().message()).startsWith("Pod b on node n1 keeps crashing");
    assertThat(troubles.of("another")).isEmpty();
  }

  private Component component() {
    return new Rollout("d", true, 2, 2, 0).judge(Part.AGENT, "i", troubles.of("d"), false);
  }

  private static JsonObject pod(String name, String container) {
    return json(
        """
        {metadata: {name: %1$s, uid: %1$s, ownerReferences: [{kind: DaemonSet, name: d}]},
         spec: {nodeName: n1}, status: {containerStatuses: [%2$s]}}
        """
            .formatted(name, container));
  }
}
