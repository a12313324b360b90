package io.npukit.bridge.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.kubelet.ContainerDevices;
import io.npukit.kubelet.ContainerGrant;
import io.npukit.kubelet.KubeletCheckpoint.Entry;
import io.npukit.node.ledger.Tenant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TenantRecordsTest {
  private static final String NPU = "huawei.com/Ascend910";
  private static final List<String> IDS = List.of("Ascend910-1");

  @Test
  void theAnswerInTheCheckpointWinsOverTheKubeletsId() {
    assertThat(chips(Optional.of(List.of(entry("main", IDS, "6"))))).containsExactly(6);
  }

  @Test
  void theIdCountsWhenTheCheckpointIsUnreadableOrItsAnswerNamesNoChip() {
    assertThat(chips(Optional.empty())).containsExactly(1);
    assertThat(chips(Optional.of(List.of(entry("main", IDS, ""))))).containsExactly(1);
  }

  @Test
  void noChipIsNamedWhileTheCheckpointLacksTheContainerOrHasTwoAnswersForIt() {
    Entry otherContainer = entry("side", IDS, "6");
    Entry otherIds = entry("main", List.of("Ascend910-2"), "6");

    assertThat(chips(Optional.of(List.of(otherContainer, otherIds)))).isEmpty();
    assertThat(chips(Optional.of(List.of(entry("main", IDS, "6"), entry("main", IDS, "7")))))
        .isEmpty();
  }

  @Test
  void anOldAnswerIsNotLentToANewPodWithTheSameIds() {
    List<ContainerDevices> first = List.of(new ContainerDevices("team", "job", "main", NPU, IDS));
    List<ContainerDevices> next = List.of(new ContainerDevices("team", "next", "main", NPU, IDS));
    Set<Tenant> known =
        new TenantRecords(new Catalogue("Ascend910", false, Map.of()), Optional.empty()).of(first);

    assertThat(TenantRecords.stillListed(known, first)).hasSize(1);
    assertThat(TenantRecords.stillListed(known, next)).isEmpty();
  }

  private static List<Integer> chips(Optional<List<Entry>> checkpoint) {
    return new TenantRecords(new Catalogue("Ascend910", false, Map.of()), checkpoint)
        .of(List.of(new ContainerDevices("team", "job", "main", NPU, IDS))).stream()
            .map(tenant -> tenant.chip().value())
            .toList();
  }

  private static Entry entry(String container, List<String> ids, String visible) {
    ContainerGrant answer =
        new ContainerGrant(
            Map.of("ASCEND_VISIBLE_DEVICES", visible), List.of(), List.of(), Map.of(), List.of());
    return new Entry("uid", container, NPU, ids, Optional.of(answer));
  }
}
