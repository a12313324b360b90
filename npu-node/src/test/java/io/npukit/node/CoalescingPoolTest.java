package io.npukit.node;

import static io.npukit.node.TestNode.chip;
import static io.npukit.node.TestNode.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CoalescingPoolTest {
  @Test
  void requestsDuringARunLeadToOneMoreAndDelayNoOtherChip() {
    Semaphore gate = new Semaphore(0);
    List<Integer> runs = new CopyOnWriteArrayList<>();
    try (CoalescingPool pool =
        new CoalescingPool(
            "test",
            2,
            chip -> {
              runs.add(chip.value());
              if (chip.value() == 0) {
                gate.acquireUninterruptibly();
                throw new IllegalStateException("a failed run must not end the polling");
              }
            })) {
      pool.request(id(0));
      await().until(gate::hasQueuedThreads);
      IntStream.range(0, 100).forEach(i -> pool.request(id(0)));
      pool.request(id(1));
      await().untilAsserted(() -> assertThat(runs).containsExactly(0, 1));

      gate.release(100);
      await().until(() -> gate.availablePermits() == 98);
      pool.request(id(2));
      await().untilAsserted(() -> assertThat(runs).containsExactly(0, 1, 0, 2));
    }
  }
}
