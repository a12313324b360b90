package io.npukit.operator.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodecTest {
  @Test
  void anEmptyPoolHasTheSafeDefaults() {
    NpuPool.Spec spec = Codec.defaults(NpuPool.Spec.class);

    assertThat(spec.driver().mode()).isEqualTo(Mode.PREINSTALLED);
    assertThat(spec.upgrade().maxUnavailable()).isEqualTo("1");
    assertThat(spec.upgrade().jobs()).isEqualTo(NpuPool.Jobs.WAIT);
    assertThat(spec.upgrade().reboot()).isEqualTo(NpuPool.Reboot.ON_APPROVAL);
    assertThat(spec.recovery().policy()).isEqualTo(NpuPool.Healing.OFF);
    assertThat(spec.hccn().observe()).isFalse();
    assertThat(Codec.defaults(NpuCluster.Spec.class).runtime().editConfig()).isFalse();
  }

  @Test
  void whatIsWrittenReadsTheSame() {
    NpuNode.Status status =
        Codec.read(
            json(
                "{step: Draining, deadline: '2030-01-01T08:00:00+08:00', later: 1,"
                    + " history: {reboots: ['2030-01-01T00:00:00Z']}, host: {installed: {}}}"),
            NpuNode.Status.class);

    assertThat(status.deadline()).contains(Instant.parse("2030-01-01T00:00:00Z"));
    assertThat(status.operation()).isEmpty();
    assertThat(status.host().orElseThrow().installed()).isPresent();
    assertThat(Codec.read(Codec.write(status), NpuNode.Status.class)).isEqualTo(status);
  }

  @Test
  void anUnknownWordIsRefusedAndNotTakenForTheDefault() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Codec.read(json("{spec: {driver: {mode: Dkms}}}"), NpuPool.class))
        .withMessageContainingAll("spec.driver.mode", "HostInstall");
  }

  @Test
  void aMergePatchHoldsOnlyTheDifferences() {
    assertThat(Json.mergePatch(json("{a: 1, b: {c: 2, d: 3}}"), json("{a: 1, b: {c: 4}, e: [5]}")))
        .isEqualTo(json("{b: {c: 4, d: null}, e: [5]}"));
  }

  @ParameterizedTest
  @CsvSource({
    "hub.example/a/b:1, near.example/b:1",
    "hub.example/ab:1, mirror.example/ab:1",
    "hub.example/a:1, near.example:1",
    "hub.example:5000/a, all.example/hub.example:5000/a",
    "npukit:1, all.example/npukit:1"
  })
  void theLongestMirrorThatFitsInWholePartsApplies(String image, String pulled) {
    NpuCluster.Registry registry =
        new NpuCluster.Registry(
            List.of(
                new NpuCluster.Mirror("*", "all.example"),
                new NpuCluster.Mirror("hub.example/a", "near.example"),
                new NpuCluster.Mirror("hub.example", "mirror.example")),
            List.of());

    assertThat(registry.map(image)).isEqualTo(pulled);
  }

  private static JsonObject json(String text) {
    return JsonParser.parseString(text).getAsJsonObject();
  }
}
