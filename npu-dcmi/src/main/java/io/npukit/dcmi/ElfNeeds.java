package io.npukit.dcmi;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the names of the libraries that a 64-bit little-endian ELF file asks the loader for. */
final class ElfNeeds {
  private static final int MAGIC = 0x464c457f;
  private static final short WIDE_AND_LITTLE_ENDIAN = 0x0102;
  private static final int PT_LOAD = 1;
  private static final int PT_DYNAMIC = 2;
  private static final long DT_NULL = 0;
  private static final long DT_NEEDED = 1;
  private static final long DT_STRTAB = 5;

  private record Segment(int type, long offset, long address, long size) {}

  private ElfNeeds() {}

  /** Returns none for any other file: loading it fails, with the loader's own explanation. */
  static List<String> of(Path library) {
    try (FileChannel file = FileChannel.open(library)) {
      ByteBuffer elf =
          file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()).order(ByteOrder.LITTLE_ENDIAN);
      return elf.getInt(0) == MAGIC && elf.getShort(4) == WIDE_AND_LITTLE_ENDIAN
          ? needs(elf, segments(elf))
          : List.of();
    } catch (IOException | IndexOutOfBoundsException | IllegalArgumentException e) {
      return List.of();
    }
  }

  private static List<Segment> segments(ByteBuffer elf) {
    List<Segment> segments = new ArrayList<>();
    for (int i = 0; i < elf.getShort(56); i++) {
      int at = (int) elf.getLong(32) + i * elf.getShort(54);
      segments.add(
          new Segment(
              elf.getInt(at), elf.getLong(at + 8), elf.getLong(at + 16), elf.getLong(at + 32)));
    }
    return segments;
  }

  private static List<String> needs(ByteBuffer elf, List<Segment> segments) {
    List<Long> names = new ArrayList<>();
    long strings = 0;
    for (Segment dynamic : segments.stream().filter(it -> it.type() == PT_DYNAMIC).toList()) {
      for (int at = (int) dynamic.offset(); elf.getLong(at) != DT_NULL; at += 16) {
        if (elf.getLong(at) == DT_NEEDED) {
          names.add(elf.getLong(at + 8));
        } else if (elf.getLong(at) == DT_STRTAB) {
          strings = elf.getLong(at + 8);
        }
      }
    }
    for (Segment load : segments) {
      long within = strings - load.address();
      if (load.type() == PT_LOAD && within >= 0 && within < load.size()) {
        return names.stream().map(name -> text(elf, load.offset() + within + name)).toList();
      }
    }
    return List.of();
  }

  private static String text(ByteBuffer elf, long start) {
    StringBuilder text = new StringBuilder();
    for (int at = (int) start; elf.get(at) != 0; at++) {
      text.append((char) elf.get(at));
    }
    return text.toString();
  }
}
