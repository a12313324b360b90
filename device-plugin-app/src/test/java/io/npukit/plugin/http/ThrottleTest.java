package io.npukit.plugin.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ThrottleTest {
  private static final Optional<Throttle.Rate> TWO_IN_100_NANOS =
      Optional.of(new Throttle.Rate(2, Duration.ofNanos(100)));

  @Test
  void limitsWhatRunsAtOnceForEachClientAndForAll() throws UnknownHostException {
    Throttle throttle = new Throttle(3, 2, Optional.empty(), 1);

    assertThat(throttle.enter(client(1), 0)).isTrue();
    assertThat(throttle.enter(client(1), 0)).isTrue();
    assertThat(throttle.enter(client(1), 0)).isFalse();
    assertThat(throttle.enter(client(2), 0)).isTrue();
    assertThat(throttle.enter(client(3), 0)).isFalse();
    throttle.leave(client(1));
    assertThat(throttle.enter(client(3), 0)).isTrue();
  }

  @Test
  void eachClientHasItsOwnRateAndBeginsAnewAfterThePeriod() throws UnknownHostException {
    Throttle throttle = new Throttle(99, 99, TWO_IN_100_NANOS, 9);

    assertThat(throttle.enter(client(1), 0)).isTrue();
    assertThat(throttle.enter(client(1), 50)).isTrue();
    assertThat(throttle.enter(client(2), 99)).isTrue();
    assertThat(throttle.enter(client(1), 99)).isFalse();
    assertThat(throttle.enter(client(1), 100)).isTrue();
  }

  @Test
  void aFullTableForgetsItsOldestClient() throws UnknownHostException {
    Throttle throttle = new Throttle(99, 99, TWO_IN_100_NANOS, 1);
    throttle.enter(client(1), 0);
    throttle.enter(client(1), 0);

    assertThat(throttle.enter(client(1), 1)).isFalse();
    assertThat(throttle.enter(client(2), 2)).isTrue();
    assertThat(throttle.enter(client(1), 3)).isTrue();
  }

  private static InetAddress client(int last) throws UnknownHostException {
    return InetAddress.getByAddress(new byte[] {127, 0, 0, (byte) last});
  }
}
