package io.npukit.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Part;
import io.npukit.operator.api.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The runtime's readiness, and the pods that fetch its package and prove its handler. */
class RuntimesTest {
  private static final String SHA_256 = "a".repeat(64);
  private static final String WAITING = "state: NotReady, reason: AwaitingPackage";

  private final List<PodFacts> pods = new ArrayList<>();
  private String runtime = "containerd";
  private String arch = "arm64";
  private String kept = "";
  private String checked = "";
  private boolean classExists = true;

  @ParameterizedTest
  @CsvSource({
    "Pending, '', Fetching",
    "Pending, ImagePullBackOff, ImageMissing",
    "Failed, '', BadImage",
    "Succeeded, '', AwaitingPackage"
  })
  void theFetchPodSaysWhyThePackageIsNotThere(String phase, String waiting, String reason) {
    Task.Fetch fetch = Runtimes.fetches(situation(WAITING)).get(0);
    addPod(fetch, Part.FETCH, phase, waiting);

    assertThat(fetch.source().image()).isEqualTo("localhost/runtime:arm64");
    assertThat(problem(WAITING)).contains(reason);
  }

  @Test
  void nothingIsFetchedForAReadyHostOneThatHasThePackageOrDocker() {
    assertThat(Runtimes.fetches(situation("state: Ready"))).isEmpty();
    kept = SHA_256;
    assertThat(Runtimes.fetches(situation(WAITING))).isEmpty();
    kept = "";
    runtime = "docker";
    assertThat(Runtimes.fetches(situation(WAITING))).isEmpty();
  }

  @Test
  void thatNoPackageFitsMattersOnlyWhereTheProgramIsMissing() {
    arch = "amd64";

    assertThat(problem("state: NotReady, reason: BinaryMissing")).contains("NoPackage");
    assertThat(problem("state: NotReady, reason: EditFailed")).contains("EditFailed");
  }

  @Test
  void readyTakesTheClassAndAPodThatRanUnderThisVeryHandler() {
    String ready = "state: Ready, fingerprint: one";
    classExists = false;
    assertThat(problem(ready)).contains("NoRuntimeClass");
    classExists = true;
    assertThat(problem(ready)).contains("NoPodAdmitted");

    Situation unchecked = situation(ready);
    Task check = Runtimes.check(unchecked, Progress.of(unchecked.record().status())).orElseThrow();
    addPod(check, Part.CHECK, "Failed", "");
    assertThat(Runtimes.checkedFingerprint(situation(ready))).isEmpty();
    pods.clear();
    addPod(check, Part.CHECK, "Succeeded", "");
    checked = Runtimes.checkedFingerprint(situation(ready));

    assertThat(problem(ready)).isEmpty();
    assertThat(problem("state: Ready, fingerprint: two")).contains("NoPodAdmitted");
  }

  private Optional<String> problem(String report) {
    Situation situation = situation(report);
    return Runtimes.problem(
            situation, Progress.of(situation.record().status()), situation.host().orElseThrow())
        .map(Blocker::reason);
  }

  private Situation situation(String report) {
    JsonObject cluster =
        json(
            """
            {metadata: {name: cluster}, spec: {runtime: {integration: RuntimeClass, editConfig: true,
              packages: [{arch: arm64, image: 'localhost/runtime:{arch}', sha256: %s}]}}}
            """
                .formatted(SHA_256));
    JsonObject node =
        json(
            """
            {metadata: {name: n, labels: {'%s': 'true'}},
             status: {nodeInfo: {bootID: b, containerRuntimeVersion: '%s://1'}}}
            """
                .formatted(Names.PRESENT, runtime));
    JsonObject record =
        json(
            """
            {status: {history: {checkedRuntime: '%s'}, host: {bootId: b, machine: {arch: %s},
              packages: [%s], runtime: {integration: RuntimeClass, %s}}}}
            """
                .formatted(checked, arch, kept, report));
    Policies policies =
        new Policies(
            List.of(Codec.read(cluster, NpuCluster.class)),
            List.of(Codec.read(json("{metadata: {name: p}}"), NpuPool.class)));
    return Situation.of(
        NodeFacts.of(node),
        Codec.read(record, NpuNode.class),
        pods,
        policies,
        false,
        classExists,
        Instant.EPOCH);
  }

  private void addPod(Task task, Part part, String phase, String waiting) {
    JsonObject pod =
        json(
            """
            {metadata: {name: '%s', namespace: own, creationTimestamp: '2030-01-01T00:00:00Z',
               labels: {'%s': '%s', '%s': '%s'}}, spec: {nodeName: n},
             status: {phase: %s, containerStatuses: [{state: {waiting: {reason: '%s'}}}]}}
            """
                .formatted(
                    task.name(),
                    Names.MANAGED_BY,
                    Names.MANAGER,
                    Names.COMPONENT,
                    part.word(),
                    phase,
                    waiting));
    pods.add(PodFacts.of(pod, "own").orElseThrow());
  }

  private static JsonObject json(String lenient) {
    return JsonParser.parseString(lenient).getAsJsonObject();
  }
}
