package io.npukit.kube;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The text of a list, which fails before one object or the whole grows too large for the heap. The
 * limits on an object are exact to within the few KiB that the parser reads ahead.
 */
final class MeteredInput extends InputStream {
  static final int MAX_PAGE_BYTES = 16 << 20;

  /** A limit was passed. The message completes "Cannot read the answer: ". */
  static final class Excess extends IOException {
    Excess(String why) {
      super(why);
    }
  }

  private final InputStream source;
  private final Json.ValueCounter values = new Json.ValueCounter();
  private int bytes;
  private int bytesBeforeObject;
  private int valuesBeforeObject;
  private @Nullable IOException failure;

  MeteredInput(InputStream source) {
    this.source = source;
  }

  void nextObject() {
    bytesBeforeObject = bytes;
    valuesBeforeObject = values.count();
  }

  /** Returns what ended the input, which a parser above it may have wrapped or reworded. */
  Optional<IOException> failure() {
    return Optional.ofNullable(failure);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    try {
      int read = source.read(into, offset, length);
      if (read > 0) {
        bytes += read;
        values.add(into, offset, read);
        checkLimits();
      }
      return read;
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }

  private void checkLimits() throws Excess {
    if (bytes > MAX_PAGE_BYTES) {
      throw new Excess("it is over 16 MiB");
    }
    if (bytes - bytesBeforeObject > Exchange.MAX_BYTES) {
      throw new Excess("an object is over 4 MiB");
    }
    if (values.count() - valuesBeforeObject > Json.MAX_VALUES) {
      throw new Excess("an object has over " + Json.MAX_VALUES + " values");
    }
  }
}
