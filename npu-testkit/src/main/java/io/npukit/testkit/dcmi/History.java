package io.npukit.testkit.dcmi;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The vNPUs and resets in a control file, to which the library appends each change it makes. They
 * can therefore be read while no process has the library loaded.
 */
final class History {
  private final SimulatedMachine machine;
  private final SortedMap<Integer, SimulatedVnpu> vnpus = new TreeMap<>();
  private final List<SimulatedReset> resets = new ArrayList<>();

  private History(SimulatedMachine machine) {
    this.machine = machine;
  }

  static History read(Path controlFile, SimulatedMachine machine) {
    History history = new History(machine);
    try {
      String text = Files.readString(controlFile);
      // The last line may be half written.
      text.substring(0, text.lastIndexOf('\n') + 1)
          .lines()
          .forEach(line -> history.apply(List.of(line.strip().split("\\s+"))));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + controlFile, e);
    }
    return history;
  }

  static int firstVnpuId(int chip) {
    return 100 + 16 * chip;
  }

  List<SimulatedVnpu> vnpus() {
    return List.copyOf(vnpus.values());
  }

  List<SimulatedReset> resets() {
    return List.copyOf(resets);
  }

  private void apply(List<String> words) {
    switch (words.get(0)) {
      case "create" ->
          add(
              number(words, 1),
              number(words, 2),
              words.get(3),
              words.size() > 4 ? number(words, 4) : -1);
      case "destroy" -> vnpus.remove(number(words, 2));
      case "use", "unuse" ->
          vnpus.computeIfPresent(
              number(words, 2),
              (id, old) ->
                  new SimulatedVnpu(
                      old.chip(), id, old.template(), old.group(), words.get(0).equals("use")));
      case "vnpus" -> fill(number(words, 1), number(words, 2));
      case "forget", "reset" -> vnpus.clear();
      case "hotreset" ->
          resets.add(
              new SimulatedReset(
                  number(words, 1),
                  words.get(3).equals("in-band"),
                  words.stream().skip(5).map(Integer::valueOf).sorted().toList(),
                  words.get(4).equals("busy")));
      default -> {}
    }
  }

  private void add(int chip, int id, String template, int group) {
    vnpus.put(
        id,
        new SimulatedVnpu(
            chip, id, template, group < 0 ? OptionalInt.empty() : OptionalInt.of(group), false));
  }

  private void fill(int chip, int count) {
    vnpus.values().removeIf(vnpu -> vnpu.chip() == chip);
    List<String> templates = machine.templates(chip);
    for (int slot = 0; slot < count && !templates.isEmpty(); slot++) {
      add(chip, firstVnpuId(chip) + slot, templates.get(0), -1);
    }
  }

  private static int number(List<String> words, int position) {
    return Integer.parseInt(words.get(position));
  }
}
