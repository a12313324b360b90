package io.npukit.operator.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.operator.api.Json;
import io.npukit.operator.decide.NodeFacts;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class HandshakesTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  private final Handshakes handshakes = new Handshakes();

  @Test
  void hamiCountsAsRunningUntilFiveMinutesAfterItsLastChange() {
    assertThat(handshakes.isLive(node("Ascend910B", "1"), "", NOW)).isTrue();
    assertThat(handshakes.isLive(node("Ascend910B", "1"), "", NOW.plusSeconds(299))).isTrue();
    assertThat(handshakes.isLive(node("Ascend910B", "1"), "", NOW.plusSeconds(300))).isFalse();
    assertThat(handshakes.isLive(node("Ascend910B", "2"), "", NOW.plusSeconds(301))).isTrue();
  }

  @Test
  void neitherAHandshakeKnownToBeStaleNorOneForOtherDevicesCounts() {
    NodeFacts stale = node("Ascend910B", "1");

    assertThat(handshakes.isLive(stale, stale.hamiHandshake(), NOW)).isFalse();
    assertThat(handshakes.isLive(node("dcu", "1"), "", NOW)).isFalse();
  }

  private static NodeFacts node(String device, String handshake) {
    return NodeFacts.of(
        Json.object(
            "metadata",
            Json.object(
                "name",
                "a",
                "annotations",
                Json.object(
                    "hami.io/node-register-" + device,
                    "[]",
                    "hami.io/node-handshake-" + device,
                    handshake))));
  }
}
