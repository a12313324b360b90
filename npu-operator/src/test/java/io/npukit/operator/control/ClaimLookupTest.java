package io.npukit.operator.control;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.kube.KubeException;
import io.npukit.operator.decide.PodClaims.Use;
import io.npukit.operator.decide.PodFacts;
import io.npukit.operator.workloads.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClaimLookupTest {
  private static final String NPU = "npu.huawei.com";
  private static final String GPU = "gpu.example.com";
  private static final String SHARED = "{name: x, resourceClaimName: c}";

  private final Map<String, JsonObject> server =
      new HashMap<>(Map.of(Resource.DRA, new JsonObject()));
  private final List<String> requests = new ArrayList<>();
  private final ClaimLookup lookup =
      new ClaimLookup(
          path -> {
            requests.add(path);
            return Optional.ofNullable(server.get(path));
          });

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {name: x, resourceClaimName: npu} | | NPUS
          {name: x, resourceClaimName: gpu} | | NO_NPUS
          {name: x, resourceClaimName: both} | | NPUS
          {name: x, resourceClaimName: gone} | | UNKNOWN
          {name: x, resourceClaimName: unallocated} | | UNKNOWN
          {name: x, resourceClaimName: gpu}, {name: y, resourceClaimName: gone} | | UNKNOWN
          {name: x, resourceClaimName: gone}, {name: y, resourceClaimName: npu} | | NPUS
          {name: x, resourceClaimTemplateName: npu} | | UNKNOWN
          {name: x, resourceClaimTemplateName: t} | resourceClaimStatuses: [{name: x, resourceClaimName: npu}] | NPUS
          {name: x, resourceClaimTemplateName: t} | resourceClaimStatuses: [{name: y, resourceClaimName: npu}] | UNKNOWN
          {name: x, resourceClaimTemplateName: t}, {name: y, resourceClaimName: gpu} | resourceClaimStatuses: [{name: x}] | NO_NPUS
          '' | extendedResourceClaimStatus: {resourceClaimName: npu} | NPUS
          """)
  void aPodHoldsNpusIfAnyOfItsClaimsDoes(String wishes, String status, Use use) throws Exception {
    allocate("npu", "p", NPU);
    allocate("gpu", "p", GPU);
    allocate("both", "p", GPU, NPU);
    server.put(Resource.CLAIMS.path("team", "unallocated"), json("{status: {}}"));

    assertThat(ask(pod("p", wishes, status == null ? "" : status))).isEqualTo(use);
  }

  @Test
  void aPodIsInDoubtUntilItIsAskedAbout() throws Exception {
    allocate("c", "p", GPU);
    List<PodFacts> pods = List.of(pod("p", SHARED, ""));

    assertThat(lookup.recall("n", pods)).allMatch(PodFacts::mayHoldClaim);
    assertThat(requests).isEmpty();
    ask(pods.get(0));
    assertThat(lookup.recall("n", pods)).noneMatch(PodFacts::mayHoldClaim);
  }

  @Test
  void aReservedClaimIsReadOnceAndSpeaksForItsPodAfterItHasGone() throws Exception {
    allocate("c", "p", GPU);
    ask(pod("p", SHARED, ""));
    server.remove(Resource.CLAIMS.path("team", "c"));

    assertThat(ask(pod("p", SHARED, ""))).isEqualTo(Use.NO_NPUS);
    assertThat(requests).hasSize(1);
    assertThat(ask(pod("successor", SHARED, ""))).isEqualTo(Use.UNKNOWN);
  }

  @Test
  void aClaimThatIsNotReservedForThePodMayYetGetOtherDevices() throws Exception {
    allocate("c", "another", GPU);
    assertThat(ask(pod("p", SHARED, ""))).isEqualTo(Use.NO_NPUS);

    allocate("c", "p", NPU);

    assertThat(ask(pod("p", SHARED, ""))).isEqualTo(Use.NPUS);
  }

  @Test
  void onAClusterWithoutOurVersionOfTheApiEveryClaimIsAnotherDrivers() throws Exception {
    server.clear();

    assertThat(ask(pod("p", SHARED, ""))).isEqualTo(Use.NO_NPUS);
  }

  @Test
  void theClaimsOfAPodThatHasEndedAreNotRead() throws Exception {
    assertThat(lookup.ask("n", List.of(pod("p", SHARED, "phase: Succeeded"))))
        .noneMatch(PodFacts::mayHoldClaim);
    assertThat(requests).isEmpty();
  }

  private Use ask(PodFacts pod) throws KubeException {
    return lookup.ask("n", List.of(pod)).get(0).claims().use();
  }

  private void allocate(String claim, String user, String... drivers) {
    List<String> results = Stream.of(drivers).map(driver -> "{driver: " + driver + "}").toList();
    server.put(
        Resource.CLAIMS.path("team", claim),
        json(
            "{status: {reservedFor: [{uid: %s}], allocation: {devices: {results: %s}}}}"
                .formatted(user, results)));
  }

  private static PodFacts pod(String uid, String wishes, String status) {
    String pod =
        """
        {metadata: {namespace: team, name: job, uid: %s, creationTimestamp: '2030-01-01T00:00:00Z'},
         spec: {nodeName: n, resourceClaims: [%s]}, status: {%s}}
        """;
    return PodFacts.of(json(pod.formatted(uid, wishes, status)), "npukit").orElseThrow();
  }

  private static JsonObject json(String text) {
    return JsonParser.parseString(text).getAsJsonObject();
  }
}
