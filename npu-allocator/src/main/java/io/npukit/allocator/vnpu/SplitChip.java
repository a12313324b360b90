package io.npukit.allocator.vnpu;

import io.npukit.allocator.vnpu.Template.Media;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToIntFunction;

/**
 * A chip and the vNPUs that are cut from it or promised on it. These are taken as given: a chip
 * that is overbooked, or holds a template of another model, is counted and not refused.
 *
 * @param id the physical ID
 * @param model what it can be cut into
 * @param vnpus its vNPUs; none on an idle chip
 */
public record SplitChip(int id, ChipModel model, List<Vnpu> vnpus) {
  private static final int GROUPS = 4;

  /**
   * One slice of a chip.
   *
   * @param template its size
   * @param group its resource group on a 310P. If empty, it is assumed to have one to itself, which
   *     may refuse a template that would fit
   */
  public record Vnpu(Template template, OptionalInt group) {}

  /**
   * Copies the vNPUs.
   *
   * @throws IllegalArgumentException if the ID is negative
   */
  public SplitChip {
    if (id < 0) {
      throw new IllegalArgumentException("A physical chip ID must be 0 or more, got " + id);
    }
    vnpus = List.copyOf(vnpus);
  }

  /** Returns a chip with these vNPUs, whose resource groups are not known. */
  public static SplitChip of(int id, ChipModel model, List<Template> carved) {
    return new SplitChip(id, model, carved.stream().map(SplitChip::ungrouped).toList());
  }

  /** Returns the template of each vNPU. */
  List<Template> carved() {
    return vnpus.stream().map(Vnpu::template).toList();
  }

  /** Returns the AI cores that no vNPU has. */
  public int freeCores() {
    return free(model.cores(), Template::cores);
  }

  /** Returns the AI CPUs that no vNPU has. */
  public int freeAiCpus() {
    return free(model.aiCpus(), model::aiCpusOf);
  }

  /** Returns whether one more vNPU of this template can be cut. */
  public boolean fits(Template template) {
    return shortage(template).isEmpty();
  }

  /** Returns why one more vNPU of this template cannot be cut, or empty if it can. */
  public Optional<Shortage> shortage(Template template) {
    if (!model.templates().contains(template)) {
      return Optional.of(Shortage.TEMPLATE);
    }
    if (template.cores() > freeCores()) {
      return Optional.of(Shortage.CORES);
    }
    if (model.aiCpusOf(template) > freeAiCpus()) {
      return Optional.of(Shortage.AI_CPUS);
    }
    if (gigabytes(template) > free(model.memoryGigabytes().orElse(0), SplitChip::gigabytes)) {
      return Optional.of(Shortage.MEMORY);
    }
    if (carved().stream().anyMatch(other -> clash(template.media(), other.media()))) {
      return Optional.of(Shortage.MEDIA);
    }
    return hasGroupFor(template) ? Optional.empty() : Optional.of(Shortage.GROUPS);
  }

  /**
   * Returns the chip with one more vNPU, whose group is not known.
   *
   * @throws IllegalArgumentException if it does not fit
   */
  public SplitChip with(Template template) {
    Optional<Shortage> shortage = shortage(template);
    if (shortage.isPresent()) {
      throw new IllegalArgumentException(
          "Cannot cut %s from chip %s, which %s. Ask fits() first."
              .formatted(template, id, shortage.get().words()));
    }
    List<Vnpu> more = new ArrayList<>(vnpus);
    more.add(ungrouped(template));
    return new SplitChip(id, model, more);
  }

  /**
   * Returns the chip with one vNPU of this template less. Any of them may be the one that went, so
   * the groups of the others are no longer known.
   *
   * @throws IllegalArgumentException if it has none
   */
  public SplitChip without(Template template) {
    int last = carved().lastIndexOf(template);
    if (last < 0) {
      throw new IllegalArgumentException(
          "Cannot release %s from chip %s, which has %s.".formatted(template, id, carved()));
    }
    List<Vnpu> fewer = new ArrayList<>(vnpus);
    fewer.remove(last);
    fewer.replaceAll(vnpu -> vnpu.template().equals(template) ? ungrouped(template) : vnpu);
    return new SplitChip(id, model, fewer);
  }

  /** A group has two cores or more. Only a vNPU of one core can join a group that is in use. */
  private boolean hasGroupFor(Template template) {
    if (!model.hasGroups() || template.cores() == 1) {
      return true;
    }
    long known = vnpus.stream().flatMapToInt(vnpu -> vnpu.group().stream()).distinct().count();
    long unknown = vnpus.stream().filter(vnpu -> vnpu.group().isEmpty()).count();
    return known + unknown + template.cores() / 2 <= GROUPS;
  }

  private int free(int total, ToIntFunction<Template> use) {
    int left = total;
    for (Vnpu vnpu : vnpus) {
      left -= use.applyAsInt(vnpu.template());
    }
    return Math.max(0, left);
  }

  private static boolean clash(Media one, Media other) {
    return one != Media.NONE && other != Media.NONE && (one == Media.ALL || other == Media.ALL);
  }

  private static int gigabytes(Template template) {
    return template.memoryGigabytes().orElse(0);
  }

  private static Vnpu ungrouped(Template template) {
    return new Vnpu(template, OptionalInt.empty());
  }
}
