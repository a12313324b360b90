package io.npukit.dcmi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A zeroed struct for the driver to fill, with spare room behind it. It is a Java array, of which
 * JNA hands the driver a copy, and is read at the offsets of {@link Layouts}. Not thread-safe.
 */
final class Output {
  private final int size;
  private final ByteBuffer bytes;

  Output(int size) {
    this.size = size;
    this.bytes =
        ByteBuffer.wrap(new byte[size + Binding.SPARE_BYTES]).order(ByteOrder.nativeOrder());
  }

  /** Sets a field that the driver reads. */
  Output with(int offset, int value) {
    bytes.putInt(offset, value);
    return this;
  }

  /** Calls a function that takes a chip, then the given numbers, then this struct. */
  Reading<Output> fill(
      Symbols symbols, String function, String subject, ChipAddress chip, int... inputs) {
    Object[] arguments = new Object[inputs.length + 3];
    arguments[0] = chip.card().value();
    arguments[1] = chip.index();
    for (int i = 0; i < inputs.length; i++) {
      arguments[i + 2] = inputs[i];
    }
    arguments[inputs.length + 2] = array();
    return symbols.call(function, subject, arguments).map(done -> this);
  }

  Reading<Output> fill(Symbols symbols, Probe probe, ChipAddress chip, int... inputs) {
    return fill(symbols, probe.function(), probe.on(chip), chip, inputs);
  }

  /** Calls {@code dcmi_get_device_info}. Each command is unsupported, or not, on its own. */
  Reading<Output> fillInfo(Symbols symbols, ChipAddress chip, int command, int subcommand) {
    int[] length = Binding.ints(1);
    length[0] = size;
    String subject = chip + " (command " + command + ", " + subcommand + ")";
    int card = chip.card().value();
    return symbols
        .call(
            Binding.DEVICE_INFO, subject, card, chip.index(), command, subcommand, array(), length)
        .map(done -> this);
  }

  @SuppressWarnings("ByteBufferBackingArray") // It wraps the whole array.
  byte[] array() {
    return bytes.array();
  }

  int u16(int offset) {
    return Short.toUnsignedInt(bytes.getShort(offset));
  }

  int i32(int offset) {
    return bytes.getInt(offset);
  }

  long u32(int offset) {
    return Integer.toUnsignedLong(bytes.getInt(offset));
  }

  long i64(int offset) {
    return bytes.getLong(offset);
  }

  float f32(int offset) {
    return bytes.getFloat(offset);
  }

  double f64(int offset) {
    return bytes.getDouble(offset);
  }

  String text(int offset, int length) {
    return Text.fromDriver(Arrays.copyOfRange(array(), offset, offset + length));
  }
}
