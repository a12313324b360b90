package io.npukit.bridge.dra;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SliceWriterTest {
  private final FakeApi api = new FakeApi();
  private final SliceWriter writer = new SliceWriter(api, "node");

  @Test
  void neitherThisProcessNorTheNextWritesWhatIsThere() throws KubeException {
    assertThat(writer.show(offers(3))).isTrue();

    assertThat(writer.show(offers(3))).isFalse();
    assertThat(new SliceWriter(api, "node").show(offers(3))).isFalse();
    assertThat(api.writes).containsExactly("create");
  }

  @Test
  void aPoolOver64DevicesHasSeveralSlicesOfOneGeneration() throws KubeException {
    writer.show(offers(129));
    assertThat(pools()).containsExactly("1 of 3", "1 of 3", "1 of 3");
    assertThat(api.devices()).hasSize(129).doesNotHaveDuplicates();

    new SliceWriter(api, "node").show(offers(65));
    assertThat(pools()).containsExactly("2 of 2", "2 of 2");

    writer.show(List.of());
    assertThat(api.slices).isEmpty();
  }

  @Test
  void theGenerationGrowsAcrossAWipe() throws KubeException {
    writer.show(offers(2));
    api.slices.clear();

    writer.show(offers(2));

    assertThat(pools()).containsExactly("2 of 1");
  }

  @Test
  void anUnfitDeviceIsTaintedWhereTheServerKeepsTaints() throws KubeException {
    api.keepsTaints = true;
    api.dryRunKeepsTaints = true;

    writer.show(offers(3, 1));

    assertThat(api.devices()).containsExactly("npu-0", "npu-1*", "npu-2");
    assertThat(new SliceWriter(api, "node").show(offers(3, 1))).isFalse();
  }

  @Test
  void elsewhereItIsLeftOutWithoutEverBeingOffered() throws KubeException {
    writer.show(offers(3, 1));

    assertThat(api.devices()).containsExactly("npu-0", "npu-2");
    assertThat(api.writes).containsExactly("create");
  }

  @Test
  void aServerThatDropsATaintAfterItsDryRunIsNotTrustedAgain() throws KubeException {
    api.dryRunKeepsTaints = true;
    writer.show(offers(3, 1));
    assertThat(api.devices()).containsExactly("npu-0", "npu-2");

    api.writes.clear();
    writer.show(offers(3, 2));

    assertThat(api.devices()).containsExactly("npu-0", "npu-1");
    assertThat(api.writes).containsExactly("update");
  }

  @Test
  void taintsFromBeforeTheGateWasClosedGiveWayToWithdrawal() throws KubeException {
    api.keepsTaints = true;
    api.dryRunKeepsTaints = true;
    writer.show(offers(2, 1));
    api.dryRunKeepsTaints = false;

    new SliceWriter(api, "node").show(offers(2, 1));

    assertThat(api.devices()).containsExactly("npu-0");
  }

  private List<String> pools() {
    return api.slices().stream()
        .map(slice -> KubeJson.child(slice, "spec", "pool"))
        .map(pool -> pool.get("generation") + " of " + pool.get("resourceSliceCount"))
        .toList();
  }

  private static List<Offer> offers(int count, Integer... unfit) {
    return IntStream.range(0, count)
        .mapToObj(
            id ->
                new Offer(
                    "npu-" + id, Map.of("physicId", id), Map.of(), !Set.of(unfit).contains(id)))
        .toList();
  }
}
