package io.npukit.bridge.volcano;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.bridge.volcano.BoundPod.Container;
import io.npukit.bridge.volcano.BoundPod.Kind;
import io.npukit.volcano.DeviceType;
import org.junit.jupiter.api.Test;

class PodReaderTest {
  private static final JsonObject POD =
      JsonParser.parseString(
              """
              {"metadata":{"name":"a","namespace":"b","uid":"mirror","novel":[1],"annotations":
                {"kubernetes.io/config.mirror":"static","huawei.com/Ascend910":"Ascend910-1","x":"y"}},
               "spec":{"initContainers":[
                 {"name":"proxy","restartPolicy":"Always","resources":{"limits":{"huawei.com/Ascend910":"1"}}},
                 {"name":"warm","resources":{"limits":{"huawei.com/Ascend910":"4"}}}],
                "containers":[
                 {"name":"main","resources":{"limits":{"huawei.com/Ascend910":"2"}},
                  "env":[{"name":"ASCEND_VISIBLE_DEVICES","valueFrom":{"fieldRef":
                    {"fieldPath":"metadata.annotations['huawei.com/Ascend910']"}}}]},
                 {"name":"none","resources":{"limits":{"huawei.com/Ascend910":"0"}}},
                 {"name":"logs","resources":7}]},
               "status":{"phase":"Running","hostIP":"10.0.0.5"}}""")
          .getAsJsonObject();

  private final PodReader reader = new PodReader(new DeviceType("Ascend910"), false);

  @Test
  void containersComeInTheKubeletsOrderAndCountAsKubernetesCountsThem() {
    BoundPod pod = reader.read(POD);

    assertThat(pod.containers())
        .containsExactly(
            new Container("proxy", Kind.SIDECAR, 1),
            new Container("warm", Kind.INIT, 4),
            new Container("main", Kind.APP, 2));
    assertThat(pod.requested()).isEqualTo(5);
    assertThat(pod.kubeletUid()).isEqualTo("static");
    assertThat(pod.pinned()).isTrue();
  }

  @Test
  void trimmingLosesNothingThatIsRead() {
    assertThat(reader.read(reader.trim(POD))).isEqualTo(reader.read(POD));
    assertThat(reader.trim(POD).toString()).doesNotContain("novel", "logs");
  }

  @Test
  void anObjectOfAnyShapeReadsAsAPodWithoutChips() {
    JsonObject odd =
        JsonParser.parseString("{\"spec\":{\"containers\":{}},\"status\":3}").getAsJsonObject();

    assertThat(reader.read(odd).wantsChips()).isFalse();
  }
}
