package io.npukit.operator.webhook;

import static io.npukit.operator.workloads.Samples.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReviewTest {
  private static final String NPU =
      "containers: [{resources: {limits: {'huawei.com/Ascend910': '1'}}}]";

  @ParameterizedTest
  @ValueSource(
      strings = {
        NPU,
        NPU + ", runtimeClassName: null",
        NPU + ", runtimeClassName: ''",
        "containers: [{}, {resources: {requests: {cpu: '1', 'huawei.com/Ascend310P': '2'}}}, {}]",
        "initContainers: [{resources: {limits: {'huawei.com/npu': 1}}}], containers: [{}]",
        "containers: [{resources: {limits: {'example.com/extra': '1'}}}]"
      })
  void aPodThatAsksForAnNpuGetsTheClass(String spec) throws IOException {
    JsonObject response = response(review("CREATE", "Pod", spec), true);

    assertThat(KubeJson.text(response, "patchType")).isEqualTo("JSONPatch");
    assertThat(new String(Base64.getDecoder().decode(KubeJson.text(response, "patch")), UTF_8))
        .isEqualTo("[{\"op\":\"add\",\"path\":\"/spec/runtimeClassName\",\"value\":\"ascend\"}]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        NPU + ", runtimeClassName: kata",
        "containers: [{resources: {limits: {'huawei.com/Ascend910': '0'}}}]",
        "containers: [{resources: {limits: {'nvidia.com/gpu': '1'}, claims: [{name: a}]}}]",
        "containers: [{resources: null, env: [{name: 'huawei.com/Ascend910'}]}]",
        "nodeSelector: {'huawei.com/Ascend910': '1'}"
      })
  void otherPodsAreAdmittedAsTheyAre(String spec) throws IOException {
    assertUnchanged(response(review("CREATE", "Pod", spec), true));
  }

  @Test
  void soAreUpdatesOtherKindsAndAllWhileTheWebhookIsOff() throws IOException {
    assertUnchanged(response(review("UPDATE", "Pod", NPU), true));
    assertUnchanged(response(review("CREATE", "Binding", NPU), true));
    assertUnchanged(response(review("CREATE", "Pod", NPU), false));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "{}",
        "{request: {uid: u}}",
        "{\"request\": {\"uid\": \"u\"",
        "{\"request\": {\"uid\": {}}}",
        "{\"request\": {\"uid\": \"u\", \"object\": {\"spec\": {\"containers\": 1}}}}",
        "{\"request\": {\"uid\": \"u\", \"object\": {\"spec\": {\"containers\": [null]}}}}"
      })
  void whatIsNoReviewIsRefused(String body) {
    assertThatIOException().isThrownBy(() -> response(body, true));
  }

  @Test
  void aUidIsRepeatedUpToItsLimit() throws IOException {
    String body = "{\"request\": {\"uid\": \"%s\"}}";

    assertThat(KubeJson.text(response(body.formatted("u".repeat(128)), true), "uid")).hasSize(128);
    assertThatIOException().isThrownBy(() -> response(body.formatted("u".repeat(129)), true));
  }

  @Test
  void endlessNestingIsRefusedWithoutOverflowingTheStack() {
    String body = "{\"request\": {\"uid\": \"u\", \"options\": %s%s}}";

    assertThatIOException()
        .isThrownBy(() -> response(body.formatted("[".repeat(99_999), "]".repeat(99_999)), true));
  }

  private static String review(String operation, String kind, String spec) {
    return json("{request: {object: {spec: {%s}, kind: %s}, operation: %s, uid: u1}}"
            .formatted(spec, kind, operation))
        .toString();
  }

  private static JsonObject response(String body, boolean active) throws IOException {
    Review review = Review.read(body.getBytes(UTF_8), List.of("example.com/extra"));
    return KubeJson.child(review.answer(active), "response");
  }

  private static void assertUnchanged(JsonObject response) {
    assertThat(response).isEqualTo(json("{uid: u1, allowed: true}"));
  }
}
