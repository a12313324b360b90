package io.npukit.kube.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class WriteBudgetTest {
  @Test
  void tenWritesGoAtOnceAndTheNextWaitsASecondHoweverLongItWasIdle() {
    long now = Duration.ofHours(1).toNanos();
    WriteBudget budget = new WriteBudget(0);
    for (int writes = 0; writes < 10; writes++) {
      assertThat(budget.delay(now)).isZero();
      budget = budget.afterWrite(now);
    }

    assertThat(budget.delay(now)).isEqualTo(Duration.ofSeconds(1));
    assertThat(budget.delay(now + Duration.ofSeconds(1).toNanos())).isZero();
  }
}
