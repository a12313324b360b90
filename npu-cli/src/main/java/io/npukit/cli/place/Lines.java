package io.npukit.cli.place;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a stream that are not blank, however it was saved: in UTF-8 or UTF-16, with or
 * without a BOM, and with any line ending. Never reads ahead of a line's end.
 */
final class Lines {
  static final int LONGEST = 1 << 20;

  private final Reader reader;
  private long number;
  private boolean afterCarriageReturn;

  /** A line, counted from 1. Past {@link #LONGEST} characters the rest is dropped. */
  record Line(long number, String kept) {
    String text() throws BadQuestionException {
      if (kept.length() > LONGEST) {
        throw new BadQuestionException(
            "It has over " + LONGEST + " characters. Write one short JSON object a line.");
      }
      return kept;
    }
  }

  private Lines(Reader reader) {
    this.reader = reader;
  }

  static Lines of(InputStream in) throws IOException {
    BufferedInputStream buffered = new BufferedInputStream(in);
    buffered.mark(1);
    int first = buffered.read();
    buffered.reset();
    // Neither byte occurs in UTF-8, and one of them begins each UTF-16 BOM.
    Charset charset = first == 0xFF || first == 0xFE ? UTF_16 : UTF_8;
    return new Lines(new BufferedReader(new InputStreamReader(buffered, charset)));
  }

  /** Returns null at the end. */
  @Nullable Line next() throws IOException {
    StringBuilder text = new StringBuilder();
    while (true) {
      int next = reader.read();
      boolean secondHalfOfCrlf = afterCarriageReturn && next == '\n';
      afterCarriageReturn = next == '\r';
      if (next == '\n' || next == '\r' || next < 0) {
        number += secondHalfOfCrlf ? 0 : 1;
        if (!text.isEmpty()) {
          return new Line(number, text.toString());
        }
        if (next < 0) {
          return null;
        }
      } else if (text.isEmpty() ? !isPadding(next) : text.length() <= LONGEST) {
        text.append((char) next);
      }
    }
  }

  /** A BOM can begin any line of files that were joined. */
  private static boolean isPadding(int character) {
    return character == '\uFEFF' || Character.isWhitespace(character);
  }
}
