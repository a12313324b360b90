package io.npukit.allocator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Draws a machine's rings, modules or cards for a terminal, within 100 columns. Thread-safe.
 *
 * <pre>
 * 910-8: HCCS within a ring, PCIe between rings
 * +- ring 0 -------------------+  +- ring 1 -------------------+
 * |  [0]----[1]----[2]----[3]  |  |  [4]----[5]----[6]----[7]  |
 * | pod-a  pod-a  free   free  |  | free   free   free   free  |
 * +----------------------------+  +----------------------------+
 * </pre>
 */
public final class Diagram {
  private static final int MAX_COLUMNS = 100;
  private static final int CHIPS_PER_LINE = 8;
  private static final String GAP = "  ";

  /** The characters that make the lines. */
  private record Pen(
      String across,
      String down,
      String topLeft,
      String topRight,
      String bottomLeft,
      String bottomRight) {}

  private final Machine machine;
  private final Product product;
  private final Pen pen;
  private final Map<Integer, Label> labels = new HashMap<>();
  private final int cellWidth;
  private final int innerWidth;

  private Diagram(Machine machine, IntFunction<String> labelOfChip, Pen pen) {
    this.machine = machine;
    this.pen = pen;
    product = machine.wiring.product;
    int widest = "[255]".length();
    for (int id : machine.chips()) {
      Label label = Label.of(labelOfChip.apply(id));
      labels.put(id, label);
      widest = Math.max(widest, label.width());
    }
    int cells = Math.max(1, Math.min(CHIPS_PER_LINE, machine.wiring.largestGroup));
    int width = widest + 2;
    for (ChipSet group : machine.groups()) {
      width = Math.max(width, (title(product, group).length() + 1 + cells) / cells);
    }
    cellWidth = width;
    innerWidth = cells * width;
  }

  /**
   * Returns the drawing in Unicode box characters. Every line ends in {@code \n}.
   *
   * @param labelOfChip gives the text under each physical ID, perhaps empty. It is cut to 10
   *     columns, and control characters become {@code ?}.
   */
  public static String draw(Machine machine, IntFunction<String> labelOfChip) {
    return new Diagram(machine, labelOfChip, new Pen("─", "│", "┌", "┐", "└", "┘")).render();
  }

  /** Like {@link #draw}, with ASCII lines, for output that is not encoded in UTF-8. */
  public static String drawAscii(Machine machine, IntFunction<String> labelOfChip) {
    return new Diagram(machine, labelOfChip, new Pen("-", "|", "+", "+", "+", "+")).render();
  }

  private String render() {
    List<ChipSet> groups = machine.groups();
    boolean stacked = machine.wiring.pairs.length > 0;
    int perRow =
        stacked
            ? 1
            : Integer.highestOneBit((MAX_COLUMNS + GAP.length()) / (innerWidth + 2 + GAP.length()));
    StringBuilder text = new StringBuilder(machine.name() + ": " + product.links + "\n");
    for (int first = 0; first < groups.size(); first += perRow) {
      if (stacked && first > 0) {
        text.append(pairLinks(groups.get(first - 1), groups.get(first))).append('\n');
      }
      List<List<String>> boxes = new ArrayList<>();
      for (ChipSet group : groups.subList(first, Math.min(groups.size(), first + perRow))) {
        boxes.add(box(group));
      }
      // Only a lone mesh can need a second line of chips, so boxes in a row are equally tall.
      for (int line = 0; line < boxes.get(0).size(); line++) {
        for (int box = 0; box < boxes.size(); box++) {
          text.append(box == 0 ? "" : GAP).append(boxes.get(box).get(line));
        }
        text.append('\n');
      }
    }
    return text.toString();
  }

  private List<String> box(ChipSet group) {
    List<String> lines = new ArrayList<>();
    String title = title(product, group);
    lines.add(
        pen.topLeft()
            + pen.across()
            + title
            + pen.across().repeat(innerWidth - 1 - title.length())
            + pen.topRight());
    List<Integer> ids = group.toList();
    String link = product.linked ? pen.across() : " ";
    for (int first = 0; first < ids.size(); first += CHIPS_PER_LINE) {
      int end = Math.min(ids.size(), first + CHIPS_PER_LINE);
      StringBuilder chips = new StringBuilder();
      StringBuilder captions = new StringBuilder();
      for (int index = first; index < end; index++) {
        int id = ids.get(index);
        chips.append(
            Label.of("[" + id + "]")
                .centered(cellWidth, index == first ? " " : link, index == end - 1 ? " " : link));
        captions.append(labels.getOrDefault(id, Label.of("")).centered(cellWidth, " ", " "));
      }
      String padding = " ".repeat(innerWidth - (end - first) * cellWidth);
      lines.add(pen.down() + chips + padding + pen.down());
      lines.add(pen.down() + captions + padding + pen.down());
    }
    lines.add(pen.bottomLeft() + pen.across().repeat(innerWidth) + pen.bottomRight());
    return lines;
  }

  /** Cards get no number: the machine does not know the driver's, and another would mislead. */
  private static String title(Product product, ChipSet group) {
    boolean numbered =
        product == Product.ASCEND_910 || product == Product.A2_BOX16 || product == Product.A3;
    int number = group.iterator().next() / product.groupSize;
    return " " + product.groupNoun + (numbered ? " " + number : "") + " ";
  }

  /** Joins the chips of a pair wherever one is drawn straight above the other. */
  private String pairLinks(ChipSet upper, ChipSet lower) {
    List<ChipSet> pairs = product.pairs(machine.chips());
    List<Integer> above = upper.toList();
    List<Integer> below = lower.toList();
    StringBuilder line = new StringBuilder(" ");
    for (int cell = 0; cell < Math.min(above.size(), below.size()); cell++) {
      boolean paired = pairs.contains(ChipSet.of(above.get(cell), below.get(cell)));
      line.append(Label.of(paired ? pen.down() : "").centered(cellWidth, " ", " "));
    }
    return line.toString().stripTrailing();
  }
}
