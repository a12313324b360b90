package io.npukit.bridge.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.dcmi.Family;
import io.npukit.dcmi.FaultCode;
import io.npukit.kube.KubeEvent;
import io.npukit.node.ChipStatus;
import io.npukit.node.Fault;
import io.npukit.node.FaultLevel;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultEventsTest {
  private static final Instant NOW = Instant.parse("2030-01-02T03:04:05Z");
  private static final FaultCode CODE = FaultCode.parse("80E18402");
  private static final Fault LASTING = new Fault(CODE, FaultLevel.SEPARATE, true, false);
  private static final Fault PASSING = new Fault(CODE, FaultLevel.SEPARATE, true, true);
  private static final KubeEvent.ObjectRef POD =
      new KubeEvent.ObjectRef("Pod", Optional.of("npu"), "plugin-x7");

  private final FaultEvents events =
      new FaultEvents(new Reporter("node1", Optional.of(POD)), ZoneOffset.ofHours(8));

  @Test
  void aFaultIsAWarningOnThePluginsPodInTheVendorsWords() {
    assertThat(events.between(List.of(), with(LASTING), NOW))
        .containsExactly(
            new KubeEvent(
                "npu",
                POD,
                true,
                "Occur",
                "SeparateNPU",
                "device fault, nodeName:node1, assertion:Occur, cardID:224, deviceID:1,"
                    + " faultCodes:80E18402, faultLevelName:SeparateNPU,"
                    + " alarmRaisedTime:2030-01-02 11:04:05",
                NOW));
  }

  @Test
  void eachChangeIsReportedOnceAndAPassingFaultHasNoRecovery() {
    assertThat(reasons(with(LASTING), with(LASTING))).isEmpty();
    assertThat(reasons(with(LASTING), with())).containsExactly("Normal Recovery");
    assertThat(reasons(with(), with(PASSING))).containsExactly("Normal Notice");
    assertThat(reasons(with(PASSING), with(PASSING))).isEmpty();
    assertThat(reasons(with(PASSING), with())).isEmpty();
    assertThat(reasons(with(PASSING), with(LASTING))).containsExactly("Warning Occur");
  }

  @Test
  void aHostServiceReportsOnItsNode() {
    KubeEvent event =
        new FaultEvents(new Reporter("node1", Optional.empty()), ZoneOffset.UTC)
            .between(List.of(), with(LASTING), NOW)
            .get(0);

    assertThat(event.namespace()).isEqualTo("kube-system");
    assertThat(event.about()).isEqualTo(new KubeEvent.ObjectRef("Node", Optional.empty(), "node1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Node1", "../pods", "node1\n", "-node", "a..b"})
  void aNameThatNoNodeCanHaveIsRefused(String name) {
    assertThatThrownBy(() -> new Reporter(name, Optional.empty()))
        .hasMessageContaining("kubectl get nodes");
  }

  private List<String> reasons(List<ChipStatus> before, List<ChipStatus> after) {
    return events.between(before, after, NOW).stream()
        .map(event -> (event.warning() ? "Warning " : "Normal ") + event.reason())
        .toList();
  }

  private static List<ChipStatus> with(Fault... faults) {
    return List.of(Chips.chip(Family.ASCEND_310P, "310P3", null, 0, null, faults));
  }
}
