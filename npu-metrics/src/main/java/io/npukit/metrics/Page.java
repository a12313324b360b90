package io.npukit.metrics;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;

/** The answer to one scrape. Immutable. */
public final class Page {
  /** The value of its {@code Content-Type} header. */
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  /** Servers keep a buffer as large as the largest write. */
  private static final int LARGEST_WRITE_BYTES = 32 * 1024;

  /** Deflate, with no name, time or operating system. */
  private static final String GZIP_HEADER = "1f8b08000000000000ff";

  private static final String EMPTY_LAST_BLOCK = "0300";

  private final List<Part> parts;

  Page(List<Part> parts) {
    this.parts = List.copyOf(parts);
  }

  /** Returns how many bytes {@link #writeTo} writes. */
  public long length() {
    return parts.stream().mapToLong(part -> part.text().length).sum();
  }

  /** Writes the text, and leaves the stream open. */
  public void writeTo(OutputStream out) throws IOException {
    for (Part part : parts) {
      byte[] text = part.text();
      for (int at = 0; at < text.length; at += LARGEST_WRITE_BYTES) {
        out.write(text, at, Math.min(LARGEST_WRITE_BYTES, text.length - at));
      }
    }
  }

  /** Returns the text as one gzip member (RFC 1952). Only what has changed is compressed anew. */
  public byte[] gzipped() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    CRC32 checksum = new CRC32();
    out.writeBytes(HexFormat.of().parseHex(GZIP_HEADER));
    for (Part part : parts) {
      out.writeBytes(part.deflated());
      checksum.update(part.text());
    }
    out.writeBytes(HexFormat.of().parseHex(EMPTY_LAST_BLOCK));
    out.writeBytes(
        ByteBuffer.allocate(8)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt((int) checksum.getValue())
            .putInt((int) length())
            .array());
    return out.toByteArray();
  }
}
