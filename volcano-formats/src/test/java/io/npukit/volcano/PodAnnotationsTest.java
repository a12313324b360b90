package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.allocator.ChipSet;
import io.npukit.volcano.PodConfiguration.Device;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PodAnnotationsTest {
  private final DeviceType type = new DeviceType("Ascend910");

  @Test
  void aClaimIsWhatTheVendorsSchedulerBindsWith() {
    Map<String, String> claim = PodAnnotations.claim(type, ChipSet.of(0, 1), 1798169284298371507L);

    assertThat(claim)
        .isEqualTo(
            Map.of(
                "huawei.com/Ascend910", "Ascend910-0,Ascend910-1",
                "predicate-time", "1798169284298371507"));
    assertThat(PodAnnotations.predicateTime(claim)).hasValue(1798169284298371507L);
    assertThat(PodAnnotations.isServed(claim)).isFalse();
  }

  @Test
  void aClaimNeedsAChipAndATime() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PodAnnotations.claim(type, ChipSet.of(), 1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PodAnnotations.claim(type, ChipSet.of(0), -1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "soon", "-1", "1e9", "9223372036854775808", "18446744073709551614"})
  void anOddTimeIsNeitherATimeNorServed(String time) {
    assertThat(PodAnnotations.predicateTime(Map.of("predicate-time", time))).isEmpty();
    assertThat(PodAnnotations.isServed(Map.of("predicate-time", time))).isFalse();
  }

  @Test
  void theLargestLongIsATimeAndTheLargestUnsignedOneIsServed() {
    Map<String, String> served = Map.of("predicate-time", "18446744073709551615");

    assertThat(PodAnnotations.predicateTime(Map.of("predicate-time", "9223372036854775807")))
        .hasValue(Long.MAX_VALUE);
    assertThat(PodAnnotations.predicateTime(served)).isEmpty();
    assertThat(PodAnnotations.isServed(served)).isTrue();
  }

  @Test
  void aBadNameHidesNoOtherAndTheKubeletsIdsNameNothing() {
    Map<String, String> annotations =
        Map.of(
            "huawei.com/Ascend910", "Ascend910-1,junk,Ascend910-999,Ascend910-1,Ascend910-2",
            "huawei.com/AscendReal", "Ascend310-3,Ascend910-4",
            "huawei.com/kltDev", "Ascend910-7");

    assertThat(PodAnnotations.named(type, annotations)).containsExactly(1, 2, 4);
  }

  @Test
  void aVnpuNamesItsChipUnlessItIsOfAnotherType() {
    String real = "Ascend910-5c.1cpu.8g-116-1_0,Ascend910-2c-132-2,Ascend310P-2c-148-3_1";

    assertThat(PodAnnotations.named(type, Map.of("huawei.com/AscendReal", real)))
        .containsExactly(1, 2);
  }

  @Test
  void aClaimOfCoresNamesItsChipsEvenIfPartOfItIsMalformed() {
    assertThat(PodAnnotations.named(type, Map.of("huawei.com/npu-core", "3-vir05_1c_8g")))
        .containsExactly(3);
    assertThat(PodAnnotations.named(type, Map.of("huawei.com/npu-core", "0,x,-1,256,4-?,5")))
        .containsExactly(0, 4, 5);
  }

  @Test
  void aClaimOfCoresGoesUnderTheirResource() {
    assertThat(PodAnnotations.claim(new CoreClaim.Slice(0, "vir02"), 7))
        .isEqualTo(Map.of("huawei.com/npu-core", "0-vir02", "predicate-time", "7"));
  }

  @Test
  void aStaticVnpuIsConfiguredAsItsChipWithoutASuperDeviceId() {
    VnpuName vnpu = VnpuName.parse("Ascend910-2c-132-2").orElseThrow();
    Device device = new Device(vnpu.chip(), "127.0.0.1", OptionalLong.empty());

    assertThat(device.fields()).hasToString("{\"device_id\":\"2\",\"device_ip\":\"127.0.0.1\"}");
  }

  @Test
  void aRankIndexIsANumberFromZero() {
    assertThat(PodAnnotations.rankIndex(Map.of("hccl/rankIndex", "0"))).hasValue(0);
    assertThat(PodAnnotations.rankIndex(Map.of("hccl/rankIndex", "2147483648"))).isEmpty();
    assertThat(PodAnnotations.rankIndex(Map.of())).isEmpty();
  }

  @Test
  void theOldConfigurationIsAsRecorded() throws FormatException {
    PodConfiguration pod =
        new PodConfiguration(
            "job2",
            "127.0.0.10",
            Optional.empty(),
            OptionalInt.empty(),
            devices(OptionalLong.empty()));

    assertThat(pod.toJson()).isEqualTo(Recorded.OLD_CONFIGURATION);
    assertThat(PodConfiguration.parse(Recorded.OLD_CONFIGURATION)).isEqualTo(pod);
  }

  @Test
  void theNewConfigurationIsAsRecorded() throws FormatException {
    PodConfiguration pod =
        new PodConfiguration(
            "job2",
            "48f32ee8-f1ed-40b6-83fe-f02e85678b90",
            Optional.of("127.0.0.10"),
            OptionalInt.of(-2),
            devices(OptionalLong.of(0)));

    assertThat(pod.toJson()).isEqualTo(Recorded.CONFIGURATION);
    assertThat(PodConfiguration.parse(Recorded.CONFIGURATION)).isEqualTo(pod);
  }

  @Test
  void aLaterConfigurationIsReadWithItsDevicesInNumericOrder() throws FormatException {
    String json =
        """
        {"pod_name":"p","server_id":"s","rack_id":1,"devices":[
          {"device_id":"10","super_device_id":"-2"},{"device_id":"2","levelList":[{}]}]}
        """;

    assertThat(PodConfiguration.parse(json).devices())
        .containsExactly(
            new Device(2, "", OptionalLong.empty()), new Device(10, "", OptionalLong.of(-2)));
  }

  private static List<Device> devices(OptionalLong superId) {
    return List.of(
        new Device(1, "192.168.0.201", superId), new Device(0, "192.168.0.200", superId));
  }
}
