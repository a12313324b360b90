package io.npukit.bridge.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.PhysicalId;
import io.npukit.kubelet.ContainerDevices;
import io.npukit.kubelet.ContainerGrant;
import io.npukit.kubelet.DeviceNode;
import io.npukit.kubelet.KubeletCheckpoint;
import io.npukit.kubelet.PodDevices;
import io.npukit.node.ledger.Holding;
import io.npukit.node.ledger.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubeletRecordsTest {
  private final KubeletRecords records =
      new KubeletRecords(
          new Catalogue(
              "Ascend310P",
              false,
              Map.of("Ascend310P", new PublicNames("example.com/npu", "npu"))));

  @ParameterizedTest
  @CsvSource({
    "example.com/npu, npu3, CHIP, 3, 0",
    "example.com/npu, npu3-7, REPLICA, 3, 7",
    "huawei.com/Ascend310P, Ascend310P-3, CHIP, 3, 0",
    "huawei.com/Ascend310P, Ascend310P-3-99, REPLICA, 3, 99",
    "huawei.com/Ascend310P-VPro, Ascend310P-VPro-3, CHIP, 3, 0",
    "huawei.com/davinci-mini, davinci-mini-3, CHIP, 3, 0",
    "huawei.com/Ascend310P-2c.1cpu, Ascend310P-2c.1cpu-148-3, VNPU, 3, 148",
    "huawei.com/npu-core, npu-core-319, CORE, 319, 0"
  })
  void bothSourcesGiveTheTokensOfEveryResource(
      String resource, String id, Token.Kind kind, int number, int part) {
    Set<Token> tokens = Set.of(new Token(kind, number, part));

    assertThat(holdings(resource, id, Optional.empty()))
        .map(Holding::tokens)
        .containsExactly(tokens);
    assertThat(listed(new ContainerDevices("default", "pod", "main", resource, List.of(id))))
        .isEqualTo(Map.of("main", tokens));
  }

  @ParameterizedTest
  @CsvSource({
    "example.com/other, Ascend310P-3",
    "huawei.com/Ascend910, Ascend910-3",
    "huawei.com/Ascend310P-2c, Ascend310P-2c-3",
    "huawei.com/Ascend310P-2c, Ascend310P-2c-100-256",
    "huawei.com/npu-core, npu-core-1-2"
  })
  void otherResourcesAndMalformedIdsHoldNothing(String resource, String id) {
    assertThat(holdings(resource, id, Optional.empty())).isEmpty();
  }

  @Test
  void aContainerWithTwoResourcesHoldsTheTokensOfBoth() {
    assertThat(
            listed(
                new ContainerDevices(
                    "default", "pod", "main", "huawei.com/Ascend310P-V", List.of("Ascend310P-V-2")),
                new ContainerDevices("default", "pod", "main", "example.com/npu", List.of("npu0"))))
        .isEqualTo(Map.of("main", Set.of(Token.of(0), Token.of(2))));
  }

  @ParameterizedTest
  @CsvSource({
    "3, '', , , 3",
    "115, VIRTUAL, , , 0",
    "116, VIRTUAL, , , 1",
    "'', '', /dev/davinci3, , 3",
    "'', '', /dev/vdavinci148, , 3",
    "'', '', , npukit.io/npu=3, 3",
    "'', VIRTUAL, , npukit.io/npu=v148, 3",
    "99, VIRTUAL, , ,"
  })
  void theChipOfACoreFollowsFromTheRecordedAnswer(
      String visible, String options, String hostPath, String cdiName, Integer chip) {
    ContainerGrant answer =
        new ContainerGrant(
            Map.of("ASCEND_VISIBLE_DEVICES", visible, "ASCEND_RUNTIME_OPTIONS", options),
            hostPath == null ? List.of() : List.of(new DeviceNode("/dev/inside", hostPath, "rw")),
            List.of(),
            Map.of(),
            cdiName == null ? List.of() : List.of(cdiName));

    assertThat(holdings("huawei.com/npu-core", "npu-core-0", Optional.of(answer)).get(0).chips())
        .isEqualTo(Optional.ofNullable(chip).map(id -> Set.of(new PhysicalId(id))));
  }

  private List<Holding> holdings(String resource, String id, Optional<ContainerGrant> answer) {
    return records.holdings(
        List.of(new KubeletCheckpoint.Entry("uid", "main", resource, List.of(id), answer)));
  }

  private Map<String, Set<Token>> listed(ContainerDevices... devices) {
    return records.listed(new PodDevices("default", "pod", List.of(devices), List.of())).tokens();
  }
}
