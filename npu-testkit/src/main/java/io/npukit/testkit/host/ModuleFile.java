package io.npukit.testkit.host;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A kernel module without code: an ELF object that has only a {@code .modinfo} section. */
final class ModuleFile {
  private static final int HEADER = 64;
  private static final int SECTION = 64;
  private static final int SECTIONS = 3;
  private static final int PROGBITS = 1;
  private static final int STRTAB = 3;
  private static final short RELOCATABLE = 1;
  private static final short X86_64 = 62;

  private ModuleFile() {}

  static byte[] of(String name, String depends, String version, String kernel) {
    byte[] names = "\0.modinfo\0.shstrtab\0".getBytes(US_ASCII);
    byte[] info =
        "license=GPL\0version=%s\0depends=%s\0name=%s\0vermagic=%s SMP mod_unload modversions \0"
            .formatted(version, depends, name, kernel)
            .getBytes(US_ASCII);
    int data = HEADER + SECTIONS * SECTION;
    ByteBuffer file =
        ByteBuffer.allocate(data + names.length + info.length).order(ByteOrder.LITTLE_ENDIAN);
    file.put(new byte[] {0x7f, 'E', 'L', 'F', 2, 1, 1}).position(16);
    file.putShort(RELOCATABLE).putShort(X86_64).putInt(1).putLong(0).putLong(0).putLong(HEADER);
    file.putInt(0).putShort((short) HEADER).putInt(0).putShort((short) SECTION);
    file.putShort((short) SECTIONS).putShort((short) (SECTIONS - 1)).position(HEADER + SECTION);
    section(file, 1, PROGBITS, data + names.length, info.length);
    section(file, "\0.modinfo\0".length(), STRTAB, data, names.length);
    return file.put(names).put(info).array();
  }

  private static void section(ByteBuffer file, int name, int type, int offset, int size) {
    file.putInt(name).putInt(type).putLong(0).putLong(0).putLong(offset).putLong(size);
    file.putLong(0).putLong(1).putLong(0);
  }
}
