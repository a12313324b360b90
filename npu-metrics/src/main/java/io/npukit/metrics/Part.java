package io.npukit.metrics;

import java.io.ByteArrayOutputStream;
import java.util.zip.Deflater;
import org.jspecify.annotations.Nullable;

/** A piece of a page, which is compressed only once however many pages have it. Thread-safe. */
final class Part {
  private final byte[] text;
  private byte @Nullable [] deflated;

  Part(byte[] text) {
    this.text = text;
  }

  byte[] text() {
    return text;
  }

  /**
   * Returns blocks that end on a byte, refer to nothing before them, and are not a stream's last.
   */
  synchronized byte[] deflated() {
    if (deflated == null) {
      deflated = deflate(text);
    }
    return deflated;
  }

  private static byte[] deflate(byte[] text) {
    Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
    try {
      deflater.setInput(text);
      ByteArrayOutputStream blocks = new ByteArrayOutputStream();
      byte[] buffer = new byte[8192];
      int size;
      do {
        size = deflater.deflate(buffer, 0, buffer.length, Deflater.SYNC_FLUSH);
        blocks.write(buffer, 0, size);
      } while (size == buffer.length);
      return blocks.toByteArray();
    } finally {
      deflater.end();
    }
  }
}
