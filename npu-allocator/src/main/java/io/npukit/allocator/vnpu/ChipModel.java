package io.npukit.allocator.vnpu;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What a kind of chip can be cut into. Models with the same cores and templates are equal. */
public final class ChipModel {
  private final TemplateTable table;
  private final int cores;
  private final List<Template> templates;

  private ChipModel(TemplateTable table, int cores) {
    this.table = table;
    this.cores = cores;
    this.templates = table.templates();
  }

  /**
   * Returns the model of a chip, from what the driver reports. The whole name gives the family, and
   * the numbers choose among its tables.
   *
   * @param chipName such as {@code 310P3} or {@code 910B4-1}
   * @param aiCores of the whole chip
   * @param hbmMegabytes of the whole chip; if empty, the size that this very name is sold with
   * @return empty for a chip that cannot be split, and for a name or a size that is not known
   */
  public static Optional<ChipModel> of(String chipName, int aiCores, OptionalInt hbmMegabytes) {
    return TemplateTable.find(chipName, aiCores, hbmMegabytes)
        .map(table -> new ChipModel(table, aiCores));
  }

  /** Returns the AI cores of the whole chip. */
  public int cores() {
    return cores;
  }

  /** Returns the AI CPUs that its vNPUs share out. */
  public int aiCpus() {
    return table.aiCpus();
  }

  /** Returns the AI CPUs that a vNPU of this template takes on this chip. */
  public int aiCpusOf(Template template) {
    return table == TemplateTable.FIRST_910 && template.cores() <= 4 ? 1 : template.aiCpus();
  }

  /** Returns the templates that the driver offers for it, the fewest cores first. */
  public List<Template> templates() {
    return templates;
  }

  /**
   * Returns the template that the vendor's scheduler would try first, or empty if none has these
   * cores. A wish for media engines counts only at a size that offers a choice, and then goes
   * before the level.
   */
  public Optional<Template> templateFor(SliceRequest request) {
    List<Template> sized =
        templates().stream().filter(template -> template.cores() == request.cores()).toList();
    Template.Media media =
        sized.stream().anyMatch(template -> template.media() == request.media())
            ? request.media()
            : Template.Media.SHARE;
    Comparator<Template> byCpus = Comparator.comparingInt(this::aiCpusOf);
    return sized.stream()
        .filter(template -> template.media() == media)
        .min(request.level() == SliceRequest.Level.LOW ? byCpus : byCpus.reversed());
  }

  OptionalInt memoryGigabytes() {
    return table.memoryGigabytes();
  }

  boolean hasGroups() {
    return table == TemplateTable.ASCEND_310P;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ChipModel model && table == model.table && cores == model.cores;
  }

  @Override
  public int hashCode() {
    return Objects.hash(table.name(), cores);
  }

  @Override
  public String toString() {
    return cores + " cores as " + templates();
  }
}
