package io.npukit.dcmi;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * DCMI's functions with Java types and checked answers. Each method blocks for as long as the
 * driver likes, so it runs only on a thread of the {@link CallGate}. That thread owns the buffers,
 * which therefore stay valid when a caller gives up.
 */
final class Binding {
  static final String INIT = "dcmi_init";
  static final String CARD_LIST = "dcmi_get_card_list";
  static final String CHIP_COUNT = "dcmi_get_device_num_in_card";
  static final String LOGIC_ID = "dcmi_get_device_logic_id";
  static final String PHYSICAL_ID = "dcmi_get_device_phyid_from_logicid";
  static final String HEALTH = "dcmi_get_device_health";
  static final String FAULT_CODES = "dcmi_get_device_errorcode_v2";
  static final String NETWORK_HEALTH = "dcmi_get_device_network_health";
  static final String DEVICE_IP = "dcmi_get_device_ip";
  static final String PROCESSES = "dcmi_get_device_resource_info";
  static final String DEVICE_INFO = "dcmi_get_device_info";
  static final String HBM = "dcmi_get_device_hbm_info";
  static final String SUBSCRIBE = "dcmi_subscribe_fault_event";
  static final String WHOLE_HOST = "this host";

  /** Structs have grown between driver releases, so every output has this much room behind it. */
  static final int SPARE_BYTES = 1024;

  static final int VNPU_COMMAND = 52;
  static final int PROCESS_ENTRY_BYTES = 16;
  private static final int LARGEST_STRUCT_BYTES = 360;
  private static final int MOST_CARDS = 64;
  private static final int MOST_CHIPS_IN_CARD = 4;
  private static final int MOST_FAULTS = 128;
  // The call takes no length. The driver writes up to 64 entries; this leaves it room to grow.
  static final int MOST_PROCESSES = 1024;
  private static final int PRODUCT_BYTES = 64;
  private static final int ALL_ONES = -1;
  private static final int NETWORK_INITIALISING = 6;
  private static final int TOTAL_RESOURCE = 1;
  private static final int CHIP_COMMAND = 12;
  private static final int SUPER_POD = 1;
  private static final int ROCE_PORT = 1;
  private static final int IPV4 = 0;
  private static final int IPV6 = 1;

  /** Where a chip sits on the PCI bus, and what it says it is there. */
  record Pci(int vendorId, int deviceId, String address) {}

  private final Symbols symbols;

  Binding(Symbols symbols) {
    this.symbols = symbols;
  }

  Reading<Boolean> init() {
    symbols.forgetUnsupported();
    return symbols.call(INIT, WHOLE_HOST);
  }

  /** Returns the name of a chip that only the second generation of the interface serves. */
  Reading<String> secondGenerationChipName() {
    int[] ids = ints(LogicId.MAX + 1);
    int[] count = ints(1);
    return symbols
        .call("dcmiv2_init", WHOLE_HOST)
        .map(
            started ->
                symbols
                    .call("dcmiv2_get_device_list", WHOLE_HOST, ids, count, LogicId.MAX + 1)
                    .flatMap(listed -> name("dcmiv2_get_device_chip_info", WHOLE_HOST, ids[0]))
                    .toOptional()
                    .orElse("Ascend 950 or later"));
  }

  /** A card that was booting at the last init has a negative ID. */
  Reading<List<Integer>> cards() {
    return orTwin(cards(CARD_LIST), () -> cards("dcmi_get_card_num_list"));
  }

  private Reading<List<Integer>> cards(String function) {
    int[] count = ints(1);
    int[] ids = ints(MOST_CARDS);
    return symbols
        .call(function, WHOLE_HOST, count, ids, MOST_CARDS)
        .flatMap(done -> atMost(MOST_CARDS, count[0], function))
        .map(length -> Arrays.stream(ids, 0, length).boxed().toList());
  }

  Reading<Integer> chipCount(CardId card) {
    String subject = "card " + card.value();
    int[] count = ints(1);
    return orTwin(
            symbols.call(CHIP_COUNT, subject, card.value(), count),
            () ->
                symbols.call(
                    "dcmi_get_device_id_in_card", subject, card.value(), count, ints(1), ints(1)))
        .flatMap(done -> atMost(MOST_CHIPS_IN_CARD, count[0], CHIP_COUNT));
  }

  Reading<LogicId> logicId(ChipAddress chip) {
    int[] id = ints(1);
    return symbols
        .call(LOGIC_ID, chip.toString(), id, chip.card().value(), chip.index())
        .flatMap(done -> atMost(LogicId.MAX, id[0], LOGIC_ID))
        .map(LogicId::new);
  }

  Reading<PhysicalId> physicalId(LogicId logicId) {
    int[] id = ints(1);
    return symbols
        .call(PHYSICAL_ID, "logic ID " + logicId.value(), logicId.value(), id)
        .flatMap(done -> atMost(PhysicalId.MAX, id[0], PHYSICAL_ID))
        .map(PhysicalId::new);
  }

