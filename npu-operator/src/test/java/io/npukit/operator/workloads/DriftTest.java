package io.npukit.operator.workloads;

import static io.npukit.operator.workloads.Samples.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.kube.KubeJson;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DriftTest {
  private static final String CONTAINERS = "containers: [{name: a, image: 'a:1', args: [-x, -y]}]";

  private final JsonObject wanted =
      json(
          "{kind: DaemonSet, metadata: {name: x}, spec: {hostNetwork: true, %s, nodeSelector: {pool: a}}}"
              .formatted(CONTAINERS));
  private JsonObject live;

  @BeforeEach
  void readWhatAnEarlierOperatorStored() throws IOException {
    try (InputStream in = DriftTest.class.getResourceAsStream("applied-v1.json")) {
      live = json(new String(in.readAllBytes(), UTF_8));
    }
  }

  @Test
  void theServersDefaultsNeedNoRepair() {
    assertThat(Drift.repair(live, wanted)).isEmpty();
  }

  @Test
  void aSidecarAndAnAnnotationOfAnothersStay() {
    KubeJson.items(live, "spec", "containers").add(0, json("{name: sidecar}"));
    KubeJson.child(live, "metadata", "annotations").addProperty("note", "mine");

    assertThat(Drift.repair(live, wanted)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{name: a, image: 'b:1', args: [-x, -y]}]",
        "[{name: a, image: 'a:1', args: [-y, -x]}]",
        "[{name: a, image: 'a:1', args: [-x, -y, -z]}]",
        "[{name: a, image: 'a:1'}]",
        "[]"
      })
  void anEditedContainerIsPutBack(String edited) {
    KubeJson.child(live, "spec").add("containers", JsonParser.parseString(edited));

    assertThat(Drift.repair(live, wanted))
        .contains(json("{metadata: {uid: u1}, spec: {%s}}".formatted(CONTAINERS)));
  }

  @Test
  void aKeyThatIsAddedToASelectorGoes() {
    KubeJson.child(live, "spec", "nodeSelector").addProperty("rack", "b");

    assertThat(repairedSpec()).isEqualTo(json("{nodeSelector: {rack: null}}"));
  }

  @Test
  void aFieldThatIsNoLongerWantedGoes() {
    KubeJson.child(wanted, "spec").remove("hostNetwork");

    assertThat(repairedSpec()).isEqualTo(json("{hostNetwork: null}"));
  }

  @Test
  void soDoesOneInsideAList() {
    KubeJson.child(KubeJson.items(wanted, "spec", "containers").get(0)).remove("args");

    assertThat(repairedSpec()).isEqualTo(json("{containers: [{name: a, image: 'a:1'}]}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{\"spec\":", "[1]"})
  void aSpoiltRecordIsWrittenAnew(String spoilt) {
    KubeJson.child(live, "metadata", "annotations").addProperty(Drift.APPLIED, spoilt);

    JsonObject patch = Drift.repair(live, wanted).orElseThrow();

    assertThat(json(KubeJson.text(patch, "metadata", "annotations", Drift.APPLIED)))
        .isEqualTo(wanted);
  }

  private JsonObject repairedSpec() {
    return KubeJson.child(Drift.repair(live, wanted).orElseThrow(), "spec");
  }
}
