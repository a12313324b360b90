package io.npukit.examples.extender;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Policy;
import io.npukit.kube.KubeJson;
import io.npukit.volcano.PodAnnotations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BinderTest {
  private final Rig rig = new Rig(Model.RINGS);

  @Test
  void aPodThatPassedTheFilterIsRefusedIfOthersCameBetween() {
    rig.node("a", 0, 4);

    assertThat(rig.bind("one", "2", "a")).isEmpty();
    assertThat(rig.bind("two", "2", "a")).isEmpty();
    assertThat(rig.bind("three", "2", "a").orElseThrow()).contains("refuses a");
    assertThat(rig.api.nodeOf("three")).isEmpty();
  }

  @Test
  void podsThatFitInOnlyOneOrderWaitForTheEarlierOnesAnnotation() {
    Rig box = new Rig(Model.BOX16).node("a", 0, 1, 2, 3, 8, 9, 10);
    box.bind("four", "4", "a");
    box.bind("three", "3", "a");

    // The rings have 4 and 5 free. After the pods of 2 and 3, neither would have 4.
    assertThat(box.verdict("a", "2")).isEqualTo(Verdict.ADMITTING);

    box.serve("four", 4, 5, 6, 7);
    box.serve("three", 11, 12, 13);
    box.publish("a", ChipSet.of(14, 15));
    assertThat(box.verdict("a", "2")).isEqualTo(Verdict.FITS);
  }

  @Test
  void anAnnotationThatOvertakesAnotherDoesNotChangeTheForecast() {
    Rig box = new Rig(Model.BOX16).node("a", 0, 1, 2, 3, 4);
    box.bind("two", "2", "a");
    box.bind("six", "6", "a");

    box.serve("six", 8, 9, 10, 11, 12, 13);

    // The pod of 2 came first, and has two of 5 to 7. It is not in the two that are left of 8 to
    // 15.
    assertThat(box.verdict("a", "3").fits()).isFalse();
  }

  @Test
  void aPodIsCountedOnceAtEveryStageWhateverTheFreeListSays() {
    rig.node("a").bind("job", "4", "a");
    List<Runnable> stages =
        List.of(
            () -> {},
            () -> rig.publish("a", ChipSet.of(2, 3, 6, 7)),
            () -> rig.pods.changed(rig.api.stored.get("job")),
            () -> rig.publish("a", ChipSet.range(4, 8)),
            () -> rig.serve("job", 0, 1, 2, 3),
            () -> rig.pass(Duration.ofDays(1)));

    for (Runnable stage : stages) {
      stage.run();
      assertThat(rig.verdict("a", "4")).isEqualTo(Verdict.FITS);
      assertThat(rig.verdict("a", "4 1")).isEqualTo(Verdict.TOO_FEW);
    }
  }

  @Test
  void aPodThatLeavesDuringABurstClosesTheNodeUntilTheBurstIsServed() {
    rig.node("a").bind("one", "1", "a");
    rig.bind("two", "1", "a");
    rig.serve("one", 0);

    rig.end("one");
    assertThat(rig.verdict("a", "1")).isEqualTo(Verdict.ADMITTING);

    rig.serve("two", 1);
    assertThat(rig.verdict("a", "4")).isEqualTo(Verdict.FITS);
  }

  @Test
  void afterARestartThePodsThatWaitAreStillCounted() {
    rig.node("a", 0, 4).bind("one", "2", "a");
    rig.bind("two", "2", "a");
    Rig next = new Rig(Model.RINGS, Policy.compact(), rig.api).node("a");

    next.pods.listed(rig.api.stored.values().stream().map(next.pods::trim).toList());

    assertThat(next.verdict("a", "2").fits()).isFalse();
    assertThat(next.verdict("a", "4")).isEqualTo(Verdict.TOO_FEW);
  }

  @Test
  void aRefusedBindingFreesItsChipsAtOnce() {
    rig.node("a").api.fate = FakePods.Fate.REFUSED;

    assertThat(rig.bind("job", "8", "a")).hasValue("Refused.");
    assertThat(rig.verdict("a", "8")).isEqualTo(Verdict.FITS);
  }

  @Test
  void aBindingWithoutAnAnswerKeepsItsChipsUntilTheServerSaysThatItFailed() {
    rig.node("a").api.fate = FakePods.Fate.LOST_ON_THE_WAY;
    assertThat(rig.bind("job", "8", "a")).hasValue("No answer.");

    rig.pass(Cluster.BINDING_TIME.minusNanos(1));
    assertThat(rig.verdict("a", "8")).isEqualTo(Verdict.TOO_FEW);
    assertThat(rig.cluster.filter("job", rig.demand("8"), List.of("a")).verdicts())
        .containsExactly(Verdict.FITS);
    rig.api.down = true;
    rig.pass(Duration.ofNanos(1));
    assertThat(rig.verdict("a", "8")).isEqualTo(Verdict.TOO_FEW);
    rig.api.down = false;
    rig.pass(Duration.ZERO);
    assertThat(rig.verdict("a", "8")).isEqualTo(Verdict.FITS);
  }

  @Test
  void aBindingThatArrivedKeepsItsChipsHoweverLateTheWatchIs() {
    rig.node("a").api.fate = FakePods.Fate.ANSWER_LOST;
    rig.bind("job", "8", "a");

    assertThat(rig.bind("job", "a")).hasValue("Refused.");
    rig.pods.listed(List.of());
    rig.pass(Duration.ofDays(1));

    assertThat(rig.verdict("a", "8")).isEqualTo(Verdict.TOO_FEW);
  }

  @Test
  void aPodThatTurnsUpElsewhereGivesUpItsReservation() {
    rig.node("a").node("b").api.fate = FakePods.Fate.LOST_ON_THE_WAY;
    rig.bind("job", "8", "a");

    rig.pods.changed(Model.bound(rig.api.stored.get("job"), "b"));

    assertThat(rig.filter("8", "a", "b").verdicts()).containsExactly(Verdict.FITS, Verdict.TOO_FEW);
  }

  @Test
  void onlyItsSchedulersNpuPodsAreBoundAndOnlyByTheirUid() {
    rig.node("a");
    rig.api.put(Model.with(Model.RINGS.pod("foreign", "1"), "volcano", "spec", "schedulerName"));
    rig.api.put(Model.with(Model.RINGS.pod("reborn", "1"), "another", "metadata", "uid"));

    assertThat(rig.bind("foreign", "a").orElseThrow()).contains("binds only");
    assertThat(rig.bind("plain", "0", "a").orElseThrow()).contains("binds only");
    assertThat(rig.bind("reborn", "a")).hasValue("The pod is gone.");
    assertThat(rig.bind("job", "1", "control-plane").orElseThrow()).contains("refuses");
    assertThat(rig.api.bindings).isEmpty();
  }

  @Test
  void theCopyOfAServedPodLosesThePluginsMark() {
    rig.node("a").api.put(Model.RINGS.served(Model.RINGS.pod("copy", "1"), ChipSet.of(5)));

    rig.bind("copy", "a");

    assertThat(KubeJson.texts(rig.api.bindings.get(0), "metadata", "annotations"))
        .isEqualTo(Map.of(PodAnnotations.PREDICATE_TIME, "0"));
  }
}