  Reading<String> name(ChipAddress chip) {
    int card = chip.card().value();
    Reading<String> name =
        name("dcmi_get_device_chip_info_v2", chip.toString(), card, chip.index());
    if (name instanceof Reading.Value) {
      return name;
    }
    return orTwin(
        name("dcmi_get_device_chip_info", chip.toString(), card, chip.index()), () -> name);
  }

  private Reading<String> name(String function, String subject, Object... ids) {
    return struct(function, subject, Structs.ChipInfo::new, ids)
        .flatMap(info -> text(info.chipName, function));
  }

  Reading<String> product(ChipAddress chip) {
    String function = "dcmi_get_product_type";
    byte[] buffer = new byte[PRODUCT_BYTES + SPARE_BYTES];
    return call(function, chip, buffer, PRODUCT_BYTES)
        .flatMap(done -> text(Arrays.copyOf(buffer, PRODUCT_BYTES), function));
  }

  Reading<Integer> boardId(ChipAddress chip) {
    String function = "dcmi_get_device_board_info";
    return orTwin(
            struct(function, chip, Structs.BoardInfo::new).map(info -> info.boardId),
            () -> number("dcmi_get_device_board_id", chip))
        .flatMap(id -> atMost(Integer.MAX_VALUE, id, function));
  }

  Reading<Pci> pci(ChipAddress chip) {
    return struct("dcmi_get_device_pcie_info_v2", chip, Structs.PcieInfo::new)
        .map(info -> new Pci(info.vendorId, info.deviceId, pciAddress(info)));
  }

  private static String pciAddress(Structs.PcieInfo info) {
    HexFormat hex = HexFormat.of();
    boolean wide = info.domain >>> Short.SIZE != 0;
    return (wide ? Integer.toHexString(info.domain) : hex.toHexDigits((short) info.domain))
        + (":" + hex.toHexDigits((byte) info.bus))
        + (":" + hex.toHexDigits((byte) info.device))
        + ("." + Integer.toHexString(info.function));
  }

  Reading<Severity> health(ChipAddress chip) {
    return number(HEALTH, chip)
        .flatMap(
            level ->
                level == ALL_ONES
                    ? new Reading.Failed<>(HEALTH, ReturnCode.NO_SUCH_DEVICE)
                    : new Reading.Value<>(Severity.of(level)));
  }

  Reading<Set<FaultCode>> faultCodes(ChipAddress chip) {
    return faultCodesInOrder(chip).map(Set::copyOf);
  }

  Reading<List<FaultCode>> faultCodesInOrder(ChipAddress chip) {
    int[] count = ints(1);
    int[] codes = ints(MOST_FAULTS);
    return orTwin(
            call(FAULT_CODES, chip, count, codes, MOST_FAULTS),
            () -> call("dcmi_get_device_errorcode", chip, count, codes, ints(1)))
        .flatMap(done -> atMost(MOST_FAULTS, count[0], FAULT_CODES))
        .map(
            length -> {
              List<FaultCode> faults = new ArrayList<>();
              for (int i = 0; i < length; i++) {
                if (codes[i] != 0) {
                  faults.add(new FaultCode(Integer.toUnsignedLong(codes[i])));
                }
              }
              return List.copyOf(faults);
            });
  }

  Reading<Boolean> networkHealthy(ChipAddress chip) {
    return number(NETWORK_HEALTH, chip).map(state -> state == 0 || state == NETWORK_INITIALISING);
  }

  Reading<String> deviceIp(ChipAddress chip) {
    Reading<String> first = address(chip, IPV4, chip.toString()).map(IpText::version4);
    if (first instanceof Reading.Value) {
      return first;
    }
    Reading<String> second =
        address(chip, IPV6, chip + " for IPv6")
            .flatMap(
                address ->
                    IpText.isLinkLocal(address)
                        ? new Reading.Failed<>(DEVICE_IP, ReturnCode.NOT_CONFIGURED)
                        : new Reading.Value<>(IpText.version6(address)));
    return second instanceof Reading.Value ? second : orTwin(first, () -> second);
  }

  private Reading<byte[]> address(ChipAddress chip, int type, String subject) {
    try (Memory memory = structMemory();
        Memory mask = structMemory()) {
      Structs.IpAddress ip = new Structs.IpAddress(memory);
      ip.type = type;
      ip.write();
      return symbols
          .call(DEVICE_IP, subject, chip.card().value(), chip.index(), ROCE_PORT, 0, memory, mask)
          .map(done -> read(ip).address);
    }
  }

  Reading<SuperPodInfo> superPod(ChipAddress chip) {
    // A subject of its own, or a chip without super pods would be taken to lack vNPUs too.
    return deviceInfo(
            chip, chip + " for super pods", CHIP_COMMAND, SUPER_POD, Structs.SuperPod::new)
        .map(
            info ->
                new SuperPodInfo(
                    Integer.toUnsignedLong(info.superDeviceId), info.superPodId, info.serverIndex));
  }

