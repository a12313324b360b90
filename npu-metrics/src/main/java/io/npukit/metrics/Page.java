package io.npukit.metrics;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** The answer to one scrape. Immutable. */
public final class Page {
  /** The value of its {@code Content-Type} header. */
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  /** Servers keep a buffer as large as the largest write. */
  private static final int LARGEST_WRITE_BYTES = 32 * 1024;

  private final List<byte[]> parts;

  Page(List<byte[]> parts) {
    this.parts = List.copyOf(parts);
  }

  /** Returns how many bytes {@link #writeTo} writes. */
  public long length() {
    return parts.stream().mapToLong(part -> part.length).sum();
  }

  /** Writes the text, and leaves the stream open. */
  public void writeTo(OutputStream out) throws IOException {
    for (byte[] part : parts) {
      for (int at = 0; at < part.length; at += LARGEST_WRITE_BYTES) {
        out.write(part, at, Math.min(LARGEST_WRITE_BYTES, part.length - at));
      }
    }
  }
}
