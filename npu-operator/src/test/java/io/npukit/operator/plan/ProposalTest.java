package io.npukit.operator.plan;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.operator.api.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ProposalTest {
  private static final Resources NOTHING = new Resources(Map.of(), Map.of());
  private static final String HEAD =
      "apiVersion: npukit.io/v1alpha1\nkind: NPUPool\nmetadata: {name: a}\n";
  private static final String POOL = HEAD + "spec:\n  driver:\n    version: 25.5.0\n";

  static Stream<byte[]> savedForms() {
    String json =
        "{\n\t\"apiVersion\": \"npukit.io/v1alpha1\", \"kind\": \"NPUPool\",\n"
            + "\t\"metadata\": {\"name\": \"a\"}, \"spec\": {\"driver\": {\"version\": \"25.5.0\"}}}";
    return Stream.concat(
        Stream.of(POOL.getBytes(UTF_16)),
        Stream.of(
                "\uFEFF" + POOL.replace("\n", "\r\n"),
                "# 驱动\n---\n\n---\n" + POOL + "\n\n---\n",
                POOL + "status: {nodes: 3}",
                HEAD + "spec: {<<: {driver: {version: '25.5.0'}}}",
                json,
                "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [" + json + "]}")
            .map(text -> text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void aFileReadsTheSameHoweverItWasSaved(byte[] file) throws Exception {
    assertThat(specOf(of(file).over(NOTHING))).isEqualTo(json("{driver: {version: '25.5.0'}}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {Driver: {}}                       | spec.Driver is not a known field. Write driver.
          {driver: {version: 25.10}}         | spec.driver.version is not text.
          {nodeSelector: {a: y}}             | spec.nodeSelector[a] is not text.
          {recovery: {policy: Off}}          | spec.recovery.policy is not a known word.
          {upgrade: {paused: "true"}}        | spec.upgrade.paused is not a Boolean.
          {recovery: {probeSeconds: 60s}}    | spec.recovery.probeSeconds is not a whole number
          {driver: {packages: {a: b}}}       | spec.driver.packages is not a list.
          {driver: [a]}                      | spec.driver is not a map.
          {upgrade: {maxUnavailable: 0}}     | spec.upgrade.maxUnavailable is not a number of nodes.
          """)
  void whatKubectlOrTheServerWouldRefuseIsOneProblemWithItsPlace(String spec, String problem)
      throws IOException {
    assertThat(problems(of(HEAD + "spec: " + spec)))
        .singleElement()
        .asString()
        .startsWith("f.yaml: NPUPool a: " + problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '# nothing'                                     | It has no resource.
          'a: [b'                                         | Line 1 is not YAML
          '{a: 1, a: 2}'                                  | Line 1 repeats a key.
          'a: &a [*a]'                                    | Use fewer aliases.
          'just words'                                    | lacks kind or apiVersion
          '{apiVersion: npukit.io/v1alpha1, kind: NpuPool}' | Write NPUPool or NPUCluster.
          '{apiVersion: v1, kind: NPUPool, metadata: {name: a}}' | Write npukit.io/v1alpha1.
          """)
  void aFileThatIsNoResourceIsRefused(String file, String problem) throws IOException {
    assertThat(problems(of(file))).singleElement().asString().contains(problem);
  }

  @Test
  void aFileMayHaveFourMebibytesAndNoMore() throws Exception {
    String full = POOL + "\n".repeat((4 << 20) - POOL.length());

    assertThat(of(full).over(NOTHING).pools()).containsOnlyKeys("a");
    assertThat(problems(of(full + "\n"))).singleElement().asString().contains("more than 4 MiB");
  }

  @Test
  void otherKindsAreLeftOutWithANoteThatShowsNoneOfTheirData() throws Exception {
    Proposal proposal =
        of(POOL + "---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {a: hunter2}}");

    assertThat(proposal.over(NOTHING).pools()).containsOnlyKeys("a");
    assertThat(proposal.notes())
        .containsExactly(
            "f.yaml: Secret s is left out, since only NPUPools and the NPUCluster count.");
  }

  @Test
  void aFieldGoesIfTheLastApplyHadItAndStaysIfAPatchSetIt() throws Exception {
    JsonObject live =
        json("{spec: {driver: {version: old}, upgrade: {jobs: Evict, paused: true}}}");
    JsonObject annotations =
        Json.object(
            "kubectl.kubernetes.io/last-applied-configuration",
            json("{spec: {upgrade: {jobs: Evict}}}").toString());
    live.add("metadata", Json.object("name", "a", "annotations", annotations));

    Resources after = of(POOL + "  upgrade: {}").over(new Resources(Map.of("a", live), Map.of()));

    assertThat(specOf(after))
        .isEqualTo(json("{driver: {version: '25.5.0'}, upgrade: {paused: true}}"));
  }

  @Test
  void aPoolThatIsNamedTwiceOrCannotBeDeletedIsRefused() throws IOException {
    Proposal proposal = of(POOL + "---\n" + POOL);
    proposal.deletePool("a");
    proposal.deletePool("b");

    assertThat(problems(proposal))
        .containsExactly(
            "f.yaml: NPUPool a: It is given twice. Keep one.",
            "Pool a is both in a file and to be deleted. Choose one.",
            "There is no pool b to delete. See kubectl get npupools.");
  }

  private static Proposal of(String text) throws IOException {
    return of(text.getBytes(UTF_8));
  }

  private static Proposal of(byte[] file) throws IOException {
    Proposal proposal = new Proposal();
    proposal.add("f.yaml", new ByteArrayInputStream(file));
    return proposal;
  }

  private static List<String> problems(Proposal proposal) {
    return catchThrowableOfType(BadInputException.class, () -> proposal.over(NOTHING)).problems();
  }

  private static JsonElement specOf(Resources resources) {
    return resources.pools().get("a").get("spec");
  }

  private static JsonObject json(String text) {
    return JsonParser.parseString(text).getAsJsonObject();
  }
}
