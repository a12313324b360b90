package io.npukit.dcmi;

import io.npukit.dcmi.Layouts.ChipInfoV2;
import io.npukit.dcmi.Layouts.DieId;
import io.npukit.dcmi.Layouts.ElabelInfo;
import io.npukit.dcmi.Telemetry.Model;
import java.util.HexFormat;
import java.util.StringJoiner;

/** DCMI's versions, names and IDs. As in {@link Binding}, each runs on a thread of the gate. */
final class LabelBinding {
  private static final int VERSION_BYTES = 255;
  private static final int NAME_BYTES = 32;
  private static final int SERIAL_BYTES = 256;
  private static final int VDIE = 1;

  private final Symbols symbols;

  LabelBinding(Symbols symbols) {
    this.symbols = symbols;
  }

  Reading<String> version(Probe probe) {
    Output text = new Output(VERSION_BYTES);
    return symbols
        .call(probe.function(), Binding.WHOLE_HOST, text.array(), VERSION_BYTES)
        .flatMap(done -> notEmpty(probe, text.text(0, VERSION_BYTES)));
  }

  Reading<Model> model(ChipAddress chip) {
    Reading<Model> model = model(Probe.MODEL.function(), chip);
    return model instanceof Reading.Value
        ? model
        : Binding.orTwin(model("dcmi_get_device_chip_info", chip), () -> model);
  }

  private Reading<Model> model(String function, ChipAddress chip) {
    return new Output(ChipInfoV2.BYTES)
        .fill(symbols, function, Probe.MODEL.on(chip), chip)
        .map(
            info ->
                new Model(
                    info.text(ChipInfoV2.CHIP_NAME, NAME_BYTES),
                    info.text(ChipInfoV2.CHIP_TYPE, NAME_BYTES),
                    info.text(ChipInfoV2.CHIP_VER, NAME_BYTES)))
        .flatMap(model -> Probe.MODEL.valueIf(!model.name().isEmpty(), model));
  }

  Reading<String> dieId(ChipAddress chip) {
    return new Output(DieId.BYTES)
        .fill(symbols, Probe.DIE_ID, chip, VDIE)
        .map(
            die -> {
              StringJoiner words = new StringJoiner("-");
              for (int at = DieId.SOC_DIE; at < DieId.BYTES; at += Integer.BYTES) {
                words.add(HexFormat.of().withUpperCase().toHexDigits(die.i32(at)));
              }
              return words.toString();
            });
  }

  Reading<String> serialNumber(ChipAddress chip) {
    Probe probe = Probe.SERIAL_NUMBER;
    Output label = new Output(ElabelInfo.BYTES);
    return symbols
        .call(probe.function(), probe.on(chip), chip.card().value(), label.array())
        .flatMap(done -> notEmpty(probe, label.text(ElabelInfo.SERIAL_NUMBER, SERIAL_BYTES)));
  }

  Reading<Integer> mainboardId(ChipAddress chip) {
    return new Output(Integer.BYTES)
        .fill(symbols, Probe.MAINBOARD_ID, chip)
        .flatMap(id -> Probe.MAINBOARD_ID.valueIf(id.i32(0) >= 0, id.i32(0)));
  }

  private static Reading<String> notEmpty(Probe probe, String text) {
    return probe.valueIf(!text.isEmpty(), text);
  }
}
