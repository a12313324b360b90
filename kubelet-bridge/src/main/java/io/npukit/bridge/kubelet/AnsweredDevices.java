package io.npukit.bridge.kubelet;

import static java.util.stream.Collectors.toSet;

import io.npukit.dcmi.Family;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.kubelet.ContainerGrant;
import io.npukit.kubelet.DeviceNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads back what an answer to {@code Allocate} gave, whoever made it and however it injects. */
final class AnsweredDevices {
  private static final int CHIPS_WITH_VNPUS = 64;

  /** A chip, or a vNPU of it. */
  record Given(PhysicalId chip, Optional<VnpuId> vnpu) {}

  private AnsweredDevices() {}

  /** Returns nothing if the answer names no Ascend device. */
  static Optional<Set<Given>> in(ContainerGrant answer) {
    List<String> paths = answer.deviceNodes().stream().map(DeviceNode::hostPath).toList();
    List<String> cdiNames =
        Stream.concat(
                answer.cdiDevices().stream(),
                answer.annotations().values().stream().flatMap(list -> Stream.of(list.split(","))))
            .toList();
    List<String> visible =
        List.of(answer.env().getOrDefault(KubeletViews.VISIBLE_DEVICES, "").split(","));
    boolean virtual =
        answer.env().getOrDefault(KubeletViews.RUNTIME_OPTIONS, "").contains(KubeletViews.VIRTUAL);
    String cdi = KubeletViews.CDI_KIND + "=";
    return after(KubeletViews.VNPU_NODE, paths, AnsweredDevices::vnpu)
        .or(() -> after("/dev/davinci", paths, AnsweredDevices::chip))
        .or(() -> after(cdi + KubeletViews.CDI_VNPU, cdiNames, AnsweredDevices::vnpu))
        .or(() -> after(cdi, cdiNames, AnsweredDevices::chip))
        .or(() -> after("", visible, virtual ? AnsweredDevices::vnpu : AnsweredDevices::chip));
  }

  private static Optional<Set<Given>> after(
      String prefix, List<String> texts, IntFunction<Optional<Given>> device) {
    Set<Given> devices =
        texts.stream()
            .filter(text -> text.startsWith(prefix))
            .map(text -> text.substring(prefix.length()))
            .filter(number -> number.matches("0|[1-9][0-9]{0,3}"))
            .flatMap(number -> device.apply(Integer.parseInt(number)).stream())
            .collect(toSet());
    return devices.isEmpty() ? Optional.empty() : Optional.of(devices);
  }

  private static Optional<Given> chip(int id) {
    return DeviceNames.chip(id).map(chip -> new Given(chip, Optional.empty()));
  }

  /** Each chip has its own range of IDs, of which an A2 can use all. */
  private static Optional<Given> vnpu(int id) {
    return IntStream.range(0, CHIPS_WITH_VNPUS)
        .mapToObj(PhysicalId::new)
        .filter(
            chip ->
                VnpuId.slotsOf(chip, Family.ASCEND_A2).stream().anyMatch(it -> it.value() == id))
        .findFirst()
        .map(chip -> new Given(chip, Optional.of(new VnpuId(id))));
  }
}
