package io.npukit.bridge.kubelet;

import io.npukit.allocator.vnpu.Template;
import io.npukit.bridge.kubelet.DeviceNames.Form;
import io.npukit.dcmi.Chip;
import io.npukit.node.ledger.Token;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Every resource that a node of one device type can have, under any flags. Immutable. */
final class Catalogue {
  static final DeviceNames CORES = DeviceNames.standard(Form.CORES, "npu-core");

  private static final DeviceNames EDGE = DeviceNames.standard(Form.CHIPS, "davinci-mini");
  private static final Map<String, DeviceNames> MODELS =
      Map.of(
          "Atlas 300V", DeviceNames.standard(Form.CHIPS, "Ascend310P-V"),
          "Atlas 300V Pro", DeviceNames.standard(Form.CHIPS, "Ascend310P-VPro"),
          "Atlas 300I Pro", DeviceNames.standard(Form.CHIPS, "Ascend310P-IPro"));

  private final String type;
  private final DeviceNames chips;
  private final List<DeviceNames> all;

  /** Takes a device type such as {@code Ascend910}. */
  Catalogue(String type, boolean edge, Map<String, PublicNames> renamed) {
    DeviceNames standard = DeviceNames.standard(Form.CHIPS, type);
    DeviceNames custom = Optional.ofNullable(renamed.get(type)).map(standard::as).orElse(standard);
    List<DeviceNames> known = new ArrayList<>(List.of(custom, standard, EDGE, CORES));
    known.addAll(MODELS.values());
    Template.all().forEach(template -> known.add(vnpus(type, template)));
    this.type = type;
    this.chips = edge && type.equals("Ascend310") ? EDGE : custom;
    this.all = List.copyOf(known);
  }

  /** Returns the resource of whole and of shared chips. */
  DeviceNames chips() {
    return chips;
  }

  /** Returns the resource of the chip's card model, if the vendor has one for that. */
  static Optional<DeviceNames> model(Chip chip) {
    return chip.product().map(MODELS::get);
  }

  /** Returns the resource of static vNPUs, if the driver's name for their template is known. */
  Optional<DeviceNames> vnpus(String template) {
    return Template.named(template).map(known -> vnpus(type, known));
  }

  private static DeviceNames vnpus(String type, Template template) {
    return DeviceNames.standard(Form.VNPUS, type + "-" + template.suffix());
  }

  /** Returns the tokens among a resource's IDs, whether or not that resource is offered now. */
  Set<Token> tokens(String resource, Collection<String> deviceIds) {
    Set<Token> tokens = new HashSet<>();
    for (String id : deviceIds) {
      all.stream()
          .filter(names -> names.resource().equals(resource))
          .flatMap(names -> names.parse(id).stream())
          .findFirst()
          .ifPresent(tokens::add);
    }
    return tokens;
  }
}
