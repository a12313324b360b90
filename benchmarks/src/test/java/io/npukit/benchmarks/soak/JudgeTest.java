package io.npukit.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.ChipSet;
import io.npukit.testkit.kubelet.PodId;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JudgeTest {
  private static final PodId OLD = new PodId("default", "old", "uid-old");
  private static final PodId NEW = new PodId("default", "new", "uid-new");
  private static final ChipSet HELD = ChipSet.of(2, 3);

  private final Judge judge = new Judge();

  @BeforeEach
  void runAPod() {
    judge.served(OLD, 2, Optional.of(HELD), HELD);
    judge.servedBefore(OLD, 10);
  }

  @Test
  void aChipThatGoesToASecondPodFailsEvenIfThatClaimedIt() {
    judge.served(NEW, 1, Optional.of(ChipSet.of(3)), ChipSet.of(3));

    assertOneViolation("default/new got", "which default/old has");
  }

  @Test
  void theChipsOfAnEndedPodMayGoToTheNextAndBeOffered() {
    judge.published(11, ChipSet.of());
    judge.ended(OLD);
    judge.published(12, HELD);
    judge.served(NEW, 2, Optional.empty(), HELD);

    assertThat(judge.violations()).isEmpty();
  }

  @Test
  void otherChipsThanTheClaimedOnesFail() {
    judge.served(NEW, 1, Optional.of(ChipSet.of(4)), ChipSet.of(5));

    assertOneViolation("default/new claimed");
  }

  @Test
  void oneChipForTwoContainersFails() {
    judge.served(NEW, 2, Optional.empty(), ChipSet.of(5));

    assertOneViolation("asked for 2 chips");
  }

  @Test
  void onlyTheFirstVersionAfterAnAdmissionMayStillOfferItsChips() {
    judge.published(9, HELD);
    judge.published(11, HELD);
    judge.published(11, HELD);
    judge.published(12, ChipSet.of(4));
    assertThat(judge.violations()).isEmpty();

    judge.published(13, ChipSet.of(3, 4));

    assertOneViolation("The ConfigMap offers", "which default/old has");
  }

  @Test
  void anAnnotationMustNameJustThePodsChips() {
    judge.annotated(OLD, HELD);
    judge.annotated(OLD, ChipSet.of(2));

    assertOneViolation("is annotated with");
  }

  @Test
  void aLedgerMayKeepAnEndedPodButNotLoseALiveOne() {
    judge.stored(Map.of(OLD.uid(), HELD, "uid-ended", ChipSet.of(7)));
    judge.stored(Map.of(NEW.uid(), HELD));

    assertOneViolation("default/old has", "the ledger says");
  }

  private void assertOneViolation(String... parts) {
    assertThat(judge.violations()).singleElement().asString().contains(parts);
  }
}
