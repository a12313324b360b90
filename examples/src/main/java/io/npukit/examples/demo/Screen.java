package io.npukit.examples.demo;

import io.npukit.allocator.Diagram;
import io.npukit.allocator.Machine;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** The demo's output. Pauses, colours and box characters appear only where they work. */
record Screen(PrintStream out, boolean paced, boolean coloured, boolean unicode) {
  private static final String INDENT = "   ";
  private static final Pattern CHIP_OR_WORD = Pattern.compile("\\[\\d+]|[A-Za-z]+");

  /** ANSI text attributes. */
  enum Style {
    BOLD("1"),
    DIM("2"),
    RED("1;31"),
    GREEN("32"),
    YELLOW("33"),
    BLUE("94"),
    MAGENTA("35"),
    CYAN("36");

    private final String code;

    Style(String code) {
      this.code = code;
    }
  }

  /** The word under a chip. */
  record Caption(String word, Style style) {}

  static Screen of(
      PrintStream out, boolean terminal, Map<String, String> environment, String encoding) {
    boolean coloured =
        terminal
            && environment.getOrDefault("NO_COLOR", "").isEmpty()
            && !environment.getOrDefault("TERM", "").equals("dumb");
    return new Screen(out, terminal, coloured, encoding.equals("UTF-8"));
  }

  String paint(Style style, String text) {
    return coloured ? "\033[" + style.code + "m" + text + "\033[0m" : text;
  }

  void heading(String text) throws InterruptedException {
    pause(700);
    out.println();
    out.println(paint(Style.BOLD, text));
  }

  void say(String text) throws InterruptedException {
    out.println(INDENT + text);
    pause(250);
  }

  /** Draws the machine, with a caption for each physical ID. */
  void draw(Machine machine, Map<Integer, Caption> captions) throws InterruptedException {
    Map<Integer, String> words = new HashMap<>();
    Map<String, Style> styles = new HashMap<>();
    captions.forEach(
        (chip, caption) -> {
          words.put(chip, caption.word());
          styles.put(caption.word(), caption.style());
          styles.put("[" + chip + "]", caption.style());
        });
    // One width for all captions keeps the drawing still from one step to the next.
    IntFunction<String> label = chip -> centred(words.getOrDefault(chip, ""));
    String drawing = unicode ? Diagram.draw(machine, label) : Diagram.drawAscii(machine, label);
    out.println();
    // The first line is the machine's name, which the story has already given.
    for (String line : drawing.lines().skip(1).toList()) {
      out.println(
          INDENT
              + CHIP_OR_WORD
                  .matcher(line)
                  .replaceAll(
                      match -> {
                        Style style = styles.get(match.group());
                        return style == null ? match.group() : paint(style, match.group());
                      }));
    }
    pause(600);
  }

  private static String centred(String word) {
    int spare = Math.max(0, 6 - word.length());
    return " ".repeat(spare / 2) + word + " ".repeat(spare - spare / 2);
  }

  private void pause(long millis) throws InterruptedException {
    out.flush();
    if (paced) {
      Thread.sleep(millis);
    }
  }
}
