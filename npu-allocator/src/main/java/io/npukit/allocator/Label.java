package io.npukit.allocator;

/**
 * A caller's text, made safe and short for a terminal.
 *
 * @param width the columns that the text takes
 */
record Label(String text, int width) {
  static final int MAX_WIDTH = 10;

  static Label of(String raw) {
    StringBuilder text = new StringBuilder();
    int width = 0;
    for (int index = 0; index < raw.length(); index = raw.offsetByCodePoints(index, 1)) {
      int character = printable(raw.codePointAt(index));
      int columns = isWide(character) ? 2 : 1;
      if (width + columns > MAX_WIDTH) {
        break;
      }
      text.appendCodePoint(character);
      width += columns;
    }
    return new Label(text.toString(), width);
  }

  /** Replaces what would move the cursor, restyle the terminal or take no column. */
  private static int printable(int character) {
    return switch (Character.getType(character)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.NON_SPACING_MARK,
          Character.ENCLOSING_MARK,
          Character.SURROGATE ->
          '?';
      default -> character;
    };
  }

  /** Covers the main ranges of Chinese, Japanese, Korean, full-width forms and emoji. */
  private static boolean isWide(int character) {
    return (character >= 0x2E80 && character <= 0xD7A3)
        || (character >= 0xFF01 && character <= 0xFF60)
        || (character >= 0x1F300 && character <= 0x3FFFD);
  }

  String centered(int columns, String leftFill, String rightFill) {
    int left = (columns - width) / 2;
    return leftFill.repeat(left) + text + rightFill.repeat(columns - width - left);
  }
}
