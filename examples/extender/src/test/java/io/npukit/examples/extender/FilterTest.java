package io.npukit.examples.extender;

import static io.npukit.examples.extender.Rig.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.volcano.DeviceInfoConfigMap;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest {
  private final Rig rig = new Rig(Model.RINGS);

  @ParameterizedTest
  @CsvSource({
    "'0 1 4 5', 2, ''",
    "'0 1 4 5', 4, but no legal set among them",
    "'0 1 4 5', 8, too few free",
    "'0 1 4 5', 3, even when idle",
    "'0 1 4 5', 1k, even when idle",
    "'0 1 4 5', 2 2, ''",
    "'0 4', 2 2 2, but no legal set among them",
    "'0 1 4 5', init:2 sidecar:2 2, ''",
    "'0 1 2 3', sidecar:1 4, too few free",
    "'0 1 2 3', init:1 4, ''",
    "'0 1 2 3', init:4 2, ''",
    // The plugin gives the init container chip 3, which the kubelet then passes on.
    "'0 1 2', init:1 4, an init container should",
    // The kubelet takes any four of the eight.
    "'', init:8 4, an init container should",
    "'', init:8 8, ''"
  })
  void aNodePassesOnlyIfEveryContainerGetsALegalSet(String held, String pod, String reason) {
    rig.node(
        "a",
        Pattern.compile(" ")
            .splitAsStream(held)
            .filter(id -> !id.isEmpty())
            .mapToInt(Integer::parseInt)
            .toArray());

    Verdict verdict = rig.verdict("a", pod);

    assertThat(verdict.fits()).isEqualTo(reason.isEmpty());
    assertThat(verdict.reason()).contains(reason);
  }

  @Test
  void anUnhealthyChipBreaksItsRing() {
    rig.node("a", 0)
        .configMaps
        .changed(Model.RINGS.configMap("a", ChipSet.of(1, 2, 3, 4, 5, 6), ChipSet.of(7), NONE));

    assertThat(rig.verdict("a", "4")).isEqualTo(Verdict.SCATTERED);
  }

  @Test
  void anInitContainerIsExpectedOnAChipWithALink() {
    rig.node("a", 0, 1, 2)
        .configMaps
        .changed(Model.RINGS.configMap("a", ChipSet.range(3, 8), NONE, ChipSet.of(3)));

    assertThat(rig.verdict("a", "init:1 4")).isEqualTo(Verdict.FITS);
  }

  @Test
  void aNodeThatCannotBeJudgedIsRefusedWithTheCause() {
    rig.node("unlabelled").node("damaged").node("deleted");
    rig.nodes.changed(
        Model.with(Model.RINGS.node("unlabelled"), "", "metadata", "labels", "accelerator-type"));
    JsonObject configMap = Model.RINGS.configMap("damaged", NONE, NONE, NONE);
    rig.configMaps.changed(Model.with(configMap, "{", "data", DeviceInfoConfigMap.DEVICE_INFO));
    rig.configMaps.deleted(Model.RINGS.configMap("deleted", NONE, NONE, NONE));
    rig.nodes.changed(Model.DUO.node("other"));
    rig.configMaps.changed(Model.DUO.configMap("other", Model.DUO.chips(), NONE, NONE));

    assertThat(rig.verdict("unlabelled", "1").reason())
        .contains("accelerator-type is missing")
        .doesNotContain("unlabelled");
    assertThat(rig.verdict("damaged", "1").reason()).contains("unreadable");
    assertThat(rig.verdict("deleted", "1").reason()).isEqualTo(NodeAccount.NO_REPORT.reason());
    assertThat(rig.verdict("unheard-of", "1").reason()).isEqualTo(NodeAccount.NO_REPORT.reason());
    assertThat(rig.verdict("other", "1")).isEqualTo(Verdict.OTHER_TYPE);
  }

  @Test
  void whatANewListLacksIsGone() {
    rig.node("a", 0, 4).node("b");

    rig.configMaps.listed(
        List.of(rig.configMaps.trim(Model.RINGS.configMap("a", ChipSet.range(0, 8), NONE, NONE))));
    rig.nodes.listed(List.of(rig.nodes.trim(Model.RINGS.node("a")), Model.RINGS.node("b")));
    rig.pods.listed(List.of());

    assertThat(rig.filter("8", "a", "b").verdicts())
        .map(Verdict::fits)
        .containsExactly(true, false);
  }

  @Test
  void aFinishedPodsChipsWaitForTheFreeListAndTheSchedulerIsToldToRetry() {
    rig.node("a", 0, 4).node("b");
    rig.pods.changed(Model.with(rig.api.stored.get("holder-a"), "Succeeded", "status", "phase"));

    assertThat(rig.filter("8", "a").worthRetrying()).hasValue(Verdict.UNLISTED.reason());
    assertThat(rig.filter("8", "a", "b").worthRetrying()).isEmpty();

    rig.publish("a", ChipSet.range(0, 8));
    assertThat(rig.verdict("a", "8")).isEqualTo(Verdict.FITS);
  }

  @Test
  void chipsThatThePluginKeepsBackAreNoReasonToRetryForEver() {
    rig.node("a").publish("a", ChipSet.range(1, 8));

    rig.pass(NodeAccount.PATIENCE);

    assertThat(rig.filter("8", "a"))
        .isEqualTo(new Cluster.Filtered(List.of(Verdict.UNLISTED), Optional.empty()));
  }

  @Test
  void aChipThatMayBeFreeMayDrawAnInitContainerToItsRing() {
    rig.node("a", 0, 1, 2).publish("a", ChipSet.range(4, 8));

    assertThat(rig.verdict("a", "4")).isEqualTo(Verdict.FITS);
    assertThat(rig.verdict("a", "init:1 4").fits()).isFalse();
  }

  @Test
  void aPodThatIsNeverAnnotatedIsLeftToTheFreeListIfThatShowsIt() {
    JsonObject pod = Model.bound(Model.RINGS.pod("mute", "4"), "a");
    rig.node("a").pods.changed(Model.with(pod, "2030-01-01T00:00:00Z", "status", "startTime"));

    rig.pass(NodeAccount.PATIENCE.minusNanos(1));
    assertThat(rig.verdict("a", "4")).isEqualTo(Verdict.FITS);
    rig.pass(Duration.ofNanos(1));
    assertThat(rig.verdict("a", "1").reason()).isEqualTo(NodeAccount.STALE.reason());

    rig.publish("a", ChipSet.range(4, 8));
    assertThat(rig.verdict("a", "4")).isEqualTo(Verdict.FITS);
  }

  @Test
  void theTightestFitScoresHighestAndARefusalNothing() {
    rig.node("idle").node("tight", 0, 1, 2, 3).node("split", 0, 4).node("also-tight", 4, 5, 6, 7);

    assertThat(
            rig.cluster.prioritize(
                rig.demand("4"), List.of("idle", "tight", "split", "also-tight", "unknown")))
        .containsExactly(5, 10, 0, 10, 0);
  }

  @Test
  void aScoreAllowsForPodsThatAreOnTheirWay() {
    rig.node("a").node("b").bind("first", "4", "b");

    assertThat(rig.cluster.prioritize(rig.demand("4"), List.of("a", "b"))).containsExactly(5, 10);
  }
}
