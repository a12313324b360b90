package io.npukit.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;

/** One gRPC call in HTTP/2 frames, for what a gRPC library would not send. */
final class RawClient implements AutoCloseable {
  private static final int DATA = 0;
  private static final int HEADERS = 1;
  private static final int RESET = 3;
  private static final int SETTINGS = 4;
  private static final int GO_AWAY = 7;
  private static final int WINDOW_UPDATE = 8;
  private static final int END_STREAM = 1;
  private static final int END_HEADERS = 4;
  private static final short INITIAL_WINDOW_SIZE = 4;

  private final SocketChannel channel;
  private final DataInputStream in;
  private ByteBuffer received = ByteBuffer.allocate(0);

  /**
   * Calls a method, by default a device plugin's, with an empty message. A null authority sends no
   * such header.
   */
  RawClient(Path socket, String method, String authority, int window) throws IOException {
    channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
    in = new DataInputStream(Channels.newInputStream(channel));
    channel.write(ByteBuffer.wrap("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(UTF_8)));
    send(
        SETTINGS,
        0,
        0,
        ByteBuffer.allocate(6).putShort(INITIAL_WINDOW_SIZE).putInt(window).array());
    ByteArrayOutputStream headers = new ByteArrayOutputStream();
    header(headers, ":method", "POST");
    header(headers, ":scheme", "http");
    header(
        headers, ":path", method.contains("/") ? "/" + method : "/v1beta1.DevicePlugin/" + method);
    if (authority != null) {
      header(headers, ":authority", authority);
    }
    header(headers, "content-type", "application/grpc");
    header(headers, "te", "trailers");
    send(HEADERS, END_HEADERS, 1, headers.toByteArray());
    send(DATA, END_STREAM, 1, new byte[5]);
  }

  void widenWindow(int bytes) throws IOException {
    send(WINDOW_UPDATE, 0, 1, ByteBuffer.allocate(4).putInt(bytes).array());
  }

  void awaitHeaders() throws IOException {
    int type = readFrame();
    while (type != HEADERS) {
      type = readFrame();
    }
  }

  byte[] nextMessage() throws IOException {
    while (received.remaining() < 5
        || received.remaining() < 5 + received.getInt(received.position() + 1)) {
      readFrame();
    }
    byte[] message = new byte[received.getInt(received.position() + 1)];
    received.position(received.position() + 5).get(message);
    return message;
  }

  private int readFrame() throws IOException {
    int lengthAndType = in.readInt();
    int type = lengthAndType & 0xff;
    int flags = in.readUnsignedByte();
    in.readInt();
    byte[] payload = in.readNBytes(lengthAndType >>> 8);
    if (type == RESET || type == GO_AWAY || (type == HEADERS && (flags & END_STREAM) != 0)) {
      throw new IOException("The server ended the call with a frame of type " + type);
    }
    if (type == DATA) {
      received =
          ByteBuffer.allocate(received.remaining() + payload.length)
              .put(received)
              .put(payload)
              .flip();
    }
    return type;
  }

  /** Writes an HPACK literal whose name and value have under 127 bytes each. */
  private static void header(ByteArrayOutputStream block, String name, String value) {
    block.write(0);
    for (String text : List.of(name, value)) {
      block.write(text.length());
      block.writeBytes(text.getBytes(UTF_8));
    }
  }

  private void send(int type, int flags, int stream, byte[] payload) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(9 + payload.length);
    frame.putInt(payload.length << 8 | type).put((byte) flags).putInt(stream).put(payload);
    channel.write(frame.flip());
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
