package io.npukit.testkit.kubelet;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A protocol buffer read by field number. The stand-in uses no generated classes, so that a mistake
 * in a plugin's .proto file cannot cancel out.
 */
final class Fields {
  private final byte[] bytes;
  private final UnknownFieldSet fields;

  Fields(byte[] bytes) {
    this.bytes = bytes;
    try {
      this.fields = UnknownFieldSet.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }

  byte[] bytes() {
    return bytes;
  }

  List<String> strings(int number) {
    return chunks(number).stream().map(ByteString::toStringUtf8).toList();
  }

  String string(int number) {
    List<String> values = strings(number);
    return values.isEmpty() ? "" : values.get(values.size() - 1);
  }

  long integer(int number) {
    List<Long> values = fields.getField(number).getVarintList();
    return values.isEmpty() ? 0 : values.get(values.size() - 1);
  }

  boolean flag(int number) {
    return integer(number) != 0;
  }

  List<Fields> messages(int number) {
    return chunks(number).stream().map(chunk -> new Fields(chunk.toByteArray())).toList();
  }

  /** Returns an absent message as an empty one, and merges one that came in parts. */
  Fields message(int number) {
    return new Fields(ByteString.copyFrom(chunks(number)).toByteArray());
  }

  Map<String, String> map(int number) {
    Map<String, String> map = new LinkedHashMap<>();
    messages(number).forEach(entry -> map.put(entry.string(1), entry.string(2)));
    return map;
  }

  private List<ByteString> chunks(int number) {
    return fields.getField(number).getLengthDelimitedList();
  }

  /** Writes a protocol buffer by field number. */
  static final class Writer {
    private final ByteString.Output buffer = ByteString.newOutput();
    private final CodedOutputStream out = CodedOutputStream.newInstance(buffer, 64);

    Writer string(int number, String value) {
      return write(() -> out.writeString(number, value));
    }

    Writer strings(int number, List<String> values) {
      values.forEach(value -> string(number, value));
      return this;
    }

    Writer integer(int number, long value) {
      return write(() -> out.writeInt64(number, value));
    }

    Writer message(int number, Writer message) {
      return write(() -> out.writeByteArray(number, message.toBytes()));
    }

    Writer map(int number, Map<String, String> map) {
      map.forEach((key, value) -> message(number, new Writer().string(1, key).string(2, value)));
      return this;
    }

    byte[] toBytes() {
      write(out::flush);
      return buffer.toByteString().toByteArray();
    }

    private Writer write(Step step) {
      try {
        step.run();
        return this;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private interface Step {
      void run() throws IOException;
    }
  }
}
