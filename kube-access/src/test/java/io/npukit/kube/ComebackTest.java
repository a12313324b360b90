package io.npukit.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ComebackTest {
  private final KubeException forbidden = KubeException.refused("No.", 403, Optional.empty());
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private final Comeback comeback = new Comeback(() -> now);

  @Test
  void aRefusalStandsWhenTheServerHasNotBeenAway() {
    assertThat(comeback.failed(forbidden)).isSameAs(forbidden);
  }

  @Test
  void aRefusalIsWorthRetryingForFiveSecondsFromTheFirstAnswerAfterAnOutage() {
    comeback.failed(KubeException.passing("Connection refused"));
    now = now.plusSeconds(600);

    assertThat(comeback.failed(forbidden).status()).hasValue(503);
    now = now.plusMillis(4999);
    assertThat(comeback.failed(forbidden).isRetryable()).isTrue();
    now = now.plusMillis(1);
    assertThat(comeback.failed(forbidden)).isSameAs(forbidden);
  }
}