  Reading<Integer> processCount(ChipAddress chip) {
    int[] count = ints(1);
    try (Memory entries = zeroed(MOST_PROCESSES * PROCESS_ENTRY_BYTES)) {
      return call(PROCESSES, chip, entries, count)
          .flatMap(done -> atMost(MOST_PROCESSES, count[0], PROCESSES));
    }
  }

  Reading<Integer> vnpuCount(ChipAddress chip) {
    return totals(chip)
        .flatMap(total -> atMost(total.vnpuIds.length, total.vnpuCount, DEVICE_INFO));
  }

  Reading<Integer> aiCoreCount(ChipAddress chip) {
    return totals(chip).flatMap(total -> positive((long) total.aiCores, DEVICE_INFO));
  }

  Reading<Integer> hbmMegabytes(ChipAddress chip) {
    return struct(HBM, chip, Structs.HbmInfo::new).flatMap(hbm -> positive(hbm.megabytes, HBM));
  }

  Reading<Structs.TotalResource> totals(ChipAddress chip) {
    return deviceInfo(
        chip, chip.toString(), VNPU_COMMAND, TOTAL_RESOURCE, Structs.TotalResource::new);
  }

  <S extends Structure> Reading<S> deviceInfo(
      ChipAddress chip, String subject, int command, int subcommand, Function<Pointer, S> view) {
    try (Memory memory = structMemory()) {
      S struct = view.apply(memory);
      int[] size = ints(1);
      size[0] = struct.size();
      int card = chip.card().value();
      return symbols
          .call(DEVICE_INFO, subject, card, chip.index(), command, subcommand, memory, size)
          .map(done -> read(struct));
    }
  }

  Reading<Boolean> subscribe(Structs.EventCallback callback) {
    int everyChip = -1;
    return symbols.call(
        SUBSCRIBE, WHOLE_HOST, everyChip, everyChip, new Structs.EventFilter(), callback);
  }

  private Reading<Boolean> call(String function, ChipAddress chip, Object... outputs) {
    Object[] arguments = new Object[outputs.length + 2];
    arguments[0] = chip.card().value();
    arguments[1] = chip.index();
    System.arraycopy(outputs, 0, arguments, 2, outputs.length);
    return symbols.call(function, chip.toString(), arguments);
  }

  Reading<Integer> number(String function, ChipAddress chip) {
    int[] output = ints(1);
    return call(function, chip, (Object) output).map(done -> output[0]);
  }

  private <S extends Structure> Reading<S> struct(
      String function, ChipAddress chip, Function<Pointer, S> view) {
    return struct(function, chip.toString(), view, chip.card().value(), chip.index());
  }

  /** The result holds copies of the fields; its native memory is gone. */
  private <S extends Structure> Reading<S> struct(
      String function, String subject, Function<Pointer, S> view, Object... ids) {
    try (Memory memory = structMemory()) {
      Object[] arguments = Arrays.copyOf(ids, ids.length + 1);
      arguments[ids.length] = memory;
      return symbols.call(function, subject, arguments).map(done -> read(view.apply(memory)));
    }
  }

  static <S extends Structure> S read(S struct) {
    struct.read();
    return struct;
  }

  /** Returns zeroed memory that any of the structs fits into. */
  static Memory structMemory() {
    return zeroed(LARGEST_STRUCT_BYTES);
  }

  static Memory zeroed(int bytes) {
    Memory memory = new Memory((long) bytes + SPARE_BYTES);
    memory.clear();
    return memory;
  }

  /** JNA hands the driver a native copy that lives until the call returns. */
  static int[] ints(int count) {
    return new int[count + SPARE_BYTES / Integer.BYTES];
  }

  static Reading<Integer> atMost(int limit, int number, String function) {
    return number >= 0 && number <= limit
        ? new Reading.Value<>(number)
        : new Reading.Failed<>(function, ReturnCode.INTERNAL_ERROR);
  }

  private static Reading<Integer> positive(long number, String function) {
    return number > 0 && number < Integer.MAX_VALUE
        ? new Reading.Value<>((int) number)
        : new Reading.Failed<>(function, ReturnCode.INTERNAL_ERROR);
  }

  static Reading<String> text(byte[] bytes, String function) {
    String text = Text.fromDriver(bytes);
    return text.isEmpty()
        ? new Reading.Failed<>(function, ReturnCode.INTERNAL_ERROR)
        : new Reading.Value<>(text);
  }

  static <T> Reading<T> orTwin(Reading<T> first, Supplier<Reading<T>> twin) {
    if (!(first instanceof Reading.Unsupported)) {
      return first;
    }
    Reading<T> second = twin.get();
    return second instanceof Reading.Unsupported ? first : second;
  }
}
