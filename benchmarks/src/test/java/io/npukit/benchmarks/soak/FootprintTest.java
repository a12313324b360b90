package io.npukit.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FootprintTest {
  @Test
  void warmingUpSpikesAndEarlierProcessesAreNoGrowth() {
    assertThat(
            judge(
                900,
                second -> {
                  int level = second < 500 ? second / 10 : second % 7 == 0 ? 90 : 50;
                  return reading(second, second < 300 ? 1 : 2, level, level, 2 * level);
                }))
        .isEmpty();
  }

  @Test
  void eachKindOfLeakFails() {
    assertThat(judge(600, second -> reading(second, 1, 30 + second / 60, 20, 100)))
        .containsExactly("Threads grew from 35 to 38.");
    assertThat(judge(600, second -> reading(second, 1, 30, 20 + second / 60, 100)))
        .containsExactly("File descriptors grew from 25 to 28.");
    assertThat(judge(600, second -> reading(second, 1, 30, 20, 100 + second / 25)))
        .containsExactly("Resident memory, MiB grew from 112 to 120.");
  }

  @Test
  void aShortLifeIsJudgedByTheLimitAlone() {
    assertThat(judge(300, second -> reading(second, 1, second, second, 213 + second))).isEmpty();
    assertThat(judge(300, second -> reading(second, 1, second, second, 214 + second)))
        .containsExactly("The plugin took 513 MiB, and the manifest allows 512.");
  }

  private static List<String> judge(int seconds, IntFunction<Reading> at) {
    return new Footprint(IntStream.range(0, seconds).mapToObj(at).toList(), 512).violations();
  }

  private static Reading reading(int second, int pid, int threads, int descriptors, int memory) {
    return new Reading(Duration.ofSeconds(second), pid, threads, descriptors, memory, memory);
  }
}
