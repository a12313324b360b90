package io.npukit.command.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;

/** One exchange of lines on the control socket. Nothing waits without a limit. Not thread-safe. */
public final class Connection implements Closeable {
  private static final int LONGEST_PATH_BYTES = 106;
  private static final int CHUNK_BYTES = 4096;

  private final SocketChannel channel;
  private final Duration patience;

  /** Takes over a channel. Each read and each write may take {@code patience} in all. */
  public Connection(SocketChannel channel, Duration patience) {
    this.channel = channel;
    this.patience = patience;
  }

  /**
   * Returns the place of the socket in a state folder.
   *
   * @throws RefusedException if no socket can have so long a path
   */
  public static Path socketIn(Path stateDir) throws RefusedException {
    Path socket = stateDir.resolve("control.sock");
    int length = socket.toString().getBytes(UTF_8).length;
    if (length > LONGEST_PATH_BYTES) {
      throw new RefusedException(
          "The path %s has %d bytes, and a socket's may have %d. Give a shorter -stateDir; a link will do."
              .formatted(socket, length, LONGEST_PATH_BYTES));
    }
    return socket;
  }

  /** Returns the folder of the exporter's socket, which lies in the node's state folder. */
  public static Path exportersFolder(Path stateDir) {
    return stateDir.resolve("exporter");
  }

  /** Connects at once or not at all. */
  public static Connection to(Path socket, Duration patience) throws IOException {
    SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      channel.configureBlocking(false);
      if (!channel.connect(UnixDomainSocketAddress.of(socket)) && !channel.finishConnect()) {
        throw new SocketTimeoutException("it accepts no connection");
      }
      return new Connection(channel, patience);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** Sends the line and a line feed. */
  public void write(String line) throws IOException {
    long start = System.nanoTime();
    ByteBuffer bytes = UTF_8.encode(line + "\n");
    while (bytes.hasRemaining()) {
      await(SelectionKey.OP_WRITE, start);
      channel.write(bytes);
    }
  }

  /**
   * Returns the text before the first line feed.
   *
   * @throws RefusedException if that is longer than {@code limit} bytes
   */
  public String read(int limit) throws IOException {
    long start = System.nanoTime();
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
    while (true) {
      await(SelectionKey.OP_READ, start);
      if (channel.read(chunk.clear()) < 0) {
        throw new EOFException("it closed the connection");
      }
      for (chunk.flip(); chunk.hasRemaining(); ) {
        byte next = chunk.get();
        if (next == '\n') {
          return line.toString(UTF_8);
        }
        if (line.size() == limit) {
          throw new RefusedException("The message is longer than " + limit + " bytes.");
        }
        line.write(next);
      }
    }
  }

  private void await(int operation, long start) throws IOException {
    long leftMillis = NANOSECONDS.toMillis(patience.toNanos() - (System.nanoTime() - start));
    if (leftMillis <= 0) {
      throw new SocketTimeoutException("it was silent for " + patience.toSeconds() + " s");
    }
    try (Selector selector = Selector.open()) {
      channel.configureBlocking(false).register(selector, operation);
      selector.select(leftMillis);
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("the wait was interrupted");
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
