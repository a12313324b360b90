package io.npukit.allocator.vnpu;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A size of vNPU. There is one instance for each template that the vendor's plugin knows. */
public final class Template {
  private static final List<Template> ALL =
      List.of(
          share("vir01", "1c", 1, 1),
          share("vir02", "2c", 2, 2),
          share("vir02_1c", "2c.1cpu", 2, 1),
          share("vir04", "4c", 4, 4),
          share("vir04_3c", "4c.3cpu", 4, 3),
          new Template("vir04_3c_ndvpp", "4c.3cpu.ndvpp", 4, 3, OptionalInt.empty(), Media.NONE),
          new Template("vir04_4c_dvpp", "4c.4cpu.dvpp", 4, 4, OptionalInt.empty(), Media.ALL),
          share("vir08", "8c", 8, 3),
          share("vir16", "16c", 16, 7),
          sized("vir03_1c_8g", "3c.1cpu.8g", 3, 1, 8, Media.SHARE),
          sized("vir05_1c_8g", "5c.1cpu.8g", 5, 1, 8, Media.SHARE),
          sized("vir05_1c_16g", "5c.1cpu.16g", 5, 1, 16, Media.SHARE),
          sized("vir06_1c_16g", "6c.1cpu.16g", 6, 1, 16, Media.SHARE),
          sized("vir10_3c_16g", "10c.3cpu.16g", 10, 3, 16, Media.SHARE),
          sized("vir10_3c_16g_nm", "10c.3cpu.16g.ndvpp", 10, 3, 16, Media.NONE),
          sized("vir10_4c_16g_m", "10c.4cpu.16g.dvpp", 10, 4, 16, Media.ALL),
          sized("vir10_3c_32g", "10c.3cpu.32g", 10, 3, 32, Media.SHARE),
          sized("vir12_3c_32g", "12c.3cpu.32g", 12, 3, 32, Media.SHARE));

  private final String name;
  private final String suffix;
  private final int cores;
  private final int aiCpus;
  private final OptionalInt memoryGigabytes;
  private final Media media;

  /** How much of a chip's image and video engines (DVPP) a vNPU takes. */
  public enum Media {
    /** None, so it fits next to any other vNPU. */
    NONE,
    /** A part that goes with its cores. */
    SHARE,
    /** All, so the chip's other vNPUs can have none. */
    ALL
  }

  private Template(
      String name, String suffix, int cores, int aiCpus, OptionalInt memoryGigabytes, Media media) {
    this.name = name;
    this.suffix = suffix;
    this.cores = cores;
    this.aiCpus = aiCpus;
    this.memoryGigabytes = memoryGigabytes;
    this.media = media;
  }

  private static Template share(String name, String suffix, int cores, int aiCpus) {
    return new Template(name, suffix, cores, aiCpus, OptionalInt.empty(), Media.SHARE);
  }

  private static Template sized(
      String name, String suffix, int cores, int aiCpus, int gigabytes, Media media) {
    return new Template(name, suffix, cores, aiCpus, OptionalInt.of(gigabytes), media);
  }

  /** Returns every template, of all kinds of chip. */
  public static List<Template> all() {
    return ALL;
  }

  /** Returns the template with exactly this {@link #name}. */
  public static Optional<Template> named(String name) {
    return ALL.stream().filter(template -> name.equals(template.name)).findFirst();
  }

  /** Returns the template with exactly this {@link #suffix}. */
  public static Optional<Template> withSuffix(String suffix) {
    return ALL.stream().filter(template -> suffix.equals(template.suffix)).findFirst();
  }

  /** Returns the driver's name for it, such as {@code vir02_1c}. */
  public String name() {
    return name;
  }

  /** Returns its part of a resource name: {@code 2c.1cpu} in {@code Ascend310P-2c.1cpu}. */
  public String suffix() {
    return suffix;
  }

  /** Returns its AI cores. */
  public int cores() {
    return cores;
  }

  /**
   * Returns its AI CPUs. Two kinds of chip have a {@code vir02} and a {@code vir04}: this is the
   * number on a 310P, and {@link ChipModel#aiCpusOf} gives the one on any chip.
   */
  int aiCpus() {
    return aiCpus;
  }

  /**
   * Returns its nominal memory, of which the driver keeps a little. It is empty for the templates
   * of the 310P and the first 910, whose part of the chip's memory goes with their cores.
   */
  public OptionalInt memoryGigabytes() {
    return memoryGigabytes;
  }

  /** Returns how much of the media engines it takes. */
  public Media media() {
    return media;
  }

  /** Returns the name. */
  @Override
  public String toString() {
    return name;
  }
}
