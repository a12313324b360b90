package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.ChipSet;
import io.npukit.volcano.ChipFault.Code;
import io.npukit.volcano.ChipFault.Kind;
import io.npukit.volcano.NodeMetadata.Address;
import io.npukit.volcano.PodConfiguration.Device;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever is written reads back equal, for random values with awkward text. */
class RoundTripTest {
  private static final int ROUNDS = 300;
  private static final int[] ALPHABET = {
    'a', 'Z', '0', ' ', '"', '\\', '/', '<', '&', ',', '\n', 0, 0x1F, 0xE9, 0x2028, 0xFEFF, 0x1F600
  };

  private final Random random = new Random(1);
  private final DeviceType type = new DeviceType("Ascend910");

  @Test
  void chipListsSurviveTheConfigMap() throws FormatException {
    for (int round = 0; round < ROUNDS; round++) {
      ChipLists lists = new ChipLists(type, chips(), chips(), chips(), chips(), faults());
      DeviceInfo info = new DeviceInfo(lists.toDeviceList(), random.nextLong(), maybe(slot()));
      DeviceInfo read = DeviceInfo.parse(info.toJson());

      assertThat(read).isEqualTo(info);
      assertThat(ChipLists.from(read.deviceList())).isEqualTo(lists);
    }
  }

  @Test
  void anyDeviceListKeepsItsCheckCode() throws FormatException {
    for (int round = 0; round < ROUNDS; round++) {
      Map<String, String> deviceList = new HashMap<>();
      chips().forEach(unused -> deviceList.put(text(), text()));
      DeviceInfo info = new DeviceInfo(deviceList, round, Optional.empty());

      assertThat(DeviceInfo.parse(info.toJson())).isEqualTo(info);
    }
  }

  @Test
  void nodeMetadataAndRecoverLabelsSurvive() throws FormatException {
    for (int round = 0; round < ROUNDS; round++) {
      ChipSet chips = someChips();
      Map<Integer, Address> addresses = new HashMap<>();
      chips.forEach(id -> addresses.put(id, new Address(text(), superDeviceId())));
      NodeMetadata node = new NodeMetadata(type, addresses, slot(), random.nextBoolean());

      assertThat(NodeMetadata.from(node.toAnnotations())).contains(node);
      assertThat(RecoverLabels.parse(RecoverLabels.join(chips))).isEqualTo(chips);
    }
  }

  @Test
  void configurationsAndTheirRankTablesSurvive() throws FormatException {
    for (int round = 0; round < ROUNDS; round++) {
      Map<Integer, PodConfiguration> pods = new HashMap<>();
      for (int index = random.nextInt(4); index >= 0; index--) {
        PodConfiguration pod = pod();
        assertThat(PodConfiguration.parse(pod.toJson())).isEqualTo(pod);
        pods.put(index, pod);
      }
      RankTable table =
          random.nextBoolean()
              ? RankTable.of(pods)
              : RankTable.ofSuperPods(pods, 1 + random.nextInt(4));

      assertThat(RankTable.parse(table.toJson())).isEqualTo(table);
    }
  }

  private PodConfiguration pod() {
    List<Device> devices = new ArrayList<>();
    someChips()
        .forEach(id -> devices.add(new Device(id, text(), OptionalLong.of(superDeviceId()))));
    OptionalInt superPod = random.nextBoolean() ? OptionalInt.of(3) : OptionalInt.empty();
    return new PodConfiguration(text(), text(), maybe(text()), superPod, devices);
  }

  private List<ChipFault> faults() {
    List<ChipFault> faults = new ArrayList<>();
    for (int chip : chips()) {
      List<Code> codes =
          random
              .ints(random.nextInt(4))
              .distinct()
              .mapToObj(code -> new Code("%X".formatted(code), random.nextLong(), text()))
              .toList();
      faults.add(
          new ChipFault(chip, random.nextBoolean() ? Kind.CARD : Kind.NETWORK, text(), codes));
    }
    return faults;
  }

  private ChipSet chips() {
    return ChipSet.of(random.ints(random.nextInt(8), 0, 256).toArray());
  }

  private ChipSet someChips() {
    return chips().union(ChipSet.of(random.nextInt(256)));
  }

  private SuperPodSlot slot() {
    return new SuperPodSlot(random.nextInt(), random.nextInt());
  }

  private long superDeviceId() {
    return Integer.toUnsignedLong(random.nextInt());
  }

  private String text() {
    int[] text = random.ints(random.nextInt(6), 0, ALPHABET.length).map(i -> ALPHABET[i]).toArray();
    return new String(text, 0, text.length);
  }

  private <T> Optional<T> maybe(T value) {
    return random.nextBoolean() ? Optional.of(value) : Optional.empty();
  }
}
