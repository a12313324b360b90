package io.npukit.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChipSetTest {
  @Test
  void listsItsIdsOnceAndInOrder() {
    ChipSet set = ChipSet.of(255, 64, 0, 63, 128, 64);

    assertThat(set).containsExactly(0, 63, 64, 128, 255).hasToString("[0, 63, 64, 128, 255]");
    assertThat(set.size()).isEqualTo(5);
    assertThat(IntStream.range(-300, 600).filter(set::contains))
        .containsExactly(0, 63, 64, 128, 255);
  }

  @Test
  void setAlgebraCoversEveryId() {
    ChipSet low = ChipSet.range(0, 200);
    ChipSet high = ChipSet.range(10, 256);

    assertThat(low.union(high))
        .isEqualTo(ChipSet.range(0, 256))
        .hasSameHashCodeAs(ChipSet.range(0, 256));
    assertThat(low.intersect(high)).isEqualTo(ChipSet.range(10, 200));
    assertThat(high.minus(low)).isEqualTo(ChipSet.range(200, 256));
    assertThat(low.containsAll(ChipSet.of(0, 199))).isTrue();
    assertThat(low.containsAll(ChipSet.of(0, 200))).isFalse();
    assertThat(ChipSet.range(5, 5).isEmpty()).isTrue();
    for (int id = 0; id < 256; id++) {
      assertThat(ChipSet.of(id).isEmpty()).isFalse();
      assertThat(ChipSet.of(id)).isNotEqualTo(ChipSet.of());
    }
  }
}
