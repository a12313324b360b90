package io.npukit.operator.precompiled;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.npukit.command.flags.UserText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a module's file says of itself.
 *
 * @param name as the kernel lists it, with no hyphen
 * @param vermagic the kernel that it was built for, then that kernel's options
 */
record KernelModule(
    Path file, String name, List<String> depends, String arch, List<String> vermagic) {
  private static final int MAGIC = 0x464c457f;
  private static final short WIDE_AND_LITTLE_ENDIAN = 0x0102;
  private static final Map<Integer, String> ARCHITECTURES = Map.of(62, "amd64", 183, "arm64");
  private static final String SECTION = ".modinfo\0";
  private static final int LONGEST_SECTION = 1 << 20;

  static KernelModule read(Path file) throws IOException {
    // Opening a pipe would wait for ever.
    if (!Files.isRegularFile(file)) {
      throw notAModule(file);
    }
    try (FileChannel channel = FileChannel.open(file)) {
      ByteBuffer elf =
          channel
              .map(FileChannel.MapMode.READ_ONLY, 0, channel.size())
              .order(ByteOrder.LITTLE_ENDIAN);
      if (elf.getInt(0) != MAGIC || elf.getShort(4) != WIDE_AND_LITTLE_ENDIAN) {
        throw notAModule(file);
      }
      String info = modinfo(elf);
      List<String> vermagic = field(info, "vermagic", " ");
      List<String> depends =
          field(info, "depends", ",").stream().map(KernelModule::canonical).toList();
      String name = nameOf(file);
      if (vermagic.isEmpty()
          || !Stream.concat(Stream.of(name), depends.stream())
              .allMatch(it -> it.matches("\\w{1,64}"))) {
        throw notAModule(file);
      }
      String arch = ARCHITECTURES.getOrDefault((int) elf.getShort(18), "unknown");
      return new KernelModule(file, name, depends, arch, vermagic);
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw notAModule(file);
    }
  }

  static String nameOf(Path file) {
    return canonical(String.valueOf(file.getFileName()).replaceFirst("\\.ko$", ""));
  }

  static String canonical(String name) {
    return name.replace('-', '_');
  }

  String kernel() {
    return vermagic.get(0);
  }

  /** With {@code modversions}, the kernel compares each symbol's checksum and not its own name. */
  boolean mayLoadInto(String otherKernel) {
    return kernel().equals(otherKernel) || vermagic.contains("modversions");
  }

  private static String modinfo(ByteBuffer elf) {
    int table = (int) elf.getLong(40);
    int size = elf.getShort(58);
    int names = (int) elf.getLong(table + size * Short.toUnsignedInt(elf.getShort(62)) + 24);
    for (int i = 0; i < Short.toUnsignedInt(elf.getShort(60)); i++) {
      int header = table + size * i;
      int name = names + elf.getInt(header);
      if (name + SECTION.length() <= elf.limit()
          && text(elf, name, SECTION.length()).equals(SECTION)) {
        return text(
            elf,
            (int) elf.getLong(header + 24),
            (int) Math.min(elf.getLong(header + 32), LONGEST_SECTION));
      }
    }
    return "";
  }

  private static String text(ByteBuffer elf, int start, int length) {
    return ISO_8859_1.decode(elf.slice(start, length)).toString();
  }

  private static List<String> field(String info, String key, String separator) {
    return Stream.of(info.split("\0", -1))
        .filter(entry -> entry.startsWith(key + "="))
        .flatMap(entry -> Stream.of(entry.substring(key.length() + 1).split(separator, -1)))
        .filter(word -> !word.isEmpty())
        .toList();
  }

  private static IOException notAModule(Path file) {
    return new IOException(
        UserText.show(String.valueOf(file.getFileName()))
            + " is no module of a 64-bit kernel. Build the modules again.");
  }
}
